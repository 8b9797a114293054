// These are the results of terrain.h.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>This is the terrain of one cell.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct Ground
{
    /// <summary>This is the height of the ground.</summary>
    public ushort Height { get; }

    /// <summary>A wall rises this far above the ground. 0 means no limit.</summary>
    public ushort WallTop { get; }

    /// <summary>A value above 0 is the cell's region of brush.</summary>
    public ushort Brush { get; }

    private readonly byte _wall;

    /// <summary>The cell is a wall.</summary>
    public bool Wall => _wall != 0;

    private readonly byte _blocked;

    /// <summary>An actor that blocks sight covers the cell.</summary>
    public bool Blocked => _blocked != 0;
}

/// <summary>
/// An obstacle is the reason why a cell is hidden. The first that applies is reported.
/// </summary>
public enum Obstacle
{
    /// <summary>The cell is seen.</summary>
    None = 0,
    /// <summary>One end of the line is off the map.</summary>
    OffMap = 1,
    /// <summary>The viewer has no sight, or is a passenger.</summary>
    NoSight = 2,
    /// <summary>The cell is out of range.</summary>
    Range = 3,
    /// <summary>The cell is outside the viewer's cone.</summary>
    Cone = 4,
    /// <summary>The cell is in brush that the viewer is not in.</summary>
    Brush = 5,
    /// <summary>The cell, or one on the line, is too high.</summary>
    TooHigh = 6,
    /// <summary>A wall is in the way.</summary>
    Wall = 7,
    /// <summary>An actor that blocks sight is in the way.</summary>
    Actor = 8,
    /// <summary>The line passes below the ground.</summary>
    Ground = 9,
}

/// <summary>This is the result of testing one line of sight.</summary>
/// <param name="Obstacle">This is what stops the line.</param>
/// <param name="Cell">
/// If cells stop the line, this is the one nearest the viewer. Otherwise it is the target.
/// </param>
public readonly record struct Line(Obstacle Obstacle, Cell Cell);
