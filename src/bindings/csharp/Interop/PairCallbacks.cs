using System.Runtime.InteropServices;

namespace Sightline.Interop;

/// <summary>This class runs the game's pair callbacks for one world.</summary>
internal sealed unsafe class PairCallbacks(
    PairCallback? lineOfSight, PairCallback? refreshRecords, int recordSize) : CallbackTarget
{
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void Function(IntPtr context, PairCheck* checks, nuint count, int worker);

    private static readonly Function LineOfSightFunction = OnLineOfSight;
    private static readonly Function RefreshRecordsFunction = OnRefreshRecords;

    // Several threads may check pairs at once, and each must get its own exception.
    [ThreadStatic]
    private static bool t_isCheckingNow;
    [ThreadStatic]
    private static Exception? t_checkNowFailure;

    private readonly PairCallback? _lineOfSight = lineOfSight;
    private readonly PairCallback? _refreshRecords = refreshRecords;
    private readonly int _recordSize = recordSize;
    private Exception? _stepFailure;

    public IntPtr LineOfSight => PointerTo(LineOfSightFunction, _lineOfSight);

    public IntPtr RefreshRecords => PointerTo(RefreshRecordsFunction, _refreshRecords);

    /// <summary>Returns the first exception since the last call, or null.</summary>
    public Exception? TakeStepFailure() => Interlocked.Exchange(ref _stepFailure, null);

    /// <summary>Calls sightline_pair_check_now, and throws what its callback threw.</summary>
    public static Pair CheckNow(WorldHandle world, Actor a, Actor b, int worker)
    {
        bool wasCheckingNow = t_isCheckingNow;
        t_isCheckingNow = true;
        try
        {
            Status status = Native.sightline_pair_check_now(world, a, b, worker, out Pair pair);
            Native.Check(status, t_checkNowFailure);
            return pair;
        }
        finally
        {
            t_isCheckingNow = wasCheckingNow;
            t_checkNowFailure = null;
        }
    }

    private static IntPtr PointerTo(Function function, PairCallback? callback) =>
        callback == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(function);

    private static void OnLineOfSight(IntPtr context, PairCheck* checks, nuint count, int worker)
    {
        PairCallbacks self = From<PairCallbacks>(context);
        var batch = new PairBatch(new(checks, (int)count), worker, 0);
        if (!self.TryRun(self._lineOfSight!, batch))
        {
            // A batch without answers is hidden, so that a fault in the game reveals nobody.
            foreach (ref PairCheck check in batch.Checks)
            {
                check.ASeesB = check.BSeesA = false;
            }
        }
    }

    private static void OnRefreshRecords(IntPtr context, PairCheck* checks, nuint count, int worker)
    {
        PairCallbacks self = From<PairCallbacks>(context);
        var batch = new PairBatch(new(checks, (int)count), worker, self._recordSize);
        self.TryRun(self._refreshRecords!, batch);
    }

    private bool TryRun(PairCallback callback, PairBatch batch)
    {
        try
        {
            callback(batch);
            return true;
        }
        catch (Exception exception)
        {
            ref Exception? failure = ref t_isCheckingNow ? ref t_checkNowFailure : ref _stepFailure;
            Interlocked.CompareExchange(ref failure, exception, null);
            return false;
        }
    }
}
