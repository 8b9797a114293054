using System.Runtime.CompilerServices;

namespace Sightline.Tests;

/// <summary>These tests cover recordings, replays, and the failures of their streams.</summary>
internal static class RecordingTests
{
    public static void AReplayGivesTheCommandsAttachmentsAndHashOfTheGame()
    {
        using var scene = new Scene();
        using var stream = new MemoryStream();
        World world = scene.World;
        world.StartRecording(stream, "start"u8, () => new[] { (byte)world.Frame });
        world.Move(scene.Scout, new Point(11, 12));
        Actor added = world.Spawn(new ActorOptions { Id = 7 });
        world.AddSource(new SourceOptions { Follow = added, Radius = 5 });
        world.Share(from: 1, to: 2);
        GC.Collect();
        world.Step();
        world.CheckRecording();
        world.StopRecording("end"u8);

        stream.Position = 0;
        using var replay = new Replay(stream);
        Assert.SequenceEqual("start"u8, replay.Read().Attachment);
        ReplayFrame frame = replay.Read();
        Assert.Equal((ReplayEvent.Step, 2UL, world.Hash), (frame.Event, frame.Number, frame.Hash));
        Assert.SequenceEqual<byte>([2], frame.Attachment);
        Assert.SequenceEqual([scene.Scout], frame.Moved);
        Assert.SequenceEqual([new Point(11, 12)], frame.Positions);
        var commands = frame.Commands.ToArray().ToDictionary(command => command.Kind);
        Assert.Equal(7UL, commands[CommandKind.Spawn].ActorOptions.Id);
        Assert.Equal(added, commands[CommandKind.AddSource].SourceOptions.Follow);
        Assert.True(commands[CommandKind.Share] is { From: 1, Team: 2, On: true });
        replay.Step();
        Assert.Equal(world.Hash, replay.World.Hash);
        frame = replay.Read();
        Assert.Equal(ReplayEvent.End, frame.Event);
        Assert.SequenceEqual("end"u8, frame.Attachment);
    }

    public static void AStreamThatThrowsEndsTheRecordingButNotTheGame()
    {
        using var scene = new Scene();
        var stream = new MemoryStream();
        scene.World.StartRecording(stream);
        stream.Dispose();
        scene.World.Step();
        Assert.Equal(2UL, scene.World.Frame);
        AssertCause<ObjectDisposedException>(scene.World.CheckRecording);
        AssertCause<ObjectDisposedException>(() => scene.World.StopRecording());
        AssertCause<ObjectDisposedException>(() => scene.World.StartRecording(stream));
        Assert.Fails(Status.State, scene.World.CheckRecording);
    }

    public static void AnAttachCallbackThatThrowsEndsTheRecording()
    {
        using var scene = new Scene();
        scene.World.StartRecording(Stream.Null, attach: () => throw new TimeoutException());
        scene.World.Step();
        AssertCause<TimeoutException>(scene.World.CheckRecording);
    }

    public static void AStoppedRecordingLetsGoOfItsStream()
    {
        using var scene = new Scene();
        WeakReference stream = RecordOneFrame(scene.World);
        GC.Collect();
        Assert.True(!stream.IsAlive);
    }

    public static void ARefusedStopLeavesTheRecordingRunning()
    {
        using var scene = new Scene();
        using var stream = new MemoryStream();
        scene.World.StartRecording(stream);
        long start = stream.Length;
        scene.World.BeginStep();
        Assert.Fails(Status.Busy, () => scene.World.StopRecording());
        GC.Collect();
        scene.World.EndStep();
        Assert.True(stream.Length > start);
    }

    public static void AReplayThrowsWhatItsStreamThrew()
    {
        using var scene = new Scene();
        var stream = new MemoryStream();
        scene.World.StartRecording(stream);
        scene.World.Step();
        stream.Position = 0;
        using var replay = new Replay(stream);
        Assert.Equal(ReplayEvent.Start, replay.Read().Event);
        stream.Dispose();
        Assert.Throws<ObjectDisposedException>(() => replay.Read());
        Assert.Throws<ObjectDisposedException>(() => _ = new Replay(stream));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference RecordOneFrame(World world)
    {
        using var stream = new MemoryStream();
        world.StartRecording(stream);
        world.Step();
        world.StopRecording();
        return new WeakReference(stream);
    }

    private static void AssertCause<T>(Action action) =>
        Assert.Equal(typeof(T), Assert.Fails(Status.Write, action).InnerException?.GetType());
}
