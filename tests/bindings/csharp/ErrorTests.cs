namespace Sightline.Tests;

/// <summary>A mistake must give an exception, and leave the world usable.</summary>
internal static class ErrorTests
{
    public static void AnExceptionCarriesTheLibrarysText()
    {
        using var scene = new Scene();
        AssertNames("width", () => _ = new World(new WorldOptions(0, 8)));
        AssertNames("width", () => _ = new Map(-1, 8));
        AssertNames("width", () => _ = new View(0, 8, 0));
        AssertNames("threads", () => _ = new Pool(Limits.MaxThreads + 1));
        AssertNames("team", () => scene.World.Spawn(new ActorOptions { Team = 7 }));
        AssertNames("team", () => scene.World.GetDeltas(-1));
        AssertNames("cone", () => scene.World.Spawn(new ActorOptions { Cone = 361 }));
    }

    public static void EachThreadGetsTheTextOfItsOwnError()
    {
        using var scene = new Scene();
        Parallel.For(1000, 3000, team => AssertNames($"{team}", () => scene.World.GetDeltas(team)));
    }

    public static void AnExceptionCarriesTheStatus()
    {
        using Scene scene = new(), other = new();
        World world = scene.World;
        Assert.Fails(Status.Argument, () => world.Move(scene.Scout, new Point(double.NaN, 0)));
        Assert.Fails(Status.Handle, () => world.Remove(default(Actor)));
        Assert.Fails(Status.Pending, () => world.GetActor(world.Spawn(new ActorOptions())));
        Assert.Fails(Status.State, () => world.GetPairDeltas());
        Assert.Fails(Status.State, world.EndStep);
        Assert.Fails(Status.Buffer, () => world.EncodePacket(0, []));
        Assert.Fails(Status.Buffer, () => world.CopyVisibleCells(0, new byte[1]));
        Assert.Fails(Status.Damaged, () => World.Load(other.World.Save().AsSpan(..^1)));
        world.BeginStep();
        Assert.Fails(Status.Busy, world.Step);
        world.EndStep();
        Assert.Equal(2UL, world.Frame);
    }

    public static void AWorldOverItsBudgetRefusesToGrow()
    {
        using var scene = new Scene();
        ActorOptions[] army = Enumerable.Repeat(new ActorOptions(), 50_000).ToArray();
        scene.World.SetMemoryBudget(scene.World.GetMemoryUse().Total);
        Assert.Fails(Status.Budget, () => scene.World.Spawn(army, new Actor[army.Length]));
    }

    public static void OptionsThatWereNotConstructedAreRefused()
    {
        using var scene = new Scene();
        World world = scene.World;
        Assert.Fails(Status.Argument, () => _ = new World(default(WorldOptions)));
        Assert.Fails(Status.Argument, () => world.Spawn(new ActorOptions[1], new Actor[1]));
        Assert.Fails(Status.Argument, () => world.AddSource(default));
        Assert.Fails(Status.Argument, () => world.EnablePairs(default));
        Assert.Fails(Status.Argument, () => world.ListViewers(scene.Scout, [], default(Filter)));
    }

    public static void ASpanThatIsTooShortNeverReachesTheLibrary()
    {
        using var scene = new Scene();
        using var pool = new Pool(1);
        using var view = new View(8, 8, 0);
        World world = scene.World;
        Actor[] two = [scene.Scout, scene.Guard];
        Asker[] askers = [new(scene.Scout, 1), new(scene.Guard, 1)];
        nuint[] counts = new nuint[2];
        AssertRefuses("walls", () => _ = new Map(8, 8, walls: new byte[63]));
        AssertRefuses("heights", () => _ = new Map(8, 8, heights: new ushort[63]));
        AssertRefuses("wallTops", () => _ = new Map(8, 8, wallTops: new ushort[63]));
        AssertRefuses("brush", () => _ = new Map(8, 8, brush: new ushort[63]));
        AssertRefuses("actors", () => world.Spawn([new(), new()], new Actor[1]));
        AssertRefuses("positions", () => world.Move(two, new Point[1]));
        AssertRefuses("cells", () => world.Move(two, new Cell[1]));
        AssertRefuses("positions", () => world.MoveInLane(0, two, new Point[1]));
        AssertRefuses("cells", () => world.MoveInLane(0, two, new Cell[1]));
        AssertRefuses("options", () => world.Set(two, [new()], Fields.Eye));
        AssertRefuses("bits", () => world.Explore(0, new(0, 0, 7, 7), []));
        AssertRefuses("actors", () => world.ListSeenActors(two, new Actor[3], 2, counts));
        AssertRefuses("counts", () => world.ListViewers(two, new Actor[4], 2, new nuint[1]));
        AssertRefuses("targets", () => world.FindNearestEnemies(two, Eyes.Own, [], 1, counts));
        AssertRefuses("targets", () => world.FindTargets(askers, Eyes.Own, [], 1 << 30, counts));
        AssertRefuses("k", () => world.FindTargets(askers, Eyes.Own, [], -1, counts));
        AssertRefuses("statuses", () => pool.Step([world, world], new Status[1]));
        AssertRefuses("worlds", () => pool.Step([world, null!]));
        AssertRefuses("shades", () => view.WriteTexture(default, [0, 1], new byte[64], 8));
        AssertRefuses("pitch", () => view.WriteTexture(default, [0, 1, 2], new byte[64], -8));
    }

    private static void AssertNames(string word, Action action)
    {
        string message = Assert.Throws<SightlineException>(action).Message;
        Assert.True(message.Contains(word), $"\"{message}\" names {word}");
    }

    private static void AssertRefuses(string parameter, Action action) =>
        Assert.Equal(parameter, Assert.Throws<ArgumentException>(action).ParamName);
}
