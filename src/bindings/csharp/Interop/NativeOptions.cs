// These structs mirror the C structs that the public API fills in from its own parameters.
using System.Runtime.InteropServices;

namespace Sightline.Interop;

/// <summary>The binding leaves this zero, which selects the library's own allocator.</summary>
[StructLayout(LayoutKind.Sequential)]
internal readonly struct Allocator
{
    private readonly IntPtr _allocate, _release, _context;
}

/// <summary>The binding leaves this zero, which selects the library's own threads.</summary>
[StructLayout(LayoutKind.Sequential)]
internal readonly struct JobSystem
{
    private readonly IntPtr _submit, _context;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct MapOptions
{
    public int StructSize, Width, Height;
    public byte* Walls;
    public ushort* Heights, WallTops, Brush;
    public Allocator Allocator;
}

[StructLayout(LayoutKind.Sequential)]
internal struct PoolOptions
{
    public int StructSize, Threads;
    public JobSystem JobSystem;
    public Allocator Allocator;
}

[StructLayout(LayoutKind.Sequential)]
internal struct ViewOptions
{
    public int StructSize, Width, Height, Team;
    public Allocator Allocator;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct SaveOptions(byte* attachment, int attachmentSize, bool omitMap)
{
    public int StructSize = sizeof(SaveOptions);
    public byte OmitMap = ToByte(omitMap);
    public byte* Attachment = attachment;
    public nuint AttachmentSize = (nuint)attachmentSize;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct RecordingOptions
{
    public int StructSize;
    public IntPtr Write, Attach, Context;
    public byte* Attachment;
    public nuint AttachmentSize;
    public ulong MemoryBudget;
}
