using System.Buffers;
using System.Runtime.InteropServices;

namespace Sightline.Interop;

/// <summary>This class writes one recording to a stream.</summary>
internal sealed unsafe class Recorder(Stream stream, Func<ReadOnlyMemory<byte>>? attach)
    : CallbackTarget
{
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate byte WriteFunction(IntPtr context, byte* bytes, nuint size);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void AttachFunction(IntPtr context, void** attachment, nuint* size);

    private static readonly WriteFunction WriteCallback = OnWrite;
    private static readonly AttachFunction AttachCallback = OnAttach;

    private readonly Stream _stream = stream;
    private readonly Func<ReadOnlyMemory<byte>>? _attach = attach;

    // The library reads a frame's attachment after OnAttach returns, so it is pinned until OnWrite.
    private MemoryHandle _attachment;

    public static IntPtr Write => Marshal.GetFunctionPointerForDelegate(WriteCallback);

    public IntPtr Attach =>
        _attach == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(AttachCallback);

    /// <summary>This is the exception that ended the recording, or null.</summary>
    public Exception? Failure { get; private set; }

    public override void Dispose()
    {
        _attachment.Dispose();
        base.Dispose();
    }

    private static byte OnWrite(IntPtr context, byte* bytes, nuint size)
    {
        Recorder self = From<Recorder>(context);
        try
        {
            self._attachment.Dispose();
            if (self.Failure == null)
            {
                self._stream.Write(SpanOf(bytes, size));
            }
        }
        catch (Exception exception)
        {
            self.Failure = exception;
        }
        return ToByte(self.Failure == null);
    }

    private static void OnAttach(IntPtr context, void** attachment, nuint* size)
    {
        Recorder self = From<Recorder>(context);
        try
        {
            ReadOnlyMemory<byte> bytes = self._attach!();
            self._attachment = bytes.Pin();
            *attachment = self._attachment.Pointer;
            *size = (nuint)bytes.Length;
        }
        catch (Exception exception)
        {
            self.Failure = exception;
        }
    }
}
