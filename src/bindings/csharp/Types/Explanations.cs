// These types of explain.h are for debugging. They reveal hidden actors.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>
/// A rule decides whether a team sees an actor. By those up to <see cref="Revealed"/>, it does.
/// </summary>
public enum Rule
{
    /// <summary>An override shows the actor.</summary>
    OverrideShow = 0,
    /// <summary>The actor is of the team.</summary>
    Own = 1,
    /// <summary>The actor's team shares its sight with the team.</summary>
    Shared = 2,
    /// <summary>The actor has that option.</summary>
    AlwaysVisible = 3,
    /// <summary>The whole map is revealed to the team.</summary>
    Spectator = 4,
    /// <summary>A viewer sees the actor, which is detected if it has stealth.</summary>
    Seen = 5,
    /// <summary>The timer of the actor's hide delay is running.</summary>
    HideDelay = 6,
    /// <summary>The timer of <see cref="World.Reveal"/> is running.</summary>
    Revealed = 7,
    /// <summary>An override hides the actor.</summary>
    OverrideHide = 8,
    /// <summary>The actor is a passenger.</summary>
    Passenger = 9,
    /// <summary>The actor is off the map.</summary>
    OffMap = 10,
    /// <summary>No see sense that is in use finds any of the actor's kinds.</summary>
    Kind = 11,
    /// <summary>A viewer sees a cell of the actor, but no such cell is detected.</summary>
    Stealth = 12,
    /// <summary>Viewers are in range, and an obstacle stops each.</summary>
    Blocked = 13,
    /// <summary>The team has viewers, and none is in range.</summary>
    OutOfRange = 14,
    /// <summary>The team has no viewer with a sense that finds the actor.</summary>
    NoViewer = 15,
}

/// <summary>This is the line from one viewer to an actor.</summary>
/// <param name="Actor">This is the viewer, or the actor that a source follows, or null.</param>
/// <param name="Source">This is null for an actor's own sight.</param>
/// <param name="Team">The viewer serves this team.</param>
/// <param name="Sense">The viewer has this sense.</param>
/// <param name="Reach">This is the viewer's squared radius in cells.</param>
/// <param name="From">The viewer is in this cell.</param>
/// <param name="To">The line ends in this cell of the actor.</param>
/// <param name="Line">This says what stops the line.</param>
/// <param name="Blocker">With <see cref="Obstacle.Actor"/>, this actor is in the way.</param>
public readonly record struct ViewerLine(
    Actor Actor, Source Source, int Team, int Sense, int Reach, Cell From, Cell To, Line Line,
    Actor Blocker);

/// <summary>
/// An explanation tells why a team does or does not know an actor. Each mask has bit s for sense s.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct Explanation
{
    private readonly byte _visible;

    /// <summary>The team sees the actor.</summary>
    public bool Visible => _visible != 0;

    private readonly byte _contact;

    /// <summary>The actor is a contact of the team.</summary>
    public bool Contact => _contact != 0;

    private readonly byte _hasViewer;

    /// <summary><see cref="Nearest"/> is filled in.</summary>
    public bool HasViewer => _hasViewer != 0;

    /// <summary>This rule decides <see cref="Visible"/>.</summary>
    public Rule Rule { get; }

    /// <summary>This rule would decide if there were no overrides and timers.</summary>
    public Rule RuleOfSight { get; }

    /// <summary>If a timer decides, the actor stays visible for this many more steps.</summary>
    public uint FramesLeft { get; }

    /// <summary>With the senses of this mask, the team covers a cell of the actor.</summary>
    public uint Covering { get; }

    /// <summary>The covering contact senses of this mask are jammed.</summary>
    public uint Jammed { get; }

    /// <summary>With the jam senses of this mask, the actor's own team covers it.</summary>
    public uint Jammers { get; }

    /// <summary>
    /// This is the nearest viewer that sees the actor, or else the nearest in range, or else the
    /// nearest of all.
    /// </summary>
    public ViewerLine Nearest { get; }
}
