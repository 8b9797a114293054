namespace Sightline.Tests;

/// <summary>The seeded game with every rule must give the results that it gives in C.</summary>
internal static class PortableGameTests
{
    public static void OneThreadGivesTheDigestsOfC() => AssertDigests(threads: 1);

    public static void FourThreadsGiveTheDigestsOfC() => AssertDigests(threads: 4);

    private static void AssertDigests(int threads)
    {
        using var player = new ScriptPlayer(threads);
        using var clients = new Clients();
        foreach (ScriptObject step in player.Play())
        {
            World world = player.World;
            byte[][] packets = clients.Views.Select(view => world.Packet(view.Team)).ToArray();
            clients.Apply(packets);
            string digests = $"frame {world.Frame} hash {world.Hash:x16} " +
                $"save {Digests.Of([player.Save])} packets {Digests.Of(packets)} " +
                $"fog {Digests.Of(clients.Views.Select(Clients.Texture))}";
            Assert.Equal(step.Text("digests"), digests);
        }
        Assert.True(player.World.Frame >= 100);
        player.World.Verify();
    }
}
