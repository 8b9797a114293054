using static Sightline.Interop.Native;

namespace Sightline;

/// <summary>
/// A world is one match: a grid, its teams and its actors. Commands are queued, and a step applies
/// them all at once to make the next frame. A call that the library refuses throws
/// <see cref="SightlineException"/>.
/// </summary>
/// <remarks>
/// Each member's description starts with a tag that says which threads may use it. No call may
/// overlap one that steps the world, begins its step or ends its step.
/// <list type="bullet">
/// <item>[owner] No other call on the world may be in progress, and no step may be running.</item>
/// <item>[command] One thread at a time may call it, also while a step runs.</item>
/// <item>[frame] Any number of threads may call it, also while a step runs.</item>
/// <item>[query] Any number of threads may call it between steps.</item>
/// <item>[team] One thread at a time may call it for each team, also while a step runs.</item>
/// </list>
/// A call that lists actors returns how many match, and writes as many as its span holds, in order
/// of spawning. So a result above the span's length is not an error.
/// </remarks>
public sealed unsafe partial class World : IDisposable
{
    /// <summary>Creates a world. Nothing is visible until the first step.</summary>
    /// <param name="options">These are the rules of the match, and how it runs.</param>
    /// <param name="map">
    /// A map gives the world its size and terrain. It may be disposed at once.
    /// </param>
    /// <param name="pool">Without a shared pool, the world starts threads of its own.</param>
    public World(in WorldOptions options, Map? map = null, Pool? pool = null)
    {
        using var mapLease = new HandleLease(map?.Handle);
        using var poolLease = new HandleLease(pool?.Handle);
        Check(sightline_world_create(options.With(mapLease, poolLease), out WorldHandle world));
        world.DependOn(poolLease);
        UncheckedHandle = world;
    }

    internal World(WorldHandle handle) => UncheckedHandle = handle;

    /// <summary>[frame] This is the number of steps so far.</summary>
    public ulong Frame => sightline_world_frame(Handle);

    /// <summary>
    /// [frame] This hash of the frame is the same on every machine, given the same commands.
    /// </summary>
    public ulong Hash => sightline_world_hash(Handle);

    internal WorldHandle UncheckedHandle { get; }

    private WorldHandle Handle => NativeHandle.RequireOpen(UncheckedHandle);

    /// <summary>
    /// [frame] Returns the options in force, with the values that the library chose.
    /// </summary>
    public WorldOptions GetOptions()
    {
        var options = new WorldOptions();
        Check(sightline_world_get_options(Handle, ref options));
        return options;
    }

    /// <summary>[owner] Changes the thread count of the world's own pool.</summary>
    public void SetThreads(int threads) => Check(sightline_world_set_threads(Handle, threads));

    /// <summary>
    /// [owner] Changes the memory budget. A budget below the bytes in use only stops growth.
    /// </summary>
    public void SetMemoryBudget(ulong bytes) => Check(sightline_world_set_budget(Handle, bytes));

    /// <summary>
    /// [owner] Applies the queued commands and makes the next frame. If the library fails, the last
    /// frame is still readable and no command is lost.
    /// </summary>
    public void Step() => Check(sightline_world_step(Handle), TakeCallbackFailure());

    /// <summary>
    /// [owner] Begins a step with the commands queued so far, and returns while the workers compute
    /// it.
    /// </summary>
    public void BeginStep() => Check(sightline_world_begin(Handle));

    /// <summary>
    /// Ends the step that was begun, and publishes its frame or fails as <see cref="Step"/> does.
    /// </summary>
    public void EndStep() => Check(sightline_world_end(Handle), TakeCallbackFailure());

    /// <summary>
    /// [owner] Applies the queued commands as a step does, but advances neither the frame number
    /// nor any timer.
    /// </summary>
    public void Refresh() => Check(sightline_world_refresh(Handle), TakeCallbackFailure());

    /// <summary>
    /// [owner] Drops every command since the last frame, and frees unused memory.
    /// </summary>
    public void Discard() => Check(sightline_world_discard(Handle));

    /// <summary>
    /// [owner] Recomputes the frame with slow reference code, and throws with
    /// <see cref="Status.Damaged"/> if it differs.
    /// </summary>
    public void Verify() => Check(sightline_world_check(Handle, null), TakeCallbackFailure());

    /// <summary>[frame] Returns the work and the time of the last step or refresh.</summary>
    public Stats GetStats()
    {
        Check(sightline_world_stats(Handle, out Stats stats));
        return stats;
    }

    /// <summary>[frame] Returns the native memory that the world is using.</summary>
    public MemoryUse GetMemoryUse()
    {
        Check(sightline_world_memory(Handle, out MemoryUse memory));
        return memory;
    }

    /// <summary>
    /// [owner] Frees the world, and with it the memory behind its spans. A step that was begun is
    /// ended first. A recording that was not stopped reads as cut off.
    /// </summary>
    public void Dispose() => UncheckedHandle.Dispose();

    internal Exception? TakeCallbackFailure() => UncheckedHandle.PairCallbacks?.TakeStepFailure();
}
