// These types of view.h tell a client what its team knows.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>A view knows only an actor's wire id and type.</summary>
/// <param name="Id">The game sends the actor's other state under this wire id.</param>
/// <param name="Reason">The actor was shown or hidden for this reason.</param>
/// <param name="Type">This is the type of the actor's options.</param>
public readonly record struct ViewActor(ulong Id, Reason Reason, uint Type);

/// <summary>
/// A ghost records where and when the team last saw an actor, under the wire id that the actor had.
/// </summary>
public readonly record struct ViewGhost(
    ulong Id, ulong Frame, Point Position, Cell Cell, ushort Team, ushort Width, ushort Height,
    uint Type);

/// <summary>A tracked contact keeps its wire id while it lasts.</summary>
public readonly record struct ViewContact(ulong Id, Cell Cell);

/// <summary>Actors, ghosts and tracked contacts are ordered by id.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly unsafe ref struct ViewLists
{
    private readonly ViewActor* _actors;
    private readonly ViewGhost* _ghosts;
    private readonly Cell* _contacts;
    private readonly nuint _actorCount, _ghostCount, _contactCount;
    private readonly ViewContact* _tracked;
    private readonly nuint _trackedCount;

    /// <summary>These are visible actors.</summary>
    public ReadOnlySpan<ViewActor> Actors => SpanOf(_actors, _actorCount);

    /// <summary>These are ghosts.</summary>
    public ReadOnlySpan<ViewGhost> Ghosts => SpanOf(_ghosts, _ghostCount);

    /// <summary>This has the cell of each anonymous contact, row by row.</summary>
    public ReadOnlySpan<Cell> Contacts => SpanOf(_contacts, _contactCount);

    /// <summary>
    /// A server with tracked contacts fills this list in place of <see cref="Contacts"/>.
    /// </summary>
    public ReadOnlySpan<ViewContact> Tracked => SpanOf(_tracked, _trackedCount);
}

/// <summary>
/// This is what the team knows, and what the last packet changed. The spans point into the view,
/// and are valid until it applies the next packet or is disposed.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public readonly unsafe ref struct ViewState
{
    /// <summary>The last packet was of this frame.</summary>
    public ulong Frame { get; }

    /// <summary>This counts the team's packets.</summary>
    public ulong Revision { get; }

    internal readonly byte* Visible, Explored;
    internal readonly nuint Stride;

    /// <summary>These lists hold all that the team knows of actors.</summary>
    public ViewLists Known { get; }

    /// <summary>The last packet added these.</summary>
    public ViewLists Gained { get; }

    /// <summary>The last packet took these away. Handle them before <see cref="Gained"/>.</summary>
    public ViewLists Lost { get; }

    private readonly Rect* _patches;
    private readonly nuint _patchCount;

    /// <summary>These rectangles hold every cell that changed, and do not overlap.</summary>
    public ReadOnlySpan<Rect> Patches => SpanOf(_patches, _patchCount);

    /// <summary>
    /// This rectangle contains all patches, or is (0, 0, -1, -1) if there are none.
    /// </summary>
    public Rect Changed { get; }
}
