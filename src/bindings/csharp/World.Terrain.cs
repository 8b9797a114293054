// These members edit and read one world's terrain, and test lines of sight, as terrain.h does.
using static Sightline.Interop.Native;

namespace Sightline;

public sealed partial class World
{
    /// <summary>
    /// [command] Makes the cells walls that rise <paramref name="top"/> above their ground. 0 means
    /// no limit.
    /// </summary>
    public void SetWall(Rect rect, int top = 0) => Check(sightline_terrain_wall(Handle, rect, top));

    /// <summary>[command] Removes the walls from the cells, and keeps their heights.</summary>
    public void ClearWall(Rect rect) => Check(sightline_terrain_clear(Handle, rect));

    /// <summary>[command] Sets the height of the ground, from 0 to 65535.</summary>
    public void SetHeight(Rect rect, int height) =>
        Check(sightline_terrain_height(Handle, rect, height));

    /// <summary>
    /// [command] Puts the cells in a region of brush, which a viewer can see into only from the
    /// same region. Region 0 removes the brush.
    /// </summary>
    public void SetBrush(Rect rect, int region) =>
        Check(sightline_terrain_brush(Handle, rect, region));

    /// <summary>[query] Returns the terrain of one cell.</summary>
    public Ground GetGround(Cell cell)
    {
        Check(sightline_terrain_get(Handle, cell, out Ground ground));
        return ground;
    }

    /// <summary>
    /// [query] Tests whether a viewer with that eye height and unlimited range would see a point.
    /// </summary>
    public Line TestLine(Point from, int eye, Point to)
    {
        Check(sightline_line_between(Handle, from, eye, to, out Line line));
        return line;
    }

    /// <summary>[query] Tells whether the actor sees the cell, and if not, why.</summary>
    public Line TestLine(Actor actor, Cell to)
    {
        Check(sightline_line_from_actor(Handle, actor, to, out Line line));
        return line;
    }
}
