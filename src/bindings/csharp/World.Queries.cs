// These members answer the questions of game AI, as queries.h does. None needs the matrix.
using static Sightline.Interop.Native;

namespace Sightline;

public sealed partial class World
{
    /// <summary>
    /// [query] Lists the other actors that this actor sees, and returns their count.
    /// </summary>
    public int ListSeenActors(Actor actor, Span<Actor> actors, Filter? filter = null)
    {
        Check(sightline_actor_sees(
            Handle, actor, filter ?? new(), ref First(actors), Length(actors), out nuint count));
        return ToInt(count);
    }

    /// <summary>
    /// [query] Lists what each asker sees, on the world's pool. Asker i sees counts[i] actors, and
    /// at most <paramref name="capacity"/> of them are written from actors[i * capacity] on.
    /// </summary>
    public void ListSeenActors(
        ReadOnlySpan<Actor> askers, Span<Actor> actors, int capacity, Span<nuint> counts,
        Filter? filter = null)
    {
        RequireResultRoom(askers.Length, capacity, actors.Length, nameof(actors), counts);
        Check(sightline_actors_see(
            Handle, First(askers), Length(askers), filter ?? new(), ref First(actors),
            ToSize(capacity, nameof(capacity)), ref First(counts)));
    }

    /// <summary>
    /// [query] Lists the other actors that see this actor, and returns their count.
    /// </summary>
    public int ListViewers(Actor actor, Span<Actor> actors, Filter? filter = null)
    {
        Check(sightline_actor_seen_by(
            Handle, actor, filter ?? new(), ref First(actors), Length(actors), out nuint count));
        return ToInt(count);
    }

    /// <summary>
    /// [query] Lists who sees each asker, on the world's pool. Asker i has counts[i] viewers, and
    /// at most <paramref name="capacity"/> of them are written from actors[i * capacity] on.
    /// </summary>
    public void ListViewers(
        ReadOnlySpan<Actor> askers, Span<Actor> actors, int capacity, Span<nuint> counts,
        Filter? filter = null)
    {
        RequireResultRoom(askers.Length, capacity, actors.Length, nameof(actors), counts);
        Check(sightline_actors_seen_by(
            Handle, First(askers), Length(askers), filter ?? new(), ref First(actors),
            ToSize(capacity, nameof(capacity)), ref First(counts)));
    }

    /// <summary>
    /// [query] Lists the actors that the team sees within a disc in world units, and returns their
    /// count.
    /// </summary>
    public int ListActorsInDisc(
        int team, Point centre, double radius, Span<Actor> actors, Filter? filter = null)
    {
        Check(sightline_team_actors_in_disc(
            Handle, team, centre, radius, filter ?? new(), ref First(actors), Length(actors),
            out nuint count));
        return ToInt(count);
    }

    /// <summary>
    /// [query] Lists the actors that the team sees in the rectangle, and returns their count.
    /// </summary>
    public int ListActorsInRect(int team, Rect rect, Span<Actor> actors, Filter? filter = null)
    {
        Check(sightline_team_actors_in_rect(
            Handle, team, rect, filter ?? new(), ref First(actors), Length(actors),
            out nuint count));
        return ToInt(count);
    }

    /// <summary>
    /// [query] Writes as many of the nearest enemies as the span holds, nearest first, and returns
    /// the number written.
    /// </summary>
    public int FindNearestEnemies(
        Actor actor, Eyes eyes, Span<Target> targets, Filter? filter = null)
    {
        Check(sightline_actor_nearest_enemies(
            Handle, actor, eyes, filter ?? new(), ref First(targets), Length(targets),
            out nuint count));
        return ToInt(count);
    }

    /// <summary>
    /// [query] Finds the nearest <paramref name="k"/> enemies of each asker, on the world's pool.
    /// Asker i gets counts[i] targets, from targets[i * k] on.
    /// </summary>
    public void FindNearestEnemies(
        ReadOnlySpan<Actor> askers, Eyes eyes, Span<Target> targets, int k, Span<nuint> counts,
        Filter? filter = null)
    {
        RequireResultRoom(askers.Length, k, targets.Length, nameof(targets), counts);
        Check(sightline_actors_nearest_enemies(
            Handle, First(askers), Length(askers), eyes, filter ?? new(), ref First(targets),
            ToSize(k, nameof(k)), ref First(counts)));
    }

    /// <summary>
    /// [query] Finds the nearest <paramref name="k"/> enemies within each asker's own range and
    /// kinds. Asker i gets counts[i] targets, from targets[i * k] on. Askers near each other share
    /// their search, so pass all of them in one call.
    /// </summary>
    public void FindTargets(
        ReadOnlySpan<Asker> askers, Eyes eyes, Span<Target> targets, int k, Span<nuint> counts,
        Filter? filter = null)
    {
        RequireResultRoom(askers.Length, k, targets.Length, nameof(targets), counts);
        Check(sightline_actors_find_targets(
            Handle, First(askers), Length(askers), eyes, filter ?? new(), ref First(targets),
            ToSize(k, nameof(k)), ref First(counts)));
    }

    private static void RequireResultRoom(
        int askerCount, int resultsEach, int resultsLength, string resultsName, Span<nuint> counts)
    {
        RequireRoom(resultsLength, (long)askerCount * resultsEach, resultsName);
        RequireRoom(counts.Length, askerCount, nameof(counts));
    }
}
