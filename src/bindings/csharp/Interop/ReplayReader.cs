using System.Runtime.InteropServices;

namespace Sightline.Interop;

/// <summary>This class reads one recording from a stream.</summary>
internal sealed unsafe class ReplayReader(Stream stream) : CallbackTarget
{
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate nuint ReadFunction(IntPtr context, byte* buffer, nuint capacity);

    private static readonly ReadFunction ReadCallback = OnRead;

    private readonly Stream _stream = stream;

    public static IntPtr Read => Marshal.GetFunctionPointerForDelegate(ReadCallback);

    /// <summary>
    /// This is what the stream threw, or null. The library only learns that the bytes have ended.
    /// </summary>
    public Exception? Failure { get; private set; }

    private static nuint OnRead(IntPtr context, byte* buffer, nuint capacity)
    {
        ReplayReader self = From<ReplayReader>(context);
        try
        {
            int length = (int)Math.Min(capacity, (ulong)int.MaxValue);
            return (nuint)self._stream.Read(new Span<byte>(buffer, length));
        }
        catch (Exception exception)
        {
            self.Failure = exception;
            return 0;
        }
    }
}
