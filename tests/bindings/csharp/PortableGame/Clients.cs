namespace Sightline.Tests;

/// <summary>This class holds one view for each team of the portable game.</summary>
internal sealed class Clients : IDisposable
{
    public Clients()
    {
        ScriptObject world = ScriptObject.OptionsOf("world_create");
        Views = Enumerable.Range(0, world.Int("teams"))
            .Select(team => new View(world.Int("width"), world.Int("height"), team)).ToArray();
    }

    public View[] Views { get; }

    /// <summary>Returns the view's whole fog, with the values of <see cref="Fog"/>.</summary>
    public static byte[] Texture(View view)
    {
        byte[] texture = new byte[view.Width * view.Height];
        view.WriteTexture(
            new(0, 0, view.Width - 1, view.Height - 1), [0, 1, 2], texture, view.Width);
        return texture;
    }

    public void Apply(byte[][] packets)
    {
        foreach (View view in Views)
        {
            view.Apply(packets[view.Team]);
        }
    }

    public void Dispose() => Array.ForEach(Views, view => view.Dispose());
}
