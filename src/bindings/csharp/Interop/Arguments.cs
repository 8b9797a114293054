using System.Runtime.InteropServices;

namespace Sightline.Interop;

/// <summary>These functions convert arguments and results between C# and C.</summary>
internal static unsafe class Arguments
{
    /// <summary>
    /// Returns a span as the array argument of a native call. Every element type has the layout of
    /// its C type, so the runtime pins the span and passes its address.
    /// </summary>
    public static ref T First<T>(Span<T> span) where T : unmanaged =>
        ref MemoryMarshal.GetReference(span);

    /// <inheritdoc cref="First{T}(Span{T})"/>
    public static ref readonly T First<T>(ReadOnlySpan<T> span) where T : unmanaged =>
        ref MemoryMarshal.GetReference(span);

    public static nuint Length<T>(Span<T> span) => (nuint)span.Length;

    public static nuint Length<T>(ReadOnlySpan<T> span) => (nuint)span.Length;

    /// <summary>Returns a span over an array that the library owns.</summary>
    public static ReadOnlySpan<T> SpanOf<T>(T* items, nuint count) where T : unmanaged =>
        new(items, ToInt(count));

    public static int ToInt(nuint size) => checked((int)size);

    public static nuint ToSize(int value, string name) => value >= 0
        ? (nuint)value
        : throw new ArgumentOutOfRangeException(name, value, "The value must not be negative.");

    /// <summary>
    /// Converts to C's bool. Structs and imports use a byte for it, because the runtime would
    /// marshal a C# bool as 4 bytes.
    /// </summary>
    public static byte ToByte(bool value) => value ? (byte)1 : (byte)0;

    /// <summary>Checks an input array whose length the library takes on trust.</summary>
    public static void RequireLength(int length, long expected, string name)
    {
        if (length != expected)
        {
            throw new ArgumentException($"The span has {length} entries, not {expected}.", name);
        }
    }

    /// <summary>Checks an output array whose length the library takes on trust.</summary>
    public static void RequireRoom(int length, long needed, string name)
    {
        if (length < needed)
        {
            throw new ArgumentException($"The span has {length} entries but needs {needed}.", name);
        }
    }
}
