namespace Sightline.Tests;

/// <summary>
/// These tests give the C server's packets to views. They also run without the server's library.
/// </summary>
internal static class ClientTests
{
    private static IEnumerable<ScriptObject> Steps =>
        ScriptObject.Calls.Where(call => call.Name == "world_step");

    public static void PacketsFromCGiveTheFogOfC()
    {
        using var clients = new Clients();
        foreach (ScriptObject step in Steps)
        {
            clients.Apply(step.Packets());
            Assert.Equal(
                step.Text("digests").Split(" fog ")[1],
                Digests.Of(clients.Views.Select(Clients.Texture)));
        }
        Assert.Equal((ulong)Steps.Count(), clients.Views[0].GetState().Frame);
    }

    public static void PatchesKeepATextureUpToDate()
    {
        using var clients = new Clients();
        View view = clients.Views[0];
        byte[] texture = new byte[view.Width * view.Height];
        foreach (ScriptObject step in Steps)
        {
            clients.Apply(step.Packets());
            foreach (Rect patch in view.GetState().Patches)
            {
                view.WriteTexture(patch, [0, 1, 2], texture, view.Width);
            }
            Assert.True(texture.AsSpan().SequenceEqual(Clients.Texture(view)));
        }
    }

    public static void ARefusedPacketLeavesTheViewUnchanged()
    {
        using var clients = new Clients();
        View view = clients.Views[0];
        byte[][] packets = Steps.Take(3).Select(step => step.Packets()[0]).ToArray();
        view.Apply(packets[0]);
        string damaged =
            Assert.Fails(Status.Damaged, () => view.Apply(packets[1].AsSpan(..^1))).Message;
        string missed = Assert.Fails(Status.Sequence, () => view.Apply(packets[2])).Message;
        Assert.True(damaged.Length > 0 && missed.Length > 0 && damaged != missed);
        Assert.Equal(1UL, view.GetState().Frame);
        view.Apply(packets[1]);
        Assert.Equal(2UL, view.GetState().Frame);
    }
}
