using System.Runtime.CompilerServices;

namespace Sightline.Tests;

/// <summary>These tests watch worker threads to see when the library frees an object.</summary>
internal static class DisposalTests
{
    public static void ADisposedObjectRefusesCallsAndCanBeDisposedAgain()
    {
        var map = new Map(8, 8);
        var pool = new Pool(1);
        var world = new World(new WorldOptions(), map, pool);
        var view = new View(8, 8, 0);
        using var recording = new MemoryStream();
        world.StartRecording(recording);
        recording.Position = 0;
        var replay = new Replay(recording);
        foreach (IDisposable owner in new IDisposable[] { map, pool, world, view, replay })
        {
            owner.Dispose();
            owner.Dispose();
        }
        using var openPool = new Pool(1);
        AssertDisposed("Map", () => _ = new World(new WorldOptions(), map));
        AssertDisposed("Pool", () => _ = new World(new WorldOptions(8, 8), pool: pool));
        AssertDisposed("World", world.Step);
        AssertDisposed("World", () => openPool.Step([world]));
        AssertDisposed("View", () => view.GetState());
        AssertDisposed("Replay", () => replay.Read());
        AssertDisposed("World", () => _ = replay.World.Frame);
    }

    public static void DisposingAWorldEndsItsStepAndStopsItsThreads()
    {
        var world = new World(new WorldOptions(64, 64) { Threads = 3 });
        AssertWorkers(2);
        world.Spawn(new ActorOptions { Sight = 20 });
        world.BeginStep();
        world.Dispose();
        AssertWorkers(0);
    }

    public static void AWorldCanBeDisposedWhileAnOverlappedCallbackReadsIt()
    {
        for (int round = 0; round < 200; round++)
        {
            var world = new World(new WorldOptions(64, 64) { Threads = 2 });
            world.Spawn(new ActorOptions { Team = 0, Sight = 20 });
            world.Spawn(new ActorOptions { Team = 1, Sight = 20 });
            using var reading = new ManualResetEventSlim();
            world.EnablePairs(new PairOptions { Overlap = true }, batch =>
            {
                // The loop ends when the world throws ObjectDisposedException.
                reading.Set();
                while (world.Frame == 0)
                {
                }
            });
            world.BeginStep();
            Assert.True(reading.Wait(TimeSpan.FromSeconds(10)), "the callback runs");
            world.Dispose();
            AssertWorkers(0);
        }
    }

    public static void APoolLastsAsLongAsItsWorlds()
    {
        var pool = new Pool(3);
        var scene = new Scene(pool);
        pool.Dispose();
        AssertDisposed("Pool", () => pool.SetThreads(1));
        scene.World.Step();
        AssertWorkers(2);
        scene.Dispose();
        AssertWorkers(0);
    }

    public static void AFailedCallDoesNotKeepThePool()
    {
        var pool = new Pool(3);
        Assert.Fails(Status.Argument, () => _ = new World(new WorldOptions(0, 0), pool: pool));
        Assert.Fails(Status.Damaged, () => World.Load(new byte[64], pool: pool));
        Assert.Fails(Status.Damaged, () => _ = new Replay(Stream.Null, pool: pool));
        AssertWorkers(2);
        pool.Dispose();
        AssertWorkers(0);
    }

    public static void AForgottenWorldIsFinalizedEvenIfItsCallbackRefersToIt()
    {
        ForgetAWorldInMidStep();
        // One collection is not enough, because the world is reachable while its callback runs.
        AssertEventually("the world is finalized", () =>
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            return CountWorkers() == 0;
        });
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ForgetAWorldInMidStep()
    {
        var scene = new Scene(new Pool(3));
        scene.World.EnablePairs(new PairOptions { Overlap = true }, _ => GC.KeepAlive(scene));
        scene.World.BeginStep();
        AssertWorkers(2);
        GC.KeepAlive(scene);
    }

    private static void AssertDisposed(string name, Action action) =>
        Assert.Equal(name, Assert.Throws<ObjectDisposedException>(action).ObjectName);

    // A thread names itself after it starts, and stays listed for a moment after it is joined.
    private static void AssertWorkers(int count) =>
        AssertEventually($"the process has {count} workers", () => CountWorkers() == count);

    private static void AssertEventually(string what, Func<bool> condition) =>
        Assert.True(SpinWait.SpinUntil(condition, TimeSpan.FromSeconds(10)), what);

    private static int CountWorkers() =>
        Directory.GetDirectories("/proc/self/task").Count(IsWorker);

    private static bool IsWorker(string task)
    {
        try
        {
            string name = File.ReadAllText($"{task}/comm");
            return name.StartsWith("sightline-", StringComparison.Ordinal);
        }
        catch (IOException)
        {
            // The thread has just ended.
            return false;
        }
    }
}
