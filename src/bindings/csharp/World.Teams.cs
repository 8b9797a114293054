// These members read and change what whole teams see, as teams.h and explain.h do.
using static Sightline.Interop.Native;

namespace Sightline;

public sealed unsafe partial class World
{
    /// <summary>[frame] Returns the team's changes in the last step or refresh.</summary>
    public Deltas GetDeltas(int team)
    {
        Check(sightline_team_deltas(Handle, team, out Deltas deltas));
        return deltas;
    }

    /// <summary>[frame] Returns the state of one cell for the team.</summary>
    public Fog GetFog(int team, Cell cell)
    {
        Check(sightline_team_fog(Handle, team, cell, out Fog fog));
        return fog;
    }

    /// <summary>
    /// [frame] Copies the bitmap of the team's visible cells. A row takes (width + 7) / 8 bytes, in
    /// which cell x is bit x % 8 of byte x / 8.
    /// </summary>
    public void CopyVisibleCells(int team, Span<byte> bits) =>
        Check(sightline_team_visible_cells(Handle, team, ref First(bits), Length(bits)));

    /// <summary>
    /// [frame] Copies the bitmap of the team's explored cells, as <see cref="CopyVisibleCells"/>
    /// does.
    /// </summary>
    public void CopyExploredCells(int team, Span<byte> bits) =>
        Check(sightline_team_explored_cells(Handle, team, ref First(bits), Length(bits)));

    /// <summary>[frame] Tells whether the actor is visible to the team.</summary>
    public bool TeamSees(int team, Actor actor)
    {
        Check(sightline_team_sees_actor(Handle, team, actor, out byte visible));
        return visible != 0;
    }

    /// <summary>
    /// [frame] Returns the teams that see the actor, and those for which it is a contact.
    /// </summary>
    public (TeamSet Visible, TeamSet Contact) GetKnownTo(Actor actor)
    {
        Check(sightline_actor_known_to(Handle, actor, out TeamSet visible, out TeamSet contact));
        return (visible, contact);
    }

    /// <summary>
    /// [frame] Lists the actors that the team sees, including its own, and returns their count.
    /// </summary>
    public int ListVisibleActors(int team, Span<Actor> actors)
    {
        Check(sightline_team_actors(
            Handle, team, ref First(actors), Length(actors), out nuint count));
        return ToInt(count);
    }

    /// <summary>[frame] Lists the team's contacts, and returns their count.</summary>
    public int ListContacts(int team, Span<Actor> actors)
    {
        Check(sightline_team_contacts(
            Handle, team, ref First(actors), Length(actors), out nuint count));
        return ToInt(count);
    }

    /// <summary>
    /// [frame] Returns all of the team's ghosts. The span is valid as long as those of
    /// <see cref="Deltas"/>.
    /// </summary>
    public ReadOnlySpan<Ghost> GetGhosts(int team)
    {
        Check(sightline_team_ghosts(Handle, team, out Ghost* ghosts, out nuint count));
        return SpanOf(ghosts, count);
    }

    /// <summary>
    /// [frame] Returns the other teams with which the team shares, and whether it is a spectator.
    /// </summary>
    public (TeamSet SharesWith, bool Spectator) GetSharing(int team)
    {
        Check(sightline_team_sharing(Handle, team, out TeamSet sharesWith, out byte spectator));
        return (sharesWith, spectator != 0);
    }

    /// <summary>
    /// [command] Starts or stops giving one team all that another senses. Sharing works one way,
    /// and is not transitive.
    /// </summary>
    public void Share(int from, int to, bool on = true) =>
        Check(sightline_team_share(Handle, from, to, ToByte(on)));

    /// <summary>
    /// [command] Starts or stops sharing in both directions between every two of the teams.
    /// </summary>
    public void Ally(ReadOnlySpan<int> teams, bool on = true) =>
        Check(sightline_teams_ally(Handle, First(teams), Length(teams), ToByte(on)));

    /// <summary>
    /// [command] Makes the team a spectator, which sees every cell, or stops that.
    /// </summary>
    public void RevealAll(int team, bool on = true) =>
        Check(sightline_team_reveal_all(Handle, team, ToByte(on)));

    /// <summary>[command] Makes every cell explored for the team.</summary>
    public void ExploreAll(int team) => Check(sightline_team_explore_all(Handle, team));

    /// <summary>[command] Makes the team forget every explored cell that is not visible.</summary>
    public void Forget(int team) => Check(sightline_team_forget(Handle, team));

    /// <summary>
    /// [command] Makes the rectangle explored or, if <paramref name="on"/> is false, unexplored
    /// where it is not visible.
    /// </summary>
    public void Explore(int team, Rect rect, bool on = true) =>
        Check(sightline_team_explore(Handle, team, rect, null, 0, ToByte(on)));

    /// <summary>
    /// [command] Does the same for the cells that have a 1 in a bitmap of the rectangle. A row
    /// takes (width + 7) / 8 bytes, in which column i is bit i % 8 of byte i / 8.
    /// </summary>
    public void Explore(int team, Rect rect, ReadOnlySpan<byte> bits, bool on = true)
    {
        // An empty span has a null pointer, which the library would take for the whole rectangle.
        RequireRoom(bits.Length, 1, nameof(bits));
        fixed (byte* bitmap = bits)
        {
            Check(sightline_team_explore(Handle, team, rect, bitmap, Length(bits), ToByte(on)));
        }
    }

    /// <summary>[command] Drops the team's ghosts that have a cell in the rectangle.</summary>
    public void DropGhosts(int team, Rect rect) =>
        Check(sightline_team_drop_ghosts(Handle, team, rect));

    /// <summary>
    /// [command] Gives one team, once, the explored cells and the ghosts of another.
    /// </summary>
    public void GiveMap(int from, int to) => Check(sightline_team_give_map(Handle, from, to));

    /// <summary>[query] Explains what the team knows of the actor.</summary>
    public Explanation Explain(int team, Actor actor)
    {
        Check(sightline_team_explain(Handle, team, actor, out Explanation explanation));
        return explanation;
    }

    /// <summary>
    /// [query] Lists the lines to the actor from all of the team's viewers with one sense, and
    /// returns their count. The call tests every actor and source of the world.
    /// </summary>
    public int ListViewerLines(int team, Actor actor, int sense, Span<ViewerLine> lines)
    {
        Check(sightline_team_lines(
            Handle, team, actor, sense, ref First(lines), Length(lines), out nuint count));
        return ToInt(count);
    }
}
