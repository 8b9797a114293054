using static Sightline.Tests.Arrays;

namespace Sightline.Tests;

/// <summary>
/// These tests add up each span of deltas over the portable game, and compare the sum with the
/// state. They catch a span with the wrong pointer or count.
/// </summary>
internal static class DeltaTests
{
    public static void CellDeltasAddUpToTheFog()
    {
        using var player = new ScriptPlayer(threads: 2);
        WorldOptions options = player.World.GetOptions();
        int stride = (options.Width + 7) / 8;
        byte[] bits = new byte[stride * options.Height];
        FogBitmaps[] teams = Enumerable.Range(0, options.Teams)
            .Select(_ => new FogBitmaps(options.Width, options.Height)).ToArray();
        foreach (ScriptObject _ in player.Play())
        {
            for (int team = 0; team < teams.Length; team++)
            {
                teams[team].Apply(player.World.GetDeltas(team));
                player.World.CopyVisibleCells(team, bits);
                Assert.True(bits.AsSpan().SequenceEqual(teams[team].Visible));
                player.World.CopyExploredCells(team, bits);
                Assert.True(bits.AsSpan().SequenceEqual(teams[team].Explored));
            }
        }
    }

    public static void ActorDeltasAddUpToTheLists()
    {
        using var player = new ScriptPlayer(threads: 2);
        int teams = player.World.GetOptions().Teams;
        Sums<Actor> visible = new(), contacts = new(), ghosts = new();
        foreach (ScriptObject _ in player.Play())
        {
            World world = player.World;
            for (int team = 0; team < teams; team++)
            {
                Deltas deltas = world.GetDeltas(team);
                visible.Check(team, Handles(deltas.Hidden), Handles(deltas.Shown),
                    ListAll(actors => world.ListVisibleActors(team, actors)));
                contacts.Check(team, Handles(deltas.ContactsLost), Handles(deltas.ContactsGained),
                    ListAll(actors => world.ListContacts(team, actors)));
                ghosts.Check(team, Handles(deltas.GhostsDropped), Handles(deltas.GhostsAdded),
                    Handles(world.GetGhosts(team)));
            }
        }
        Assert.True(visible.Losses > 0 && contacts.Losses > 0 && ghosts.Losses > 0);
    }

    public static void AViewsChangesAddUpToTheServersWireState()
    {
        using var player = new ScriptPlayer(threads: 2);
        using var clients = new Clients();
        Sums<ulong> actors = new(), ghosts = new(), tracked = new();
        foreach (ScriptObject _ in player.Play())
        {
            foreach (View view in clients.Views)
            {
                view.Apply(player.World.Packet(view.Team));
                ViewState state = view.GetState();
                WireLists known = player.World.GetWireState(view.Team).Known;
                actors.Check(
                    view.Team, Ids(state.Lost.Actors), Ids(state.Gained.Actors), Ids(known.Actors));
                ghosts.Check(
                    view.Team, Ids(state.Lost.Ghosts), Ids(state.Gained.Ghosts), Ids(known.Ghosts));
                tracked.Check(
                    view.Team, Ids(state.Lost.Tracked), Ids(state.Gained.Tracked),
                    Ids(known.Tracked));
            }
        }
        Assert.True(actors.Losses > 0 && ghosts.Losses > 0 && tracked.Losses > 0);
    }

    private static Actor[] Handles(ReadOnlySpan<ActorDelta> list) => Keys(list, item => item.Actor);

    private static Actor[] Handles(ReadOnlySpan<Ghost> list) => Keys(list, item => item.Actor);

    private static ulong[] Ids(ReadOnlySpan<ViewActor> list) => Keys(list, item => item.Id);

    private static ulong[] Ids(ReadOnlySpan<ViewGhost> list) => Keys(list, item => item.Id);

    private static ulong[] Ids(ReadOnlySpan<ViewContact> list) => Keys(list, item => item.Id);

    private static ulong[] Ids(ReadOnlySpan<WireEntry> list) => Keys(list, item => item.WireId);

    private static TKey[] Keys<T, TKey>(ReadOnlySpan<T> list, Converter<T, TKey> key) =>
        Array.ConvertAll(list.ToArray(), key);

    /// <summary>This class keeps the set that each team's deltas add up to.</summary>
    private sealed class Sums<T>
    {
        private readonly Dictionary<int, HashSet<T>> _teams = [];

        public int Losses { get; private set; }

        public void Check(int team, T[] lost, T[] gained, T[] expected)
        {
            _teams.TryAdd(team, []);
            HashSet<T> sum = _teams[team];
            Assert.True(lost.All(sum.Remove));
            Assert.True(gained.All(sum.Add));
            Assert.SetEqual(expected, sum);
            Losses += lost.Length;
        }
    }
}
