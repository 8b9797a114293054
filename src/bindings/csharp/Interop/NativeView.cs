using System.Runtime.InteropServices;
using static System.Runtime.InteropServices.CallingConvention;

namespace Sightline.Interop;

/// <summary>
/// These are the functions of the view's library, which keeps its own last error. A view calls no
/// others, so a client never loads the server's library.
/// </summary>
internal static class NativeView
{
    private const string FileName = "sightline-view";

    public static void Check(Status status)
    {
        if (status != Status.Ok)
        {
            throw new SightlineException(status, Marshal.PtrToStringUTF8(sightline_last_error()));
        }
    }

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern IntPtr sightline_last_error();

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern void sightline_view_options_init(
        out ViewOptions options, nuint structSize);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_view_create(in ViewOptions options, out ViewHandle view);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern void sightline_view_destroy(IntPtr view);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_view_apply(ViewHandle view, in byte packet, nuint size);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_view_get(ViewHandle view, out ViewState state);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_view_texture(
        ViewHandle view, Rect rect, in byte shades, ref byte texture, nuint pitch, nuint size);
}
