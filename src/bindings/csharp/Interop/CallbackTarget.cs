using System.Runtime.InteropServices;

namespace Sightline.Interop;

/// <summary>
/// A callback target is the object behind the context pointer of a native callback. The callbacks
/// are static methods, whose delegates are never collected. Each catches every exception, because
/// unwinding through the library's frames would end the process or leave a step half done.
/// </summary>
internal abstract class CallbackTarget : IDisposable
{
    private GCHandle _self;

    /// <summary>
    /// The owning NativeHandle holds the only strong reference. So a world that its own callback
    /// refers to can still be finalized, and the target stays valid during that finalizer.
    /// </summary>
    protected CallbackTarget() => _self = GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection);

    public IntPtr Context => GCHandle.ToIntPtr(_self);

    public virtual void Dispose() => _self.Free();

    protected static T From<T>(IntPtr context) where T : CallbackTarget =>
        (T)GCHandle.FromIntPtr(context).Target;
}
