using System.Runtime.ExceptionServices;

namespace Sightline;

/// <summary>
/// A replay reads a recording one frame at a time, and plays it on a world of its own. Untrusted
/// bytes are safe. One thread at a time may use it.
/// </summary>
public sealed class Replay : IDisposable
{
    private readonly ReplayHandle _handle;
    private readonly ReplayReader _reader;

    /// <summary>
    /// Reads the start of a recording, and loads its world as <see cref="World.Load"/> does. The
    /// caller owns the stream, and keeps it open while the replay reads.
    /// </summary>
    public Replay(Stream stream, WorldOptions? options = null, Map? map = null, Pool? pool = null)
    {
        using var mapLease = new HandleLease(map?.Handle);
        using var poolLease = new HandleLease(pool?.Handle);
        WorldOptions native = (options ?? new()).With(mapLease, poolLease);
        _reader = new ReplayReader(stream ?? throw new ArgumentNullException(nameof(stream)));
        try
        {
            Check(Native.sightline_replay_open(
                ReplayReader.Read, _reader.Context, native, out _handle));
        }
        catch
        {
            _handle?.Dispose();
            _reader.Dispose();
            throw;
        }
        _handle.Reader = _reader;
        _handle.DependOn(poolLease);
        World = new World(WorldHandle.Of(_handle));
    }

    /// <summary>
    /// The replay owns this world. Read or save it, but do not queue commands or step it.
    /// </summary>
    public World World { get; }

    private ReplayHandle Handle => NativeHandle.RequireOpen(_handle);

    /// <summary>
    /// Reads the next frame, without changing the world. After a step or a refresh, call
    /// <see cref="Step"/> before reading on.
    /// </summary>
    public ReplayFrame Read()
    {
        Check(Native.sightline_replay_read(Handle, out ReplayFrame frame));
        return frame;
    }

    /// <summary>
    /// Applies the frame that was just read. The replay can go on after
    /// <see cref="Status.Diverged"/>, but after no other failure.
    /// </summary>
    public void Step() => Native.Check(Native.sightline_replay_step(Handle));

    /// <summary>Frees the replay and its world.</summary>
    public void Dispose()
    {
        World.Dispose();
        _handle.Dispose();
    }

    // The stream's exception comes first, because the library mistakes it for a cut-off recording.
    private void Check(Status status)
    {
        if (_reader.Failure != null)
        {
            ExceptionDispatchInfo.Throw(_reader.Failure);
        }
        Native.Check(status);
    }
}
