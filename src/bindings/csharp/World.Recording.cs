// These members write the recordings that a Replay reads, as recording.h does.
using static Sightline.Interop.Native;

namespace Sightline;

public sealed unsafe partial class World
{
    /// <summary>
    /// [owner] Writes the last frame, and records every step and refresh from now on. Recording
    /// never fails a step. If the stream or <paramref name="attach"/> throws, nothing more is
    /// written, and <see cref="CheckRecording"/> and <see cref="StopRecording"/> say so.
    /// </summary>
    /// <param name="stream">
    /// The caller owns the stream, and keeps it open until the recording is stopped.
    /// </param>
    /// <param name="attachment">These bytes of the game's own go with the first state.</param>
    /// <param name="attach">
    /// This callback returns bytes of the game's own for the frame that was just made. It may make
    /// only [frame] calls on the world.
    /// </param>
    /// <param name="memoryBudget">The recorder takes at most this many bytes.</param>
    public void StartRecording(
        Stream stream, ReadOnlySpan<byte> attachment = default,
        Func<ReadOnlyMemory<byte>>? attach = null, ulong memoryBudget = 1 << 30)
    {
        WorldHandle world = Handle;
        var recorder = new Recorder(
            stream ?? throw new ArgumentNullException(nameof(stream)), attach);
        fixed (byte* bytes = attachment)
        {
            var options = new RecordingOptions
            {
                StructSize = sizeof(RecordingOptions),
                Write = Recorder.Write,
                Attach = recorder.Attach,
                Context = recorder.Context,
                Attachment = bytes,
                AttachmentSize = Length(attachment),
                MemoryBudget = memoryBudget,
            };
            Status status = sightline_recording_start(world, options);
            if (status != Status.Ok)
            {
                recorder.Dispose();
                throw Failure(status, recorder.Failure);
            }
        }
        world.Recorder = recorder;
    }

    /// <summary>
    /// [frame] Throws unless the world is recording. With <see cref="Status.Write"/>, the inner
    /// exception is the one that ended the recording.
    /// </summary>
    public void CheckRecording() => CheckRecorder(sightline_recording_status(Handle));

    /// <summary>
    /// [owner] Writes the end of the recording, with any bytes of the game's own. If the recording
    /// has failed, the call stops it and throws as <see cref="CheckRecording"/> does.
    /// </summary>
    public void StopRecording(ReadOnlySpan<byte> attachment = default)
    {
        WorldHandle world = Handle;
        try
        {
            CheckRecorder(sightline_recording_stop(world, First(attachment), Length(attachment)));
        }
        finally
        {
            // A call that is refused, as during a step, leaves the recording running.
            if (sightline_recording_status(world) == Status.State)
            {
                world.Recorder?.Dispose();
                world.Recorder = null;
            }
        }
    }

    private void CheckRecorder(Status status) =>
        Check(status, status == Status.Write ? UncheckedHandle.Recorder?.Failure : null);
}
