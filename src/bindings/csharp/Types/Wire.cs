// These types of wire.h tell the server which ids a team's clients know.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>
/// An entry names one actor, ghost or tracked contact by its handle and both ids.
/// </summary>
/// <param name="Actor">The handle is stale if the actor was removed.</param>
/// <param name="GameId">This is the game's own id. Keep it from clients.</param>
/// <param name="WireId">The clients know the actor by this id.</param>
/// <param name="Type">This is the type that the clients are told, which is 0 for a contact.</param>
/// <param name="Reason">The actor was gained or lost for this reason.</param>
public readonly record struct WireEntry(
    Actor Actor, ulong GameId, ulong WireId, uint Type, Reason Reason);

/// <summary>Each of these lists is ordered by wire id.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly unsafe ref struct WireLists
{
    private readonly WireEntry* _actors, _ghosts, _tracked;
    private readonly nuint _actorCount, _ghostCount, _trackedCount;

    /// <summary>These are visible actors.</summary>
    public ReadOnlySpan<WireEntry> Actors => SpanOf(_actors, _actorCount);

    /// <summary>These are ghosts.</summary>
    public ReadOnlySpan<WireEntry> Ghosts => SpanOf(_ghosts, _ghostCount);

    /// <summary>
    /// These are the contacts of a world with <see cref="WorldOptions.TrackedContacts"/>.
    /// </summary>
    public ReadOnlySpan<WireEntry> Tracked => SpanOf(_tracked, _trackedCount);
}

/// <summary>
/// This is what a team's clients know, and what this frame's packet changes. The spans are valid as
/// long as those of <see cref="Deltas"/>.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public readonly ref struct WireState
{
    /// <summary>A view that has applied this frame's packet knows these ids.</summary>
    public WireLists Known { get; }

    /// <summary>The team has gained these since its last packet before this frame.</summary>
    public WireLists Gained { get; }

    /// <summary>The team has lost these since its last packet before this frame.</summary>
    public WireLists Lost { get; }
}
