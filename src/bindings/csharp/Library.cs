using System.Runtime.InteropServices;

namespace Sightline;

/// <summary>These members describe the server's native library, and load it.</summary>
public static class Library
{
    /// <summary>This is the version of the library that the program is running with.</summary>
    public static string Version => Marshal.PtrToStringUTF8(Native.sightline_version());

    /// <summary>Tells whether this build and this processor can run the instruction set.</summary>
    public static bool IsAvailable(Simd simd) => Native.sightline_simd_available(simd) != 0;
}
