using static Sightline.Tests.Arrays;

namespace Sightline.Tests;

/// <summary>These tests ask questions that have plain answers in the <see cref="Scene"/>.</summary>
internal static class QueryTests
{
    public static void ListsHoldTheActorsThatMatch()
    {
        using var scene = new Scene();
        World world = scene.World;
        AssertLists([scene.Scout, scene.Guard, scene.Sniper], world.ListActors);
        AssertLists([scene.Guard], found => world.ListActorsInCell(new(14, 10), found));
        AssertLists([scene.Sniper], found => world.ListViewersOfCell(new(25, 10), found));
        AssertLists([scene.Guard], found => world.ListSeenActors(scene.Scout, found));
        AssertLists([scene.Scout], found => world.ListActorsInDisc(0, new(9, 10), 2, found));
        AssertLists([scene.Guard], found => world.ListActorsInRect(0, new(12, 0, 63, 47), found));
    }

    public static void AFilterChangesTheResult()
    {
        using var scene = new Scene();
        World world = scene.World;
        Filter unseenToo = new() { UnseenToo = true };
        Filter notTeam1 = new() { SkipTeams = new TeamSet().With(1) };
        AssertLists([], found => world.ListViewers(scene.Guard, found));
        AssertLists([scene.Scout], found => world.ListViewers(scene.Guard, found, unseenToo));
        AssertLists([], found => world.ListSeenActors(scene.Scout, found, notTeam1));
        AssertLists([], found => world.ListSeenActors(scene.Scout, found, new() { Within = 3 }));
    }

    public static void AShortSpanGetsTheFirstActorsAndTheWholeCount()
    {
        using var scene = new Scene();
        var actors = new Actor[3];
        Assert.Equal(3, scene.World.ListActors(actors.AsSpan(1, 1)));
        Assert.SequenceEqual<Actor>([default, scene.Scout, default], actors);
    }

    public static void ABatchGivesEachAskerItsOwnSlice()
    {
        using var scene = new Scene();
        Actor[] askers = [scene.Guard, scene.Scout], actors = new Actor[4];
        nuint[] counts = new nuint[2];
        scene.World.ListSeenActors(askers, actors, capacity: 2, counts);
        Assert.Equal((0U, 1U, scene.Guard), (counts[0], counts[1], actors[2]));
        scene.World.ListViewers(askers, actors, capacity: 2, counts, new() { UnseenToo = true });
        Assert.Equal((1U, 0U, scene.Scout), (counts[0], counts[1], actors[0]));
    }

    public static void SearchesFindTheNearestEnemy()
    {
        using var scene = new Scene();
        World world = scene.World;
        var targets = new Target[4];
        nuint[] counts = new nuint[2];
        Assert.Equal(1, world.FindNearestEnemies(scene.Scout, Eyes.Own, targets));
        Assert.True(targets[0] is { Id: Scene.GuardId, Distance: 4, Contact: false });
        world.FindNearestEnemies([scene.Guard, scene.Scout], Eyes.Own, targets, k: 2, counts);
        Assert.Equal((0U, 1U, scene.Guard), (counts[0], counts[1], targets[2].Actor));
        Asker[] weapons = [new(scene.Scout, Range: 5), new(scene.Scout, Range: 3)];
        world.FindTargets(weapons, Eyes.Team, targets, k: 2, counts);
        Assert.Equal((1U, 0U, scene.Guard), (counts[0], counts[1], targets[0].Actor));
    }

    public static void AWallIsReportedByLinesAndExplanations()
    {
        using var scene = new Scene();
        World world = scene.World;
        world.SetWall(new Rect(12, 0, 12, 47));
        world.Step();
        var blocked = new Line(Obstacle.Wall, new Cell(12, 10));
        Assert.True(world.GetGround(blocked.Cell) is { Wall: true, Blocked: false });
        Assert.Equal(blocked, world.TestLine(new Point(10, 10), eye: 1, new Point(14, 10)));
        Assert.Equal(blocked, world.TestLine(scene.Scout, new Cell(14, 10)));
        Explanation why = world.Explain(0, scene.Guard);
        Assert.True(why is { Visible: false, Contact: false, HasViewer: true, Rule: Rule.Blocked });
        Assert.Equal((scene.Scout, blocked), (why.Nearest.Actor, why.Nearest.Line));
        var lines = new ViewerLine[2];
        Assert.Equal(1, world.ListViewerLines(0, scene.Guard, Senses.Sight, lines));
        Assert.Equal(why.Nearest, lines[0]);
        Assert.Equal(Fog.Explored, world.GetFog(0, new Cell(14, 10)));
    }

    public static void AFootprintNeedsRoomForItsWindow()
    {
        using var scene = new Scene();
        Assert.True(!scene.World.TryGetFootprint(scene.Guard, out Rect window, []));
        byte[] cells = new byte[(window.X1 - window.X0 + 1) * (window.Y1 - window.Y0 + 1)];
        Assert.True(scene.World.TryGetFootprint(scene.Guard, out _, cells));
        // A disc of radius 2 has 13 cells.
        Assert.Equal(13, cells.Count(seen => seen == 1));
    }

    public static void ARadarMakesAContact()
    {
        using var scene = new Scene();
        World world = scene.World;
        Source radar = world.AddSource(
            new() { Sense = Senses.Radar, Follow = scene.Scout, Radius = 30 });
        world.Step();
        Assert.Equal(scene.Scout, world.GetSource(radar).Follow);
        Assert.True(world.SenseCovers(Senses.Radar, team: 0, new Cell(30, 10)));
        Assert.True(world.TeamSees(0, scene.Guard) && !world.TeamSees(0, scene.Sniper));
        (TeamSet visible, TeamSet contact) = world.GetKnownTo(scene.Sniper);
        Assert.True(visible.Contains(1) && !visible.Contains(0) && contact.Contains(0));
        using var view = new View(Scene.Width, Scene.Height, team: 0);
        view.Apply(world.Packet(0));
        Assert.SequenceEqual([new Cell(30, 10)], view.GetState().Known.Contacts);
        Assert.True(world.TryRemoveSource(radar) && !world.TryRemoveSource(radar));
    }

    public static void SharingIsReadBack()
    {
        using var scene = new Scene();
        scene.World.Share(from: 0, to: 2);
        scene.World.RevealAll(1);
        scene.World.Step();
        Assert.True(scene.World.GetSharing(0) is (var teams, false) && teams.Contains(2));
        Assert.True(scene.World.GetSharing(1).Spectator);
    }

    private static void AssertLists(Actor[] expected, ActorLister list) =>
        Assert.SequenceEqual<Actor>(expected, ListAll(list));
}
