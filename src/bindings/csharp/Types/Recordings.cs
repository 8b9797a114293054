// These types of recording.h describe the frames that a replay reads.
using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>
/// Each kind of command stands for one call, and uses the members of <see cref="Command"/> that its
/// description names.
/// </summary>
public enum CommandKind
{
    /// <summary>The command spawns Actor with ActorOptions.</summary>
    Spawn = 0,
    /// <summary>The command sets the Fields of Actor from ActorOptions.</summary>
    Set = 1,
    /// <summary>The command removes Actor.</summary>
    Remove = 2,
    /// <summary>The command reveals Actor to Team for Value frames.</summary>
    Reveal = 3,
    /// <summary>The command gives Actor the override Value for Team.</summary>
    Override = 4,
    /// <summary>The command adds Source with SourceOptions.</summary>
    AddSource = 5,
    /// <summary>The command sets the Fields of Source from SourceOptions.</summary>
    SetSource = 6,
    /// <summary>The command removes Source.</summary>
    RemoveSource = 7,
    /// <summary>The command makes Rect a wall whose top is Value.</summary>
    Wall = 8,
    /// <summary>The command removes the walls from Rect.</summary>
    Clear = 9,
    /// <summary>The command gives Rect the height Value.</summary>
    Height = 10,
    /// <summary>The command puts Rect in the region of brush Value.</summary>
    Brush = 11,
    /// <summary>The command sets whether From shares with Team to On.</summary>
    Share = 12,
    /// <summary>The command sets whether Team is a spectator to On.</summary>
    RevealAll = 13,
    /// <summary>The command explores every cell for Team.</summary>
    ExploreAll = 14,
    /// <summary>The command makes Team forget its explored cells.</summary>
    Forget = 15,
    /// <summary>The command sets whether Team has explored the Cells of Rect to On.</summary>
    Explore = 16,
    /// <summary>The command drops the ghosts of Team in Rect.</summary>
    DropGhosts = 17,
    /// <summary>The command gives the map of From to Team.</summary>
    GiveMap = 18,
    /// <summary>The command enables the matrix with PairOptions.</summary>
    EnablePairs = 19,
    /// <summary>The command sets the response and the budget from PairOptions.</summary>
    SetPace = 20,
}

/// <summary>
/// This is one recorded command. <see cref="CommandKind"/> says which members it uses.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public readonly struct Command
{
    /// <summary>The command stands for this call.</summary>
    public CommandKind Kind { get; }

    /// <summary>The command changes these options.</summary>
    public Fields Fields { get; }

    /// <summary>The command concerns this actor.</summary>
    public Actor Actor { get; }

    /// <summary>The command concerns this source.</summary>
    public Source Source { get; }

    /// <summary>This team shares its sight, or gives its map.</summary>
    public int From { get; }

    /// <summary>The command concerns this team.</summary>
    public int Team { get; }

    /// <summary>This is the command's number, such as a height or a count of frames.</summary>
    public uint Value { get; }

    private readonly byte _on;

    /// <summary>The command starts something, rather than stopping it.</summary>
    public bool On => _on != 0;

    /// <summary>The command concerns these cells.</summary>
    public Rect Rect { get; }

    /// <summary>
    /// With 0, the whole rectangle is explored. Otherwise cell (X0 + i, Y0 + j) is explored if bit
    /// 8 * j + i is set.
    /// </summary>
    public ulong Cells { get; }

    private readonly OptionsUnion _options;

    /// <summary>
    /// These are the options of a spawn or a set. Other kinds have the zero value.
    /// </summary>
    public ActorOptions ActorOptions =>
        Kind is CommandKind.Spawn or CommandKind.Set ? _options.ActorOptions : default;

    /// <summary>
    /// These are the options of a source that is added or set. Other kinds have the zero value.
    /// </summary>
    public SourceOptions SourceOptions =>
        Kind is CommandKind.AddSource or CommandKind.SetSource ? _options.SourceOptions : default;

    /// <summary>
    /// These are the options of a command for the matrix. Other kinds have the zero value.
    /// </summary>
    public PairOptions PairOptions =>
        Kind is CommandKind.EnablePairs or CommandKind.SetPace ? _options.PairOptions : default;

    [StructLayout(LayoutKind.Explicit)]
    private readonly struct OptionsUnion
    {
        [FieldOffset(0)]
        public readonly ActorOptions ActorOptions;
        [FieldOffset(0)]
        public readonly SourceOptions SourceOptions;
        [FieldOffset(0)]
        public readonly PairOptions PairOptions;
    }
}

/// <summary>An event says what a replay has read.</summary>
public enum ReplayEvent
{
    /// <summary>This is the state with which the recording starts.</summary>
    Start = 0,
    /// <summary>The recorded world stepped.</summary>
    Step = 1,
    /// <summary>The recorded world was refreshed.</summary>
    Refresh = 2,
    /// <summary>The recording was stopped, and has no more frames.</summary>
    End = 3,
    /// <summary>The bytes end early, and hold no more whole frames.</summary>
    CutOff = 4,
}

/// <summary>
/// A recorded frame has the net effect of the game's commands. The spans point into the replay, and
/// are valid until it reads again or is disposed.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public readonly unsafe ref struct ReplayFrame
{
    /// <summary>This says what the replay has read.</summary>
    public ReplayEvent Event { get; }

    private readonly byte _pairsLeftOut;

    /// <summary>A callback decided the game's pairs, so the replay has no matrix.</summary>
    public bool PairsLeftOut => _pairsLeftOut != 0;

    /// <summary>The recorded world had this frame number.</summary>
    public ulong Number { get; }

    /// <summary>The recorded world had this state hash.</summary>
    public ulong Hash { get; }

    private readonly Actor* _moved;
    private readonly Point* _positions;
    private readonly nuint _moveCount;
    private readonly Command* _commands;
    private readonly nuint _commandCount;
    private readonly byte* _attachment;
    private readonly nuint _attachmentSize;

    /// <summary>These actors move, before the commands apply.</summary>
    public ReadOnlySpan<Actor> Moved => SpanOf(_moved, _moveCount);

    /// <summary>This has the new position of each actor of <see cref="Moved"/>.</summary>
    public ReadOnlySpan<Point> Positions => SpanOf(_positions, _moveCount);

    /// <summary>These are the commands other than moves.</summary>
    public ReadOnlySpan<Command> Commands => SpanOf(_commands, _commandCount);

    /// <summary>These are the game's own bytes for the frame.</summary>
    public ReadOnlySpan<byte> Attachment => SpanOf(_attachment, _attachmentSize);
}
