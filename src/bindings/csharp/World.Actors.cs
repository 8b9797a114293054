// These members spawn, move, change, remove and list actors, as actors.h does.
using static Sightline.Interop.Native;

namespace Sightline;

public sealed partial class World
{
    /// <summary>
    /// [command] Adds an actor. Commands accept its handle at once, and other calls after the next
    /// step.
    /// </summary>
    public Actor Spawn(in ActorOptions options)
    {
        Check(sightline_actor_spawn(Handle, options, out Actor actor));
        return actor;
    }

    /// <summary>
    /// [command] Adds all of the actors or none, and writes their handles to
    /// <paramref name="actors"/>.
    /// </summary>
    public void Spawn(ReadOnlySpan<ActorOptions> options, Span<Actor> actors)
    {
        RequireRoom(actors.Length, options.Length, nameof(actors));
        Check(sightline_actors_spawn(Handle, First(options), Length(options), ref First(actors)));
    }

    /// <summary>[command] Moves the actor to a position in world units.</summary>
    public void Move(Actor actor, Point position) =>
        Check(sightline_actor_move(Handle, actor, position));

    /// <summary>
    /// [command] Moves each actor to its position. Pass all of a frame's moves in one call.
    /// </summary>
    public void Move(ReadOnlySpan<Actor> actors, ReadOnlySpan<Point> positions)
    {
        RequireLength(positions.Length, actors.Length, nameof(positions));
        Check(sightline_actors_move(Handle, First(actors), First(positions), Length(actors)));
    }

    /// <summary>[command] Moves each actor to its cell.</summary>
    public void Move(ReadOnlySpan<Actor> actors, ReadOnlySpan<Cell> cells)
    {
        RequireLength(cells.Length, actors.Length, nameof(cells));
        Check(sightline_actors_move_to_cells(Handle, First(actors), First(cells), Length(actors)));
    }

    /// <summary>
    /// Queues moves in a lane. One thread at a time may use each lane, also while a step runs, but
    /// not while another thread spawns or removes an actor or a source.
    /// </summary>
    public void MoveInLane(int lane, ReadOnlySpan<Actor> actors, ReadOnlySpan<Point> positions)
    {
        RequireLength(positions.Length, actors.Length, nameof(positions));
        Check(sightline_lane_move(Handle, lane, First(actors), First(positions), Length(actors)));
    }

    /// <summary>
    /// Queues moves to cells in a lane, under the same rules as moves to positions.
    /// </summary>
    public void MoveInLane(int lane, ReadOnlySpan<Actor> actors, ReadOnlySpan<Cell> cells)
    {
        RequireLength(cells.Length, actors.Length, nameof(cells));
        Check(sightline_lane_move_to_cells(
            Handle, lane, First(actors), First(cells), Length(actors)));
    }

    /// <summary>
    /// [command] Changes the options that <paramref name="fields"/> names, and ignores the others.
    /// </summary>
    public void Set(Actor actor, in ActorOptions options, Fields fields) =>
        Check(sightline_actor_set(Handle, actor, options, fields));

    /// <summary>[command] Changes the same fields of each actor, from its own options.</summary>
    public void Set(ReadOnlySpan<Actor> actors, ReadOnlySpan<ActorOptions> options, Fields fields)
    {
        RequireLength(options.Length, actors.Length, nameof(options));
        Check(sightline_actors_set(Handle, First(actors), First(options), Length(actors), fields));
    }

    /// <summary>[command] Removes the actor.</summary>
    public void Remove(Actor actor) => Check(sightline_actor_remove(Handle, actor));

    /// <summary>[command] Removes all of the actors or none.</summary>
    public void Remove(ReadOnlySpan<Actor> actors) =>
        Check(sightline_actors_remove(Handle, First(actors), Length(actors)));

    /// <summary>
    /// [command] Makes the actor visible to a team, wherever it is, for the next
    /// <paramref name="frames"/> steps.
    /// </summary>
    public void Reveal(Actor actor, int team, uint frames) =>
        Check(sightline_actor_reveal(Handle, actor, team, frames));

    /// <summary>
    /// [command] Decides what one team knows of the actor, until the next override.
    /// </summary>
    public void SetOverride(Actor actor, int team, ActorOverride value) =>
        Check(sightline_actor_override(Handle, actor, team, value));

    /// <summary>[frame] Returns the actor's options, both in world units and in cells.</summary>
    public ActorOptions GetActor(Actor actor)
    {
        var options = new ActorOptions();
        Check(sightline_actor_get(Handle, actor, ref options));
        return options;
    }

    /// <summary>[query] Gets the cells that the actor sees.</summary>
    /// <param name="actor">This is the viewer.</param>
    /// <param name="window">
    /// This becomes a rectangle around those cells, or (0, 0, -1, -1) if there are none.
    /// </param>
    /// <param name="cells">
    /// This receives one byte for each cell of the window, row by row: 1 if it is seen.
    /// </param>
    /// <returns>If the span is too small, the result is false and only the window is set.</returns>
    public bool TryGetFootprint(Actor actor, out Rect window, Span<byte> cells) => Succeeded(
        sightline_actor_footprint(Handle, actor, out window, ref First(cells), Length(cells)),
        Status.Buffer);

    /// <summary>[query] Lists every living actor, and returns their count.</summary>
    public int ListActors(Span<Actor> actors)
    {
        Check(sightline_world_actors(Handle, ref First(actors), Length(actors), out nuint count));
        return ToInt(count);
    }

    /// <summary>
    /// [query] Lists the actors whose position is in the cell, and returns their count.
    /// </summary>
    public int ListActorsInCell(Cell cell, Span<Actor> actors)
    {
        Check(sightline_cell_actors(
            Handle, cell, ref First(actors), Length(actors), out nuint count));
        return ToInt(count);
    }

    /// <summary>[query] Lists the actors that see the cell, and returns their count.</summary>
    public int ListViewersOfCell(Cell cell, Span<Actor> actors)
    {
        Check(sightline_cell_viewers(
            Handle, cell, ref First(actors), Length(actors), out nuint count));
        return ToInt(count);
    }
}
