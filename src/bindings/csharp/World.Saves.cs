// These members save a world to bytes and load it again, as save.h does.
using static Sightline.Interop.Native;

namespace Sightline;

public sealed unsafe partial class World
{
    /// <summary>
    /// Creates a world from a save. Untrusted bytes are safe. Pair callbacks are not saved, so set
    /// them again with <see cref="SetPairCallbacks"/>.
    /// </summary>
    /// <param name="save">The rules of the match come from these bytes.</param>
    /// <param name="options">
    /// These options say how the world runs, such as its threads, lanes and budget.
    /// </param>
    /// <param name="map">
    /// The world shares this map, which must equal the saved one. A save that omits its map needs
    /// it.
    /// </param>
    /// <param name="pool">Without a shared pool, the world starts threads of its own.</param>
    public static World Load(
        ReadOnlySpan<byte> save, WorldOptions? options = null, Map? map = null, Pool? pool = null)
    {
        using var mapLease = new HandleLease(map?.Handle);
        using var poolLease = new HandleLease(pool?.Handle);
        WorldOptions native = (options ?? new()).With(mapLease, poolLease);
        Check(sightline_world_load(First(save), Length(save), native, out WorldHandle world));
        world.DependOn(poolLease);
        return new World(world);
    }

    /// <summary>
    /// Checks a save's format and checksum, and returns the slice that holds the game's own bytes.
    /// </summary>
    public static ReadOnlySpan<byte> GetSaveAttachment(ReadOnlySpan<byte> save)
    {
        fixed (byte* start = save)
        {
            Check(sightline_save_attachment(start, Length(save), out byte* found, out nuint size));
            return size == 0 ? default : save.Slice((int)(found - start), ToInt(size));
        }
    }

    /// <summary>
    /// [owner] Returns a save of the last frame in a new array. No command may be queued.
    /// </summary>
    /// <param name="attachment">
    /// These bytes of the game's own are stored under the same checksum.
    /// </param>
    /// <param name="omitMap">
    /// If this is set, the save only names the map, and a load needs that map.
    /// </param>
    public byte[] Save(ReadOnlySpan<byte> attachment = default, bool omitMap = false)
    {
        byte[] save = new byte[GetSaveBound(attachment, omitMap)];
        Array.Resize(ref save, SaveTo(save, attachment, omitMap));
        return save;
    }

    /// <summary>[owner] Returns a size of buffer that is enough for <see cref="SaveTo"/>.</summary>
    public int GetSaveBound(ReadOnlySpan<byte> attachment = default, bool omitMap = false)
    {
        fixed (byte* bytes = attachment)
        {
            var options = new SaveOptions(bytes, attachment.Length, omitMap);
            Check(sightline_world_save_bound(Handle, options, out nuint bound));
            return ToInt(bound);
        }
    }

    /// <summary>
    /// [owner] Writes what <see cref="Save"/> returns to the caller's buffer, and returns its
    /// length.
    /// </summary>
    public int SaveTo(
        Span<byte> buffer, ReadOnlySpan<byte> attachment = default, bool omitMap = false)
    {
        fixed (byte* bytes = attachment)
        {
            var options = new SaveOptions(bytes, attachment.Length, omitMap);
            Check(sightline_world_save_with(
                Handle, options, ref First(buffer), Length(buffer), out nuint size));
            return ToInt(size);
        }
    }
}
