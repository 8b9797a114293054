// These are the options and statistics of world.h.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>The instruction set changes only the speed, and never a result.</summary>
public enum Simd
{
    /// <summary>The library chooses the best one that the processor has.</summary>
    Auto = 0,
    /// <summary>The library uses no vector instructions.</summary>
    Scalar = 1,
    /// <summary>The library uses AVX2, on x86-64.</summary>
    Avx2 = 2,
    /// <summary>The library uses NEON, on 64-bit ARM.</summary>
    Neon = 3,
}

/// <summary>
/// These options create a world. Those up to <see cref="TrackedContacts"/> are the rules of the
/// match, which a save stores. Start from <c>new</c>, because <c>default</c> is refused.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public unsafe struct WorldOptions
{
    private readonly int _structSize;

    /// <summary>Without a map, the grid is this many cells wide.</summary>
    public int Width { get; set; }

    /// <summary>Without a map, the grid is this many cells high.</summary>
    public int Height { get; set; }

    /// <summary>Teams are numbered from 0. The default count is 2.</summary>
    public int Teams { get; set; }

    internal IntPtr Map;

    /// <summary>A cell is this many world units wide. The default is 1.</summary>
    public double CellSize { get; set; }

    /// <summary>Cell (0, 0) starts at this point.</summary>
    public Point Origin { get; set; }

    /// <summary>The default model is <see cref="Model.Levels"/>.</summary>
    public Model Model { get; set; }

    /// <summary>
    /// In the open and levels models, a viewer sees ground this much higher than its own.
    /// </summary>
    public int Tolerance { get; set; }

    /// <summary>In the terrain model, a line of sight aims this far above the ground.</summary>
    public int TargetHeight { get; set; }

    /// <summary>
    /// Every handle holds this tag, from 1 to 65535. The default, 0, picks a random one. Set it if
    /// two saves of one game must be the same bytes.
    /// </summary>
    public int HandleTag { get; set; }

    private SenseArray _senses;

    private byte _trackedContacts;

    /// <summary>If this is set, a contact has a wire id while it lasts.</summary>
    public bool TrackedContacts
    {
        readonly get => _trackedContacts != 0;
        set => _trackedContacts = ToByte(value);
    }

    /// <summary>
    /// The timeline tells clients which run of a match a packet belongs to. Leave it 0, except in a
    /// test that needs equal bytes.
    /// </summary>
    public uint Timeline { get; set; }

    internal IntPtr Pool;

    /// <summary>
    /// The world's own pool has this many threads, including the caller. 0 means
    /// <see cref="Pool.DefaultThreads"/>.
    /// </summary>
    public int Threads { get; set; }

    /// <summary>The world has this many lanes for moves. The default is 0.</summary>
    public int Lanes { get; set; }

    /// <summary>One job computes this many footprints of radius 12. 0 means 64.</summary>
    public uint JobSize { get; set; }

    /// <summary>The default instruction set is <see cref="Simd.Auto"/>.</summary>
    public Simd Simd { get; set; }

    private readonly Allocator _allocator;

    /// <summary>The world takes at most this many bytes. The default is 4 GiB.</summary>
    public ulong MemoryBudget { get; set; }

    /// <summary>The world starts with room for this many actors and sources.</summary>
    public int ActorCapacity { get; set; }

    private byte _reserveGrids;

    /// <summary>If this is set, every team's fog is allocated at the start.</summary>
    public bool ReserveGrids
    {
        readonly get => _reserveGrids != 0;
        set => _reserveGrids = ToByte(value);
    }

    private byte _timeJobs;

    /// <summary>If this is set, steps measure <see cref="Stats.LongestJobsNs"/>.</summary>
    public bool TimeJobs { readonly get => _timeJobs != 0; set => _timeJobs = ToByte(value); }

    /// <summary>Creates the default options, for a world that has a map or is loaded.</summary>
    public WorldOptions() =>
        Native.sightline_world_options_init(ref this, (nuint)sizeof(WorldOptions));

    /// <summary>Creates the default options for a flat, empty grid of that many cells.</summary>
    public WorldOptions(int width, int height) : this() => (Width, Height) = (width, height);

    /// <summary>
    /// Returns the definition of a sense. <see cref="Senses"/> names the default ones.
    /// </summary>
    public readonly Sense GetSense(int index)
    {
        SenseArray senses = _senses;
        return new Span<Sense>(&senses, Limits.MaxSenses)[index];
    }

    /// <summary>Defines a sense. Of sense 0, only <see cref="Sense.Finds"/> may change.</summary>
    public void SetSense(int index, Sense sense)
    {
        fixed (SenseArray* senses = &_senses)
        {
            new Span<Sense>(senses, Limits.MaxSenses)[index] = sense;
        }
    }

    // Both pointers are always replaced, because options from World.GetOptions hold old ones.
    internal readonly WorldOptions With(HandleLease map, HandleLease pool) =>
        this with { Map = map.Pointer, Pool = pool.Pointer };

    [StructLayout(LayoutKind.Sequential)]
    private readonly struct SenseArray
    {
        private readonly Sense _0, _1, _2, _3, _4, _5, _6, _7;
    }
}

/// <summary>A step runs these phases in order.</summary>
public enum Phase
{
    /// <summary>This phase applies commands and edits, and indexes actors.</summary>
    Apply = 0,
    /// <summary>This phase computes footprints and updates the counters.</summary>
    Look = 1,
    /// <summary>This phase turns counters into cell and actor deltas.</summary>
    Merge = 2,
    /// <summary>This phase updates the matrix and its deltas.</summary>
    Walk = 3,
    /// <summary>This phase writes the arrays that the caller reads.</summary>
    Publish = 4,
}

/// <summary>These statistics describe the last step or refresh that succeeded.</summary>
[StructLayout(LayoutKind.Sequential)]
public unsafe struct Stats
{
    private const int MaxPhases = 8;

    /// <summary>This many actors are alive.</summary>
    public ulong Actors { get; }

    /// <summary>This many sources are alive.</summary>
    public ulong Sources { get; }

    /// <summary>A count that is too high reveals a wrong origin or cell size.</summary>
    public ulong ActorsOffMap { get; }

    /// <summary>The step computed this many fields of view.</summary>
    public ulong FootprintsComputed { get; }

    /// <summary>The step checked this many pairs of the matrix.</summary>
    public ulong PairsChecked { get; }

    /// <summary>No phase asked for more threads than this.</summary>
    public ulong ThreadsUsed { get; }

    private fixed ulong _phaseNs[MaxPhases];

    /// <summary>This many nanoseconds were spent outside the parallel loops.</summary>
    public ulong SerialNs { get; }

    /// <summary>
    /// With <see cref="WorldOptions.TimeJobs"/>, this sums the longest job of each parallel loop.
    /// </summary>
    public ulong LongestJobsNs { get; }

    /// <summary>Returns the wall time of one phase, in nanoseconds.</summary>
    public readonly ulong GetPhaseNs(Phase phase) => (uint)phase < MaxPhases
        ? _phaseNs[(int)phase]
        : throw new ArgumentOutOfRangeException(nameof(phase));
}

/// <summary>These are the bytes of native memory that a world has allocated.</summary>
/// <param name="Total">This is the sum of all uses.</param>
/// <param name="Actors">This counts actor records, footprints and queued commands.</param>
/// <param name="Grids">This counts counters, fog and the spatial index.</param>
/// <param name="Terrain">This counts the layers of the map that the world has edited.</param>
/// <param name="Pairs">This counts the visibility matrix.</param>
/// <param name="Frame">This counts deltas and the workers' scratch memory.</param>
/// <param name="Allocations">This is the number of allocations since the world was created.</param>
public readonly record struct MemoryUse(
    ulong Total, ulong Actors, ulong Grids, ulong Terrain, ulong Pairs, ulong Frame,
    ulong Allocations);
