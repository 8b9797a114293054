namespace Sightline;

/// <summary>A map is terrain that never changes, and that any number of worlds can share.</summary>
public sealed class Map : IDisposable
{
    /// <summary>
    /// Creates a map from copies of its layers. Each layer holds width * height cells, row by row,
    /// or is empty to mean all zero.
    /// </summary>
    /// <param name="width">The map is this many cells wide.</param>
    /// <param name="height">The map is this many cells high.</param>
    /// <param name="walls">A value above 0 makes the cell a wall.</param>
    /// <param name="heights">These are the heights of the ground.</param>
    /// <param name="wallTops">A wall rises this far above its cell. 0 means no limit.</param>
    /// <param name="brush">A value above 0 is the cell's region of brush.</param>
    public unsafe Map(
        int width, int height, ReadOnlySpan<byte> walls = default,
        ReadOnlySpan<ushort> heights = default, ReadOnlySpan<ushort> wallTops = default,
        ReadOnlySpan<ushort> brush = default)
    {
        RequireLayer(walls.Length, nameof(walls));
        RequireLayer(heights.Length, nameof(heights));
        RequireLayer(wallTops.Length, nameof(wallTops));
        RequireLayer(brush.Length, nameof(brush));
        fixed (byte* wallCells = walls)
        fixed (ushort* heightCells = heights, wallTopCells = wallTops, brushCells = brush)
        {
            var options = new MapOptions
            {
                StructSize = sizeof(MapOptions),
                Width = width,
                Height = height,
                Walls = wallCells,
                Heights = heightCells,
                WallTops = wallTopCells,
                Brush = brushCells,
            };
            Native.Check(Native.sightline_map_create(options, out MapHandle map));
            Handle = map;
        }

        void RequireLayer(int length, string name) =>
            RequireLength(length, length == 0 ? 0 : (long)width * height, name);
    }

    internal MapHandle Handle { get; }

    /// <summary>Releases the map. The worlds that use it keep it until they are disposed.</summary>
    public void Dispose() => Handle.Dispose();
}
