// These are the arguments and results of queries.h.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>
/// A filter limits which actors a query returns. Start from <c>new</c>, because <c>default</c> is
/// refused.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public struct Filter
{
    private readonly int _structSize;

    /// <summary>An actor must have one of these kinds. The default allows all kinds.</summary>
    public Kinds Kinds { get; set; }

    /// <summary>Actors of these teams are left out.</summary>
    public TeamSet SkipTeams { get; set; }

    /// <summary>
    /// An actor must be within this many world units of the asker. 0 means no limit.
    /// </summary>
    public double Within { get; set; }

    private byte _enemiesOnly;

    /// <summary>An actor must be an enemy of the asker.</summary>
    public bool EnemiesOnly
    {
        readonly get => _enemiesOnly != 0;
        set => _enemiesOnly = ToByte(value);
    }

    private byte _unseenToo;

    /// <summary>The query also returns actors that the asker's team does not see.</summary>
    public bool UnseenToo { readonly get => _unseenToo != 0; set => _unseenToo = ToByte(value); }

    private byte _toEdge;

    /// <summary>
    /// The distance to a large target is measured to the nearest point of its cells.
    /// </summary>
    public bool ToEdge { readonly get => _toEdge != 0; set => _toEdge = ToByte(value); }

    private byte _contacts;

    /// <summary>The contacts of the asker's team are targets too.</summary>
    public bool Contacts { readonly get => _contacts != 0; set => _contacts = ToByte(value); }

    /// <summary>Creates a filter that allows every actor that the asker's team sees.</summary>
    public unsafe Filter() => _structSize = sizeof(Filter);
}

/// <summary>This chooses whose sight a search for targets uses.</summary>
public enum Eyes
{
    /// <summary>The asker must also see the target itself.</summary>
    Own = 0,
    /// <summary>It is enough that the asker's team sees the target.</summary>
    Team = 1,
}

/// <summary>A target is one result of a search for the nearest enemies.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct Target
{
    /// <summary>This is the enemy.</summary>
    public Actor Actor { get; }

    /// <summary>This is the game's own id.</summary>
    public ulong Id { get; }

    /// <summary>The distance is in world units.</summary>
    public double Distance { get; }

    private readonly byte _contact;

    /// <summary>
    /// The team only senses the target, so do not tell its clients which actor it is.
    /// </summary>
    public bool Contact => _contact != 0;
}

/// <summary>An asker is an actor with the range and the kinds of one of its weapons.</summary>
/// <param name="Actor">This actor looks for targets.</param>
/// <param name="Range">
/// A target is at most this many world units away. Positive infinity sets no limit.
/// </param>
/// <param name="Kinds">A target must have one of these kinds. The default allows all kinds.</param>
public readonly record struct Asker(Actor Actor, double Range, Kinds Kinds = Kinds.None);
