using System.Buffers;

namespace Sightline;

/// <summary>A pool is a set of worker threads that any number of worlds can share.</summary>
public sealed class Pool : IDisposable
{
    private readonly PoolHandle _handle;

    /// <summary>Creates a pool.</summary>
    /// <param name="threads">
    /// The count includes the thread that steps. 0 means <see cref="DefaultThreads"/>.
    /// </param>
    public unsafe Pool(int threads = 0)
    {
        var options = new PoolOptions { StructSize = sizeof(PoolOptions), Threads = threads };
        Native.Check(Native.sightline_pool_create(options, out _handle));
    }

    /// <summary>This is the number of processors that the calling thread may use.</summary>
    public static int DefaultThreads => Native.sightline_default_threads();

    /// <summary>This is the thread count, which includes the thread that steps.</summary>
    public int Threads => Native.sightline_pool_threads(Handle);

    internal PoolHandle Handle => NativeHandle.RequireOpen(_handle);

    /// <summary>
    /// Changes the thread count. No world on the pool may be stepping, or handling a batch of moves
    /// or queries.
    /// </summary>
    public void SetThreads(int threads) =>
        Native.Check(Native.sightline_pool_set_threads(Handle, threads));

    /// <summary>
    /// [owner] Steps the worlds in parallel. The call throws the first failure, and the other
    /// worlds step regardless.
    /// </summary>
    /// <param name="worlds">No world may be listed twice.</param>
    /// <param name="statuses">This is empty, or receives one status for each world.</param>
    public unsafe void Step(ReadOnlySpan<World> worlds, Span<Status> statuses = default)
    {
        RequireRoom(statuses.Length, statuses.IsEmpty ? 0 : worlds.Length, nameof(statuses));
        IntPtr[] pointers = ArrayPool<IntPtr>.Shared.Rent(worlds.Length);
        int acquired = 0;
        try
        {
            for (; acquired < worlds.Length; acquired++)
            {
                World world = worlds[acquired] ?? throw new ArgumentNullException(nameof(worlds));
                pointers[acquired] = world.UncheckedHandle.Acquire();
            }
            fixed (Status* results = statuses)
            {
                Status status = Native.sightline_worlds_step(
                    Handle, First(pointers.AsSpan()), (nuint)worlds.Length, results);
                Native.Check(status, TakeCallbackFailures(worlds));
            }
        }
        finally
        {
            foreach (World world in worlds[..acquired])
            {
                world.UncheckedHandle.DangerousRelease();
            }
            ArrayPool<IntPtr>.Shared.Return(pointers);
        }
    }

    /// <summary>Releases the pool. Its threads stop once its last world is disposed too.</summary>
    public void Dispose() => _handle.Dispose();

    private static Exception? TakeCallbackFailures(ReadOnlySpan<World> worlds)
    {
        Exception? first = null;
        foreach (World world in worlds)
        {
            Exception? failure = world.TakeCallbackFailure();
            first ??= failure;
        }
        return first;
    }
}
