namespace Sightline.Tests;

/// <summary>These tests cover the visibility matrix and its callbacks.</summary>
internal static class MatrixTests
{
    public static void TheMatrixAnswersForEachDirection()
    {
        using var scene = new Scene();
        World world = scene.World;
        world.EnablePairs(new PairOptions { Who = PairWho.Enemies });
        world.SetPairPace(response: 3);
        world.Step();
        Assert.Equal(PairWho.Enemies, world.GetPairOptions().Who);
        Assert.Equal(3UL, world.GetPairStats().Response);
        Assert.True(world.IsPairVisible(scene.Guard, scene.Scout));
        Assert.True(world.PairSees(scene.Scout, scene.Guard));
        Assert.True(!world.PairSees(scene.Guard, scene.Scout));
        Pair pair = world.GetPair(scene.Guard, scene.Scout);
        Assert.True(pair is { Distance: 4, Checked: true, Visible: true });
        Assert.True(pair is { ASeesB: false, BSeesA: true, Swapped: true });
        Assert.True(world.GetPairRecord(scene.Scout, scene.Guard).IsEmpty);
    }

    public static void PairsAndWatchersReportTheirDeltas()
    {
        using var scene = new Scene();
        World world = scene.World;
        PairDelta pair = new(scene.Scout, scene.Guard, Scene.ScoutId, Scene.GuardId);
        SightDelta sight = new(scene.Scout, scene.Guard, Scene.ScoutId, Scene.GuardId);
        world.EnablePairs(new PairOptions());
        world.Set(scene.Scout, new ActorOptions { Watcher = true }, Fields.Watcher);
        world.Step();
        Assert.SequenceEqual([pair], world.GetPairDeltas().Shown);
        Assert.SequenceEqual([sight], world.GetWatcherDeltas().Gained);
        world.Remove(scene.Guard);
        world.Step();
        Assert.SequenceEqual([pair], world.GetPairDeltas().Hidden);
        Assert.SequenceEqual([sight], world.GetWatcherDeltas(scene.Scout).Lost);
    }

    public static void ACallbackDecidesOnWorkerThreadsWhileTheCollectorRuns()
    {
        using var world = new World(new WorldOptions(32, 32) { Threads = 4, JobSize = 1 });
        Actor[] actors = Enumerable.Range(0, 200).Select(id => world.Spawn(
            new ActorOptions { Id = (ulong)id, Position = new(id % 20, id / 20), Sight = 30 }))
            .ToArray();
        using var ranOnWorker = new ManualResetEventSlim();
        int stepper = Environment.CurrentManagedThreadId;
        world.EnablePairs(new PairOptions { Overlap = true }, batch =>
        {
            Assert.True(batch.Worker is >= 0 and < 4);
            if (Environment.CurrentManagedThreadId != stepper)
            {
                ranOnWorker.Set();
            }
            GC.Collect(0);
            foreach (ref PairCheck check in batch.Checks)
            {
                check.ASeesB = check.BSeesA = check.A.Id + 1 == check.B.Id;
            }
        });
        GC.Collect();
        world.BeginStep();
        Assert.True(ranOnWorker.Wait(TimeSpan.FromSeconds(30)));
        world.EndStep();
        Assert.SetEqual(
            actors.Zip(actors.Skip(1)),
            world.GetPairDeltas().Shown.ToArray().Select(pair => (pair.A, pair.B)));
    }

    public static void ACallbackKeepsARecordForEachPair()
    {
        using var scene = new Scene();
        scene.World.EnablePairs(new PairOptions { RecordSize = 2 }, refreshRecords: batch =>
        {
            for (int i = 0; i < batch.Checks.Length; i++)
            {
                Span<byte> record = batch.GetRecord(i);
                record[0] = (byte)batch.Checks[i].Distance;
                record[^1] = (byte)batch.Checks[i].B.Id;
            }
        });
        scene.World.Step();
        Assert.SequenceEqual<byte>(
            [4, (byte)Scene.GuardId], scene.World.GetPairRecord(scene.Scout, scene.Guard));
    }

    public static void ACallbacksExceptionHidesItsPairsAndReachesTheCallerOnce()
    {
        using var pool = new Pool(2);
        using var scene = new Scene(pool);
        World world = scene.World;
        bool broken = true;
        world.EnablePairs(new PairOptions(), _ =>
        {
            if (broken)
            {
                throw new TimeoutException();
            }
        });
        Assert.Throws<TimeoutException>(world.Step);
        Assert.Equal(2UL, world.Frame);
        Assert.True(!world.IsPairVisible(scene.Scout, scene.Guard));
        Assert.Throws<TimeoutException>(() => pool.Step([world]));
        world.BeginStep();
        Assert.Throws<TimeoutException>(world.EndStep);
        Assert.Throws<TimeoutException>(() => world.CheckPairNow(scene.Scout, scene.Guard));

        broken = false;
        Assert.True(world.CheckPairNow(scene.Scout, scene.Guard).ASeesB);
        world.Step();
        Assert.True(world.IsPairVisible(scene.Scout, scene.Guard));
    }

    public static void AQueryInsideACallbackIsRefused()
    {
        using var scene = new Scene();
        scene.World.EnablePairs(new PairOptions(), _ => scene.World.GetGround(new Cell(0, 0)));
        Assert.Fails(Status.Busy, scene.World.Step);
    }

    public static void ARefusedCallbackDoesNotReplaceTheOneInUse()
    {
        using var scene = new Scene();
        scene.World.EnablePairs(new PairOptions(), HideAll);
        Assert.Fails(Status.State, () => scene.World.EnablePairs(new PairOptions(), _ => { }));
        GC.Collect();
        scene.World.Step();
        Assert.True(!scene.World.IsPairVisible(scene.Scout, scene.Guard));
    }

    public static void ALoadedWorldNeedsItsCallbackAgain()
    {
        using var scene = new Scene();
        scene.World.EnablePairs(new PairOptions(), _ => { });
        scene.World.Step();
        using World loaded = World.Load(scene.World.Save());
        Assert.Fails(Status.State, loaded.Step);
        loaded.SetPairCallbacks(HideAll);
        loaded.Step();
        Assert.Equal(1, loaded.GetPairDeltas().Hidden.Length);
    }

    private static void HideAll(PairBatch batch)
    {
        foreach (ref PairCheck check in batch.Checks)
        {
            check.ASeesB = check.BSeesA = false;
        }
    }
}
