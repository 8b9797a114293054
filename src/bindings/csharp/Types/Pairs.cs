// These are the options, callbacks and results of the visibility matrix, from pairs.h.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>This chooses whether an actor's sight radius limits its pairs.</summary>
public enum PairRange
{
    /// <summary>The matrix keeps the pairs in range of either actor.</summary>
    Sight = 0,
    /// <summary>An actor that has any sight has unlimited range.</summary>
    All = 1,
}

/// <summary>This chooses which pairs the matrix keeps.</summary>
public enum PairWho
{
    /// <summary>The matrix keeps pairs of any teams.</summary>
    All = 0,
    /// <summary>The matrix keeps pairs of enemies.</summary>
    Enemies = 1,
    /// <summary>The matrix keeps the pairs that have at least one watcher.</summary>
    Watchers = 2,
}

/// <summary>This chooses what it means for one actor to see another.</summary>
public enum PairRules
{
    /// <summary>The other actor's own cell is in the footprint of sight.</summary>
    Sight = 0,
    /// <summary>The other actor's size, kinds and stealth count too.</summary>
    Game = 1,
}

/// <summary>
/// These options enable the matrix. Start from <c>new</c>, because <c>default</c> is refused.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public struct PairOptions
{
    private readonly int _structSize;

    /// <summary>Every answer was true in one of this many last frames. The default is 1.</summary>
    public uint Response { get; set; }

    /// <summary>
    /// A budget above 0 replaces the response: each step checks this many stored pairs.
    /// </summary>
    public ulong Budget { get; set; }

    /// <summary>The default is <see cref="PairRange.Sight"/>.</summary>
    public PairRange Range { get; set; }

    /// <summary>The default is <see cref="PairWho.All"/>.</summary>
    public PairWho Who { get; set; }

    /// <summary>The default is <see cref="PairRules.Game"/>.</summary>
    public PairRules Rules { get; set; }

    /// <summary>
    /// The matrix keeps this many bytes of the game's own for each pair. That requires a callback
    /// that refreshes them.
    /// </summary>
    public int RecordSize { get; set; }

    internal IntPtr LineOfSight, RefreshRecords, Context;

    private byte _overlap;

    /// <summary>
    /// The callbacks may run beside the game's own code, between <see cref="World.BeginStep"/> and
    /// <see cref="World.EndStep"/>.
    /// </summary>
    public bool Overlap { readonly get => _overlap != 0; set => _overlap = ToByte(value); }

    /// <summary>Creates the options of an exact matrix of all pairs in range.</summary>
    public unsafe PairOptions() =>
        Native.sightline_pair_options_init(ref this, (nuint)sizeof(PairOptions));
}

/// <summary>
/// Worker threads call a pair callback during a step, several at a time. It must not queue
/// commands, end the step or dispose of the world. If it throws, the step still makes its frame,
/// and then throws the first such exception.
/// </summary>
public delegate void PairCallback(PairBatch batch);

/// <summary>A batch holds at most 64 checks, and is valid during one call of a callback.</summary>
public readonly ref struct PairBatch
{
    private readonly int _recordSize;

    internal PairBatch(Span<PairCheck> checks, int worker, int recordSize)
    {
        Checks = checks;
        Worker = worker;
        _recordSize = recordSize;
    }

    /// <summary>The batch has one check for each pair. Change a check in place.</summary>
    public Span<PairCheck> Checks { get; }

    /// <summary>
    /// This index is below the pool's thread count, and can select scratch memory. Worlds that step
    /// at the same time use the same indices.
    /// </summary>
    public int Worker { get; }

    /// <summary>Returns the record of one check. It is empty in a line-of-sight callback.</summary>
    public unsafe Span<byte> GetRecord(int index)
    {
        IntPtr record = Checks[index].Record;
        return record == IntPtr.Zero ? default : new Span<byte>((void*)record, _recordSize);
    }
}

/// <summary>
/// This describes an actor in the frame that is being computed. Its cell is (-1, -1) if it is off
/// the map.
/// </summary>
public readonly record struct PairActor(
    Actor Actor, ulong Id, Point Position, Cell Cell, ushort Team, ushort Eye, ushort Facing,
    ushort Cone);

/// <summary>A callback receives one check for each pair.</summary>
[StructLayout(LayoutKind.Sequential)]
public struct PairCheck
{
    /// <summary>This actor was spawned first.</summary>
    public PairActor A { get; }

    /// <summary>This actor was spawned later.</summary>
    public PairActor B { get; }

    /// <summary>The distance is in world units, between the exact positions.</summary>
    public double Distance { get; }

    internal readonly IntPtr Record;

    private byte _aSeesB;

    /// <summary>A line-of-sight callback clears this if A's view of B is blocked.</summary>
    public bool ASeesB { readonly get => _aSeesB != 0; set => _aSeesB = ToByte(value); }

    private byte _bSeesA;

    /// <summary>A line-of-sight callback clears this if B's view of A is blocked.</summary>
    public bool BSeesA { readonly get => _bSeesA != 0; set => _bSeesA = ToByte(value); }
}

/// <summary>These statistics describe the progress of the matrix's walk.</summary>
/// <param name="Pairs">One cycle of the walk has this many pairs.</param>
/// <param name="Checked">The last step brought this many pairs up to date.</param>
/// <param name="Response">
/// This is the option or, with a budget, the frames that one cycle takes.
/// </param>
/// <param name="Oldest">This is the greatest age of any answer, in frames.</param>
public readonly record struct PairStats(ulong Pairs, ulong Checked, ulong Response, ulong Oldest);

/// <summary>
/// A pair delta names one pair that became visible or hidden, by its handles and the game's own
/// ids. Actor A was spawned first.
/// </summary>
public readonly record struct PairDelta(Actor A, Actor B, ulong AId, ulong BId);

/// <summary>
/// These are the matrix's changes in the last step or refresh. The spans are valid as long as those
/// of <see cref="Deltas"/>.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public readonly unsafe ref struct PairDeltas
{
    private readonly PairDelta* _shown, _hidden;
    private readonly nuint _shownCount, _hiddenCount;

    /// <summary>These pairs became visible.</summary>
    public ReadOnlySpan<PairDelta> Shown => SpanOf(_shown, _shownCount);

    /// <summary>These pairs became hidden. Handle them before <see cref="Shown"/>.</summary>
    public ReadOnlySpan<PairDelta> Hidden => SpanOf(_hidden, _hiddenCount);
}

/// <summary>A sight delta names one actor that came into, or left, a watcher's own sight.</summary>
public readonly record struct SightDelta(
    Actor Watcher, Actor Target, ulong WatcherId, ulong TargetId);

/// <summary>
/// These are the net changes of what watchers see. The spans are valid as long as those of
/// <see cref="Deltas"/>.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public readonly unsafe ref struct SightDeltas
{
    private readonly SightDelta* _gained, _lost;
    private readonly nuint _gainedCount, _lostCount;

    /// <summary>These targets came into a watcher's sight.</summary>
    public ReadOnlySpan<SightDelta> Gained => SpanOf(_gained, _gainedCount);

    /// <summary>
    /// These targets left a watcher's sight. Handle them before <see cref="Gained"/>.
    /// </summary>
    public ReadOnlySpan<SightDelta> Lost => SpanOf(_lost, _lostCount);
}

/// <summary>
/// This describes a pair, with a and b in the order in which the caller passed them.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public readonly struct Pair
{
    /// <summary>The distance is in world units, between the exact positions.</summary>
    public double Distance { get; }

    /// <summary>The answer was true this many frames ago.</summary>
    public ulong Age { get; }

    internal readonly IntPtr Record;

    private readonly byte _checked;

    /// <summary>A pair is unchecked, and not visible, until the matrix first reaches it.</summary>
    public bool Checked => _checked != 0;

    private readonly byte _visible;

    /// <summary>At least one of the actors sees the other.</summary>
    public bool Visible => _visible != 0;

    private readonly byte _aSeesB;

    /// <summary>Actor a sees actor b.</summary>
    public bool ASeesB => _aSeesB != 0;

    private readonly byte _bSeesA;

    /// <summary>Actor b sees actor a.</summary>
    public bool BSeesA => _bSeesA != 0;

    private readonly byte _swapped;

    /// <summary>
    /// Actor b was spawned first, so the callbacks had the actors in the other order.
    /// </summary>
    public bool Swapped => _swapped != 0;
}
