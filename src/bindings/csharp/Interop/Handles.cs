using System.Runtime.InteropServices;

namespace Sightline.Interop;

/// <summary>
/// A native handle owns one object of the library. The object is freed once the handle is disposed
/// or finalized, and neither a running call nor a dependent handle uses it any longer.
/// </summary>
internal abstract class NativeHandle(string publicName) : SafeHandle(IntPtr.Zero, ownsHandle: true)
{
    private readonly string _publicName = publicName;
    private NativeHandle? _dependency;
    private volatile bool _disposed;

    public override bool IsInvalid => handle == IntPtr.Zero;

    /// <summary>
    /// Returns the handle, unless it was disposed. SafeHandle's own check is not enough, because it
    /// accepts a disposed handle for as long as another one depends on it.
    /// </summary>
    public static T RequireOpen<T>(T handle) where T : NativeHandle =>
        handle._disposed ? throw new ObjectDisposedException(handle._publicName) : handle;

    /// <summary>Keeps the leased object alive until this one is freed.</summary>
    public void DependOn(HandleLease lease)
    {
        bool added = false;
        lease.Handle?.DangerousAddRef(ref added);
        _dependency = lease.Handle;
    }

    /// <summary>Returns the pointer, which is valid until the caller's DangerousRelease.</summary>
    public IntPtr Acquire()
    {
        RequireOpen(this);
        bool added = false;
        DangerousAddRef(ref added);
        return handle;
    }

    /// <summary>Runs once, on the thread that disposes or finalizes the handle.</summary>
    protected virtual void OnDisposing()
    {
    }

    protected abstract void Free();

    protected sealed override bool ReleaseHandle()
    {
        Free();
        _dependency?.DangerousRelease();
        return true;
    }

    protected sealed override void Dispose(bool disposing)
    {
        if (!_disposed)
        {
            _disposed = true;
            OnDisposing();
        }
        base.Dispose(disposing);
    }
}

/// <summary>A lease keeps an optional handle's pointer valid while a struct holds it.</summary>
internal readonly ref struct HandleLease(NativeHandle? handle)
{
    public NativeHandle? Handle { get; } = handle;

    public IntPtr Pointer { get; } = handle?.Acquire() ?? IntPtr.Zero;

    public void Dispose() => Handle?.DangerousRelease();
}

internal sealed class MapHandle() : NativeHandle(nameof(Map))
{
    protected override void Free() => Native.sightline_map_release(handle);
}

internal sealed class PoolHandle() : NativeHandle(nameof(Pool))
{
    protected override void Free() => Native.sightline_pool_destroy(handle);
}

internal sealed class ViewHandle() : NativeHandle(nameof(View))
{
    protected override void Free() => NativeView.sightline_view_destroy(handle);
}

internal sealed class ReplayHandle() : NativeHandle(nameof(Replay))
{
    public ReplayReader? Reader { get; set; }

    protected override void Free()
    {
        Native.sightline_replay_close(handle);
        Reader?.Dispose();
    }
}

internal sealed class WorldHandle() : NativeHandle(nameof(World))
{
    private bool _belongsToReplay;

    public PairCallbacks? PairCallbacks { get; set; }

    public Recorder? Recorder { get; set; }

    public static WorldHandle Of(ReplayHandle replay)
    {
        using var lease = new HandleLease(replay);
        var world = new WorldHandle { _belongsToReplay = true };
        world.DependOn(lease);
        world.SetHandle(Native.sightline_replay_world(replay));
        return world;
    }

    // The last call that uses a disposed handle frees it. If that call came from an overlapped
    // callback, the worker would wait for its own step forever. So the step is ended here first.
    // The status is ignored, because there may be no step to end.
    protected override void OnDisposing()
    {
        if (PairCallbacks != null)
        {
            _ = Native.sightline_world_end(this);
        }
    }

    protected override void Free()
    {
        if (!_belongsToReplay)
        {
            Native.sightline_world_destroy(handle);
        }
        PairCallbacks?.Dispose();
        Recorder?.Dispose();
    }
}
