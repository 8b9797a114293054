// These members enable and read the visibility matrix and its watchers, as pairs.h does.
using static Sightline.Interop.Native;

namespace Sightline;

public sealed unsafe partial class World
{
    /// <summary>[owner] Turns the matrix on, which can be done only once.</summary>
    /// <param name="options">
    /// These options decide which pairs the matrix keeps, and how fresh.
    /// </param>
    /// <param name="lineOfSight">
    /// This callback replaces terrain, blocking actors and cones for the matrix. It clears the
    /// directions that are blocked. If it throws, the pairs of that batch are hidden.
    /// </param>
    /// <param name="refreshRecords">
    /// This callback updates each pair's record whenever the pair is checked.
    /// </param>
    public void EnablePairs(
        PairOptions options, PairCallback? lineOfSight = null, PairCallback? refreshRecords = null)
    {
        WorldHandle world = Handle;
        var callbacks = new PairCallbacks(lineOfSight, refreshRecords, options.RecordSize);
        options.LineOfSight = callbacks.LineOfSight;
        options.RefreshRecords = callbacks.RefreshRecords;
        options.Context = callbacks.Context;
        KeepIfAccepted(callbacks, sightline_pairs_enable(world, options));
    }

    /// <summary>
    /// [owner] Sets the callbacks again, as is needed after a load. Give exactly those that the
    /// matrix was enabled with.
    /// </summary>
    public void SetPairCallbacks(PairCallback? lineOfSight, PairCallback? refreshRecords = null)
    {
        var callbacks = new PairCallbacks(lineOfSight, refreshRecords, GetPairOptions().RecordSize);
        KeepIfAccepted(callbacks, sightline_pairs_set_callbacks(
            Handle, callbacks.LineOfSight, callbacks.RefreshRecords, callbacks.Context));
    }

    /// <summary>[frame] Returns the matrix's options in force.</summary>
    public PairOptions GetPairOptions()
    {
        var options = new PairOptions();
        Check(sightline_pairs_get_options(Handle, ref options));
        return options;
    }

    /// <summary>
    /// [owner] Changes <see cref="PairOptions.Response"/> and <see cref="PairOptions.Budget"/> from
    /// the next step on.
    /// </summary>
    public void SetPairPace(uint response, ulong budget = 0) =>
        Check(sightline_pairs_set_pace(Handle, response, budget));

    /// <summary>[frame] Returns the progress of the matrix's walk.</summary>
    public PairStats GetPairStats()
    {
        Check(sightline_pairs_stats(Handle, out PairStats stats));
        return stats;
    }

    /// <summary>
    /// [frame] Returns the pairs that became visible or hidden in the last step or refresh.
    /// </summary>
    public PairDeltas GetPairDeltas()
    {
        Check(sightline_pairs_deltas(Handle, out PairDeltas deltas));
        return deltas;
    }

    /// <summary>
    /// [frame] Returns what all watchers gained and lost in the last step or refresh.
    /// </summary>
    public SightDeltas GetWatcherDeltas()
    {
        Check(sightline_watchers_deltas(Handle, out SightDeltas deltas));
        return deltas;
    }

    /// <summary>
    /// [frame] Returns what one watcher gained and lost, even if it was just removed.
    /// </summary>
    public SightDeltas GetWatcherDeltas(Actor watcher)
    {
        Check(sightline_watcher_deltas(Handle, watcher, out SightDeltas deltas));
        return deltas;
    }

    /// <summary>
    /// [query] Returns the matrix's answer to whether either actor sees the other.
    /// </summary>
    public bool IsPairVisible(Actor a, Actor b)
    {
        Check(sightline_pair_visible(Handle, a, b, out byte visible));
        return visible != 0;
    }

    /// <summary>[query] Returns the matrix's answer to whether a sees b.</summary>
    public bool PairSees(Actor a, Actor b)
    {
        Check(sightline_pair_sees(Handle, a, b, out byte sees));
        return sees != 0;
    }

    /// <summary>[query] Returns the matrix's answers for the pair, with their age.</summary>
    public Pair GetPair(Actor a, Actor b)
    {
        Check(sightline_pair_get(Handle, a, b, out Pair pair));
        return pair;
    }

    /// <summary>
    /// [query] Returns the pair's record, which is empty if the matrix has none for it. The span is
    /// valid as long as those of <see cref="Deltas"/>.
    /// </summary>
    public ReadOnlySpan<byte> GetPairRecord(Actor a, Actor b)
    {
        byte* record = (byte*)GetPair(a, b).Record;
        return record == null ? default : new(record, GetPairOptions().RecordSize);
    }

    /// <summary>
    /// [query] Computes the pair's answer for the last frame, however old a stored one is. A
    /// line-of-sight callback runs on this thread, and gets <paramref name="worker"/>.
    /// </summary>
    public Pair CheckPairNow(Actor a, Actor b, int worker = 0) =>
        PairCallbacks.CheckNow(Handle, a, b, worker);

    private void KeepIfAccepted(PairCallbacks callbacks, Status status)
    {
        if (status != Status.Ok)
        {
            callbacks.Dispose();
            throw Failure(status);
        }
        UncheckedHandle.PairCallbacks?.Dispose();
        UncheckedHandle.PairCallbacks = callbacks;
    }
}
