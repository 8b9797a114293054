// These are the senses and sources of senses.h.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>A model decides which cells in range a viewer sees.</summary>
public enum Model
{
    /// <summary>Higher ground is hidden, and nothing casts a shadow.</summary>
    Open = 0,
    /// <summary>Walls and higher ground cast shadows.</summary>
    Levels = 1,
    /// <summary>Walls cast shadows, and lines must clear the ground.</summary>
    Terrain = 2,
    /// <summary>Every cell in range is seen.</summary>
    Range = 3,
    /// <summary>A sense with this value uses the world's model.</summary>
    OfWorld = 4,
}

/// <summary>An effect says what a sense does to the actors that it finds.</summary>
public enum Effect
{
    /// <summary>The actors are visible, unless they have stealth.</summary>
    See = 0,
    /// <summary>Stealth does not hide the actors where they are also seen.</summary>
    Detect = 1,
    /// <summary>The actors are contacts: sensed, but not identified.</summary>
    Contact = 2,
    /// <summary>The team's own actors are not contacts for anyone.</summary>
    Jam = 3,
}

/// <summary>Kinds decide which senses find an actor. The game may use the other 29 bits.</summary>
[Flags]
public enum Kinds : uint
{
    /// <summary>A filter or an asker with no kinds allows all of them.</summary>
    None = 0,
    /// <summary>The actor is on the ground.</summary>
    Ground = 1,
    /// <summary>The actor is in the air.</summary>
    Air = 2,
    /// <summary>The actor is under water.</summary>
    Underwater = 4,
    /// <summary>This has every bit, including the game's own.</summary>
    All = 0xFFFFFFFF,
}

/// <summary>
/// These are the indices of the default senses. The game may define senses 6 and 7.
/// </summary>
public static class Senses
{
    /// <summary>This sense lifts the fog, and serves the matrix.</summary>
    public const int Sight = 0;

    /// <summary>This sense cancels stealth.</summary>
    public const int Detect = 1;

    /// <summary>This sense makes contacts of ground and air actors.</summary>
    public const int Radar = 2;

    /// <summary>This sense keeps the team's ground and air actors from being contacts.</summary>
    public const int Jammer = 3;

    /// <summary>This sense goes with sight, and sees air actors over every obstacle.</summary>
    public const int Air = 4;

    /// <summary>This sense makes contacts of underwater actors.</summary>
    public const int Sonar = 5;
}

/// <summary>A reach is a squared radius in cells.</summary>
public static class Reach
{
    /// <summary>This reach holds no cell, while 0 holds the viewer's own.</summary>
    public const int None = -1;
}

/// <summary>A sense is a way of perceiving actors, such as sight, detection or radar.</summary>
[StructLayout(LayoutKind.Sequential)]
public record struct Sense
{
    /// <summary>The sense has this effect on the actors that it finds.</summary>
    public Effect Effect { get; set; }

    /// <summary>The model decides which cells the sense covers.</summary>
    public Model Model { get; set; }

    /// <summary>The sense finds actors that have any of these kinds.</summary>
    public Kinds Finds { get; set; }

    /// <summary>The sense's cells are 2 to this power grid cells wide.</summary>
    public int Coarseness { get; set; }

    private byte _withSight;

    /// <summary>Every source of sense 0 is also a source of this sense.</summary>
    public bool WithSight { readonly get => _withSight != 0; set => _withSight = ToByte(value); }

    private byte _hasTargetHeight;

    /// <summary>
    /// The sense aims at its own <see cref="TargetHeight"/>, and not at the world's.
    /// </summary>
    public bool HasTargetHeight
    {
        readonly get => _hasTargetHeight != 0;
        set => _hasTargetHeight = ToByte(value);
    }

    /// <summary>The sense aims this far above the ground.</summary>
    public int TargetHeight { get; set; }

    /// <summary>
    /// A jam sense stops the contact senses whose bits are set here. 0 stops them all.
    /// </summary>
    public uint Jams { get; set; }
}

/// <summary>This handle names a source.</summary>
/// <param name="Bits">The bits are 0 in the null handle, which is the default.</param>
public readonly record struct Source(ulong Bits);

/// <summary>
/// These options describe a source, which covers an area with one sense for one team. Start from
/// <c>new</c>, because <c>default</c> is refused.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public record struct SourceOptions
{
    private readonly int _structSize;

    /// <summary>This is the index of a sense, such as <see cref="Senses.Radar"/>.</summary>
    public int Sense { get; set; }

    /// <summary>
    /// The source follows this actor, and is removed with it. By default it stands still.
    /// </summary>
    public Actor Follow { get; set; }

    /// <summary>A source that stands still has this position, in world units.</summary>
    public Point Position { get; set; }

    /// <summary>The radius is in world units. With 0, the source covers nothing.</summary>
    public double Radius { get; set; }

    /// <summary>Within this radius, the source also senses outside its cone.</summary>
    public double InnerRadius { get; set; }

    /// <summary>With <see cref="InCells"/>, this replaces <see cref="Position"/>.</summary>
    public Cell Cell { get; set; }

    /// <summary>
    /// With <see cref="InCells"/>, this squared radius in cells replaces <see cref="Radius"/>.
    /// </summary>
    public int Reach { get; set; }

    /// <summary>With <see cref="InCells"/>, this replaces <see cref="InnerRadius"/>.</summary>
    public int InnerReach { get; set; }

    /// <summary>
    /// A source that stands still must name its team. The default is <see cref="Team.OfActor"/>.
    /// </summary>
    public int Team { get; set; }

    /// <summary>The source lasts this many steps. With 0, it lasts until it is removed.</summary>
    public uint Frames { get; set; }

    /// <summary>The eye is 0 to 65535 above the ground. The default is 1.</summary>
    public int Eye { get; set; }

    /// <summary>The facing is 0 to 359 degrees, where 0 is +x and 90 is +y.</summary>
    public int Facing { get; set; }

    /// <summary>The cone is 1 to 360 degrees wide. The default is 360.</summary>
    public int Cone { get; set; }

    private byte _inCells;

    /// <summary>The library reads the members in cells, and not those in world units.</summary>
    public bool InCells { readonly get => _inCells != 0; set => _inCells = ToByte(value); }

    private byte _flying;

    /// <summary>The source senses over everything. With sense 0, it is a reveal.</summary>
    public bool Flying { readonly get => _flying != 0; set => _flying = ToByte(value); }

    private byte _ownEye;

    /// <summary>
    /// A source that follows an actor has <see cref="Eye"/> in place of the actor's.
    /// </summary>
    public bool OwnEye { readonly get => _ownEye != 0; set => _ownEye = ToByte(value); }

    /// <summary>Creates the options of a source of sense 0 that has a radius of 0.</summary>
    public unsafe SourceOptions() =>
        Native.sightline_source_options_init(ref this, (nuint)sizeof(SourceOptions));
}
