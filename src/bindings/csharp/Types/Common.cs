// These are the statuses, limits and small value types of common.h.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>
/// A status says why a call failed. <see cref="SightlineException.Status"/> holds it.
/// </summary>
public enum Status
{
    /// <summary>The call succeeded.</summary>
    Ok = 0,
    /// <summary>An argument is not finite or is out of range.</summary>
    Argument = 1,
    /// <summary>A handle is null, stale or from another world.</summary>
    Handle = 2,
    /// <summary>The actor is not in a frame yet. Step first.</summary>
    Pending = 3,
    /// <summary>One of the <see cref="Limits"/> would be exceeded.</summary>
    Limit = 4,
    /// <summary>The system has no more memory.</summary>
    Memory = 5,
    /// <summary>The world would exceed its memory budget.</summary>
    Budget = 6,
    /// <summary>A thread could not be started.</summary>
    Thread = 7,
    /// <summary>A step is running.</summary>
    Busy = 8,
    /// <summary>Something that the call needs is not begun or enabled.</summary>
    State = 9,
    /// <summary>The caller's buffer is too small.</summary>
    Buffer = 10,
    /// <summary>This processor lacks the instruction set.</summary>
    Unsupported = 11,
    /// <summary>Bytes are truncated or corrupt, or a self-check failed.</summary>
    Damaged = 12,
    /// <summary>A save, packet or recording has a newer format.</summary>
    Version = 13,
    /// <summary>A packet is missing, repeated or out of order.</summary>
    Sequence = 14,
    /// <summary>A recording could not be written.</summary>
    Write = 15,
    /// <summary>A replayed frame does not have the recorded hash.</summary>
    Diverged = 16,
}

/// <summary>These are the library's limits.</summary>
public static class Limits
{
    /// <summary>A grid has at most this many cells a side.</summary>
    public const int MaxSide = 16384;

    /// <summary>A world has at most this many teams.</summary>
    public const int MaxTeams = 256;

    /// <summary>A world has at most this many actors.</summary>
    public const int MaxActors = 4194304;

    /// <summary>A world has at most this many sources.</summary>
    public const int MaxSources = 4194304;

    /// <summary>This bounds every sense's radius, in cells.</summary>
    public const int MaxRadius = 1024;

    /// <summary>An actor covers at most this many cells a side.</summary>
    public const int MaxActorSide = 64;

    /// <summary>This bounds the actors of a matrix with <see cref="PairRange.All"/>.</summary>
    public const int MaxDenseActors = 32768;

    /// <summary>A pool has at most this many threads.</summary>
    public const int MaxThreads = 256;

    /// <summary>A world has at most this many lanes.</summary>
    public const int MaxLanes = 256;

    /// <summary>A world has this many senses.</summary>
    public const int MaxSenses = 8;

    /// <summary>This bounds <see cref="Sense.Coarseness"/>.</summary>
    public const int MaxCoarseness = 6;

    /// <summary>A pair's record has at most this many bytes.</summary>
    public const int MaxPairRecord = 256;
}

/// <summary>These values can stand in place of a team's number.</summary>
public static class Team
{
    /// <summary>An actor with this team lifts nobody's fog, but it can be seen.</summary>
    public const int None = 0xFFFF;

    /// <summary>A source with this team serves the team of the actor that it follows.</summary>
    public const int OfActor = 0xFFFE;
}

/// <summary>
/// This handle names an actor in its own world, and in worlds loaded from that world's saves. It
/// becomes stale when the actor is removed.
/// </summary>
/// <param name="Bits">The bits are 0 in the null handle, which is the default.</param>
public readonly record struct Actor(ulong Bits);

/// <summary>A point is a position in world units, the game's own unit of length.</summary>
public readonly record struct Point(double X, double Y);

/// <summary>A cell is a column and a row of the grid.</summary>
public readonly record struct Cell(int X, int Y);

/// <summary>A rectangle is in cells, and includes both corners.</summary>
public readonly record struct Rect(int X0, int Y0, int X1, int Y1);

/// <summary>This is an immutable set of teams. The default is the empty set.</summary>
[StructLayout(LayoutKind.Sequential)]
public unsafe struct TeamSet
{
    private fixed ulong _words[Limits.MaxTeams / 64];

    /// <summary>Tells whether the set has the team. It never has <see cref="Team.None"/>.</summary>
    public readonly bool Contains(int team) =>
        (uint)team < Limits.MaxTeams && (_words[team / 64] >> (team % 64) & 1) != 0;

    /// <summary>Returns a set that has this team too.</summary>
    public readonly TeamSet With(int team)
    {
        if ((uint)team >= Limits.MaxTeams)
        {
            throw new ArgumentOutOfRangeException(nameof(team), team, "There is no such team.");
        }
        TeamSet set = this;
        set._words[team / 64] |= 1UL << (team % 64);
        return set;
    }
}
