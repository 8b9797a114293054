// These are the deltas of teams.h. They hold the game's own ids, so do not send them to clients.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>For each team, a cell is in one of these states.</summary>
public enum Fog
{
    /// <summary>The cell is not explored.</summary>
    Unseen = 0,
    /// <summary>The cell is explored, but not visible in this frame.</summary>
    Explored = 1,
    /// <summary>The cell is visible in this frame.</summary>
    Visible = 2,
}

/// <summary>
/// A reason says why an actor was shown or hidden, as far as the team could know.
/// </summary>
public enum Reason
{
    /// <summary>The actor came into sight.</summary>
    Entered = 0,
    /// <summary>The actor was spawned in sight.</summary>
    Spawned = 1,
    /// <summary>The actor went out of sight.</summary>
    Left = 2,
    /// <summary>The actor was removed in sight.</summary>
    Removed = 3,
}

/// <summary>
/// A cell delta holds the changes in one patch of 8 x 8 cells. Cell (X + i, Y + j) is bit 8 * j + i
/// of each mask.
/// </summary>
/// <param name="X">The patch starts in this column, which is a multiple of 8.</param>
/// <param name="Y">The patch starts in this row, which is a multiple of 8.</param>
/// <param name="Shown">These cells became visible.</param>
/// <param name="Hidden">These cells are no longer visible.</param>
/// <param name="Explored">These are the shown cells that were not explored before.</param>
public readonly record struct CellDelta(int X, int Y, ulong Shown, ulong Hidden, ulong Explored);

/// <summary>
/// An explored delta holds what commands did to the explored cells of one patch. Its members are
/// laid out as those of a <see cref="CellDelta"/>.
/// </summary>
public readonly record struct ExploredDelta(int X, int Y, ulong Explored, ulong Forgotten);

/// <summary>An actor delta names one actor that a team gained or lost.</summary>
/// <param name="Actor">The handle is stale if the actor was removed.</param>
/// <param name="Id">This is the game's own id.</param>
/// <param name="Reason">The actor was gained or lost for this reason.</param>
public readonly record struct ActorDelta(Actor Actor, ulong Id, Reason Reason);

/// <summary>
/// A ghost records where and when a team last saw an actor, and what that actor was like. Its
/// handle may be stale, since a ghost can outlast its actor.
/// </summary>
public readonly record struct Ghost(
    Actor Actor, ulong Id, ulong Frame, Point Position, Cell Cell, ushort Team, ushort Width,
    ushort Height, Kinds Kinds, uint Type);

/// <summary>
/// These are a team's net changes in the last step or refresh. The spans point into the world, and
/// are valid until it next steps, ends a step, refreshes or is disposed.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public readonly unsafe ref struct Deltas
{
    private readonly CellDelta* _cells;
    private readonly nuint _cellCount;
    private readonly ActorDelta* _shown, _hidden;
    private readonly nuint _shownCount, _hiddenCount;
    private readonly ActorDelta* _contactsGained, _contactsLost;
    private readonly nuint _contactsGainedCount, _contactsLostCount;
    private readonly Ghost* _ghostsAdded, _ghostsDropped;
    private readonly nuint _ghostsAddedCount, _ghostsDroppedCount;
    private readonly byte _exploredForgotten, _exploredAll;
    private readonly ExploredDelta* _explored;
    private readonly nuint _exploredCount;

    /// <summary>These patches changed. They are ordered row by row.</summary>
    public ReadOnlySpan<CellDelta> Cells => SpanOf(_cells, _cellCount);

    /// <summary>These actors became visible. They are in order of spawning.</summary>
    public ReadOnlySpan<ActorDelta> Shown => SpanOf(_shown, _shownCount);

    /// <summary>
    /// These actors are no longer visible. Handle them before <see cref="Shown"/>.
    /// </summary>
    public ReadOnlySpan<ActorDelta> Hidden => SpanOf(_hidden, _hiddenCount);

    /// <summary>These actors became contacts, which the team senses but does not see.</summary>
    public ReadOnlySpan<ActorDelta> ContactsGained => SpanOf(_contactsGained, _contactsGainedCount);

    /// <summary>These actors are no longer contacts.</summary>
    public ReadOnlySpan<ActorDelta> ContactsLost => SpanOf(_contactsLost, _contactsLostCount);

    /// <summary>The team gained these ghosts.</summary>
    public ReadOnlySpan<Ghost> GhostsAdded => SpanOf(_ghostsAdded, _ghostsAddedCount);

    /// <summary>The team lost these ghosts.</summary>
    public ReadOnlySpan<Ghost> GhostsDropped => SpanOf(_ghostsDropped, _ghostsDroppedCount);

    /// <summary>The team forgot every explored cell that is not visible.</summary>
    public bool ExploredForgotten => _exploredForgotten != 0;

    /// <summary>Every cell became explored.</summary>
    public bool ExploredAll => _exploredAll != 0;

    /// <summary>
    /// Commands made these further changes to the explored cells. Apply them last.
    /// </summary>
    public ReadOnlySpan<ExploredDelta> Explored => SpanOf(_explored, _exploredCount);
}
