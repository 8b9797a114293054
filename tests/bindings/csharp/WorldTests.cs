namespace Sightline.Tests;

/// <summary>These tests cover the calls on a world that the portable game does not make.</summary>
internal static class WorldTests
{
    public static void OptionsAreReadBackAndCanCreateAnotherWorld()
    {
        Assert.True(Library.IsAvailable(Simd.Scalar));
        var options = new WorldOptions { Simd = Simd.Scalar, Threads = 1, TimeJobs = true };
        Sense sense = options.GetSense(Senses.Radar) with { Coarseness = 2 };
        options.SetSense(7, sense);
        Assert.Throws<IndexOutOfRangeException>(() => options.SetSense(Limits.MaxSenses, sense));
        using (var map = new Map(9, 5))
        using (var first = new World(options, map))
        {
            first.SetThreads(2);
            options = first.GetOptions();
        }
        using var second = new World(options);
        Assert.True(second.GetOptions() is { Width: 9, Height: 5, Threads: 2, Simd: Simd.Scalar });
        Assert.True(second.GetOptions() is { TimeJobs: true, ReserveGrids: false });
        Assert.Equal(sense, second.GetOptions().GetSense(7));
    }

    public static void BatchesSpawnChangeAndRemoveActors()
    {
        using var scene = new Scene();
        World world = scene.World;
        var added = new Actor[2];
        world.Spawn([new() { Id = 1, Flying = true }, new() { Id = 2, Ghost = true }], added);
        world.Set(added, [new() { Eye = 5 }, new() { Eye = 6 }], Fields.Eye);
        world.Move(added, [new Point(1, 2), new Point(3, 4)]);
        world.Remove([scene.Guard, scene.Sniper]);
        world.Step();
        Assert.True(world.GetActor(added[0]) is { Id: 1, Eye: 5, Flying: true, Ghost: false });
        Assert.True(world.GetActor(added[1]) is { Id: 2, Eye: 6, Cell: (3, 4), Ghost: true });
        Assert.Equal(3UL, world.GetStats().Actors);
        Assert.True(world.GetStats().GetPhaseNs(Phase.Apply) > 0);
    }

    public static void ARefreshAppliesCommandsAndADiscardDropsThem()
    {
        using var scene = new Scene();
        World world = scene.World;
        world.Remove(scene.Scout);
        world.Discard();
        world.Remove(scene.Guard);
        world.Refresh();
        Assert.Equal(1UL, world.Frame);
        Assert.SequenceEqual(
            [new ActorDelta(scene.Guard, Scene.GuardId, Reason.Removed)],
            world.GetDeltas(0).Hidden);
    }

    public static void APoolStepsItsWorldsAndReportsEachStatus()
    {
        using var pool = new Pool();
        Assert.Equal(Pool.DefaultThreads, pool.Threads);
        pool.SetThreads(3);
        Assert.Equal(3, pool.Threads);
        using Scene first = new(pool), second = new(pool);
        var statuses = new Status[2];
        first.World.BeginStep();
        Assert.Fails(Status.Busy, () => pool.Step([first.World, second.World], statuses));
        Assert.SequenceEqual<Status>([Status.Busy, Status.Ok], statuses);
        Assert.Equal(2UL, second.World.Frame);
    }

    public static void ASaveKeepsItsAttachmentAndMayOmitItsMap()
    {
        using var map = new Map(4, 1, heights: [1, 2, 3, 4]);
        using var world = new World(new WorldOptions(), map);
        world.Step();
        byte[] save = world.Save("score"u8, omitMap: true);
        Assert.SequenceEqual("score"u8, World.GetSaveAttachment(save));
        Assert.True(World.GetSaveAttachment(world.Save()).IsEmpty);
        Assert.Throws<SightlineException>(() => World.Load(save));
        using World loaded = World.Load(save, map: map);
        Assert.Equal(3, loaded.GetGround(new Cell(2, 0)).Height);
    }

    public static void ALateClientJoinsWithASnapshot()
    {
        using var scene = new Scene();
        World world = scene.World;
        world.Packet(0);
        world.Step();
        using var view = new View(Scene.Width, Scene.Height, team: 0);
        Assert.Fails(Status.Sequence, () => view.Apply(world.Packet(0)));
        view.Apply(world.Snapshot(0));
        Assert.Equal(2, view.GetState().Known.Actors.Length);
        Assert.Equal(1 << 2, view.VisibleCells[10 * view.Stride + 18 / 8] & 0b1100);
        Assert.SequenceEqual(view.VisibleCells, view.ExploredCells);
    }

    public static void WireIdsNameOnlyWhatTheTeamKnows()
    {
        using var scene = new Scene();
        World world = scene.World;
        Assert.True(!world.TryGetWireId(0, scene.Sniper, out _));
        Assert.True(world.TryGetWireId(0, scene.Guard, out ulong id));
        Assert.True(world.TryGetWireActor(0, id, out Actor found) && found == scene.Guard);
        world.Set(scene.Guard, new ActorOptions { Ghost = true }, Fields.Ghost);
        world.Step();
        world.Packet(0);
        world.Move(scene.Scout, new Point(0, 40));
        world.Step();
        Assert.Equal(id, world.GetWireState(0).Lost.Actors[0].WireId);
        Assert.True(!world.TryGetWireActor(0, id, out _));
        Assert.True(world.TryGetWireActor(0, id, out found, out bool isGhost));
        Assert.Equal((scene.Guard, true), (found, isGhost));
    }
}
