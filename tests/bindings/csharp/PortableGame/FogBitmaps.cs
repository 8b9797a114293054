namespace Sightline.Tests;

/// <summary>This class builds one team's bitmaps from its deltas, as a game would.</summary>
internal sealed class FogBitmaps(int width, int height)
{
    private readonly int _stride = (width + 7) / 8;

    public byte[] Visible { get; } = new byte[(width + 7) / 8 * height];

    public byte[] Explored { get; } = new byte[(width + 7) / 8 * height];

    public void Apply(Deltas deltas)
    {
        foreach (CellDelta patch in deltas.Cells)
        {
            Change(Visible, patch.X, patch.Y, patch.Shown, patch.Hidden);
            Change(Explored, patch.X, patch.Y, patch.Explored, 0);
        }
        if (deltas.ExploredForgotten)
        {
            Visible.CopyTo(Explored, 0);
        }
        if (deltas.ExploredAll)
        {
            ExploreAll();
        }
        foreach (ExploredDelta patch in deltas.Explored)
        {
            Change(Explored, patch.X, patch.Y, patch.Explored, patch.Forgotten);
        }
    }

    private void ExploreAll()
    {
        for (int index = 0; index < Explored.Length; index++)
        {
            int columns = Math.Min(8, width - index % _stride * 8);
            Explored[index] = (byte)((1 << columns) - 1);
        }
    }

    private void Change(byte[] bitmap, int x, int y, ulong set, ulong cleared)
    {
        for (int row = 0; row < 8 && y + row < height; row++)
        {
            ref byte bits = ref bitmap[(y + row) * _stride + x / 8];
            bits = (byte)(bits & ~(cleared >> 8 * row) | set >> 8 * row);
        }
    }
}
