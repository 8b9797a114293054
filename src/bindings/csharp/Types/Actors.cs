// These are the options of actors.h.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>
/// These options describe an actor. Start from <c>new</c>, because <c>default</c>, which is also
/// what a new array holds, is refused.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public record struct ActorOptions
{
    private readonly int _structSize;

    /// <summary>The team may be <see cref="Team.None"/>. The default is 0.</summary>
    public int Team { get; set; }

    /// <summary>The id is the game's own number for the actor. Do not send it to clients.</summary>
    public ulong Id { get; set; }

    /// <summary>The type is any number of the game's own, which packets give to clients.</summary>
    public uint Type { get; set; }

    /// <summary>The position is in world units.</summary>
    public Point Position { get; set; }

    /// <summary>This is the sight radius in world units. With 0, the actor sees nothing.</summary>
    public double Sight { get; set; }

    /// <summary>Within this radius, the actor also sees outside its cone.</summary>
    public double InnerSight { get; set; }

    /// <summary>With <see cref="InCells"/>, this replaces <see cref="Position"/>.</summary>
    public Cell Cell { get; set; }

    /// <summary>
    /// With <see cref="InCells"/>, this squared radius in cells replaces <see cref="Sight"/>.
    /// </summary>
    public int Reach { get; set; }

    /// <summary>With <see cref="InCells"/>, this replaces <see cref="InnerSight"/>.</summary>
    public int InnerReach { get; set; }

    /// <summary>The eye is 0 to 65535 above the ground. The default is 1.</summary>
    public int Eye { get; set; }

    /// <summary>The facing is 0 to 359 degrees, where 0 is +x and 90 is +y.</summary>
    public int Facing { get; set; }

    /// <summary>The cone of sight is 1 to 360 degrees wide. The default is 360.</summary>
    public int Cone { get; set; }

    /// <summary>The actor is this many cells wide. The default is 1.</summary>
    public int Width { get; set; }

    /// <summary>The actor is this many cells high. The default is 1.</summary>
    public int Height { get; set; }

    /// <summary>The kinds decide which senses find the actor. The default is ground.</summary>
    public Kinds Kinds { get; set; }

    /// <summary>The actor stays visible for this many frames after it leaves sight.</summary>
    public int HideDelay { get; set; }

    /// <summary>
    /// The cells that the actor blocks are low walls with this top. 0 means no limit.
    /// </summary>
    public int BlockTop { get; set; }

    private byte _inCells;

    /// <summary>
    /// The library reads the members in cells, so no result depends on floating point.
    /// </summary>
    public bool InCells { readonly get => _inCells != 0; set => _inCells = ToByte(value); }

    private byte _flying;

    /// <summary>
    /// The actor sees over everything. To be seen so, it needs <see cref="Kinds.Air"/>.
    /// </summary>
    public bool Flying { readonly get => _flying != 0; set => _flying = ToByte(value); }

    private byte _stealth;

    /// <summary>The actor is seen only where a detector covers it too.</summary>
    public bool Stealth { readonly get => _stealth != 0; set => _stealth = ToByte(value); }

    private byte _blocks;

    /// <summary>The actor's cells are walls to the viewers that could see it there.</summary>
    public bool Blocks { readonly get => _blocks != 0; set => _blocks = ToByte(value); }

    private byte _ghost;

    /// <summary>Teams remember where they last saw the actor.</summary>
    public bool Ghost { readonly get => _ghost != 0; set => _ghost = ToByte(value); }

    private byte _alwaysVisible;

    /// <summary>Every team sees the actor, wherever it is.</summary>
    public bool AlwaysVisible
    {
        readonly get => _alwaysVisible != 0;
        set => _alwaysVisible = ToByte(value);
    }

    private byte _passenger;

    /// <summary>
    /// The actor sees and blocks nothing. Only its team, and those that its team shares with, see
    /// it.
    /// </summary>
    public bool Passenger { readonly get => _passenger != 0; set => _passenger = ToByte(value); }

    private byte _watcher;

    /// <summary>The matrix reports what comes into and leaves the actor's own sight.</summary>
    public bool Watcher { readonly get => _watcher != 0; set => _watcher = ToByte(value); }

    private readonly byte _hasBothUnits;

    /// <summary>
    /// Creates the options of a ground actor of team 0 at (0, 0) that has no sight.
    /// </summary>
    public unsafe ActorOptions() =>
        Native.sightline_actor_options_init(ref this, (nuint)sizeof(ActorOptions));
}

/// <summary>These bits name the options of an actor or a source that a command changes.</summary>
[Flags]
public enum Fields : uint
{
    /// <summary>The command changes nothing.</summary>
    None = 0,
    /// <summary>The team changes.</summary>
    Team = 1 << 0,
    /// <summary>The position or the cell changes.</summary>
    Position = 1 << 1,
    /// <summary>The sight, a source's radius, or the reach changes.</summary>
    Sight = 1 << 2,
    /// <summary>The inner sight, a source's inner radius, or the inner reach changes.</summary>
    InnerSight = 1 << 3,
    /// <summary>The eye height changes.</summary>
    Eye = 1 << 4,
    /// <summary>The facing changes.</summary>
    Facing = 1 << 5,
    /// <summary>The cone changes.</summary>
    Cone = 1 << 6,
    /// <summary>The width and the height change.</summary>
    Size = 1 << 7,
    /// <summary>The kinds change.</summary>
    Kinds = 1 << 8,
    /// <summary>The hide delay changes.</summary>
    HideDelay = 1 << 9,
    /// <summary><see cref="ActorOptions.Flying"/> changes.</summary>
    Flying = 1 << 10,
    /// <summary><see cref="ActorOptions.Stealth"/> changes.</summary>
    Stealth = 1 << 11,
    /// <summary><see cref="ActorOptions.Blocks"/> changes.</summary>
    Blocks = 1 << 12,
    /// <summary><see cref="ActorOptions.Ghost"/> changes.</summary>
    Ghost = 1 << 13,
    /// <summary><see cref="ActorOptions.AlwaysVisible"/> changes.</summary>
    AlwaysVisible = 1 << 14,
    /// <summary><see cref="ActorOptions.Passenger"/> changes.</summary>
    Passenger = 1 << 15,
    /// <summary>The type changes.</summary>
    Type = 1 << 16,
    /// <summary><see cref="ActorOptions.BlockTop"/> changes.</summary>
    BlockTop = 1 << 17,
    /// <summary><see cref="ActorOptions.Watcher"/> changes.</summary>
    Watcher = 1 << 18,
}

/// <summary>An override decides what one team knows of an actor, before every other rule.</summary>
public enum ActorOverride
{
    /// <summary>The rules decide again, and a running reveal ends.</summary>
    Auto = 0,
    /// <summary>The actor is visible.</summary>
    Show = 1,
    /// <summary>The actor is neither visible nor a contact.</summary>
    Hide = 2,
}
