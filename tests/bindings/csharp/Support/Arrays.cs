namespace Sightline.Tests;

internal delegate int ActorLister(Span<Actor> actors);

/// <summary>These functions return results in new arrays, which tests can compare.</summary>
internal static class Arrays
{
    public static byte[] Packet(this World world, int team)
    {
        byte[] packet = new byte[world.GetPacketBound(team)];
        return packet[..world.EncodePacket(team, packet)];
    }

    public static byte[] Snapshot(this World world, int team)
    {
        byte[] packet = new byte[world.GetSnapshotBound(team)];
        return packet[..world.EncodeSnapshot(team, packet)];
    }

    /// <summary>Calls the function once for the count, and again for the actors.</summary>
    public static Actor[] ListAll(ActorLister list)
    {
        var actors = new Actor[list([])];
        Assert.Equal(actors.Length, list(actors));
        return actors;
    }
}
