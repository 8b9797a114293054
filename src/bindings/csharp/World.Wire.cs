// These members encode the packets that a View applies, and translate ids, as wire.h does.
using static Sightline.Interop.Native;

namespace Sightline;

public sealed unsafe partial class World
{
    /// <summary>
    /// [team] Returns the bytes that <see cref="EncodePacket"/> needs until the next step or
    /// refresh.
    /// </summary>
    public int GetPacketBound(int team)
    {
        Check(sightline_wire_bound(Handle, team, out nuint bound));
        return ToInt(bound);
    }

    /// <summary>
    /// [team] Writes the net changes since the team's last packet, and returns their length.
    /// Deliver each packet to all of the team's clients, once and in order.
    /// </summary>
    public int EncodePacket(int team, Span<byte> packet)
    {
        Check(sightline_wire_encode(
            Handle, team, ref First(packet), Length(packet), out nuint size));
        return ToInt(size);
    }

    /// <summary>[team] Returns the bytes that <see cref="EncodeSnapshot"/> needs.</summary>
    public int GetSnapshotBound(int team)
    {
        Check(sightline_wire_snapshot_bound(Handle, team, out nuint bound));
        return ToInt(bound);
    }

    /// <summary>
    /// [team] Writes all that the team knows, and returns its length. Send it in place of this
    /// frame's packet to a client that joins late or has missed a packet.
    /// </summary>
    public int EncodeSnapshot(int team, Span<byte> packet)
    {
        Check(sightline_wire_snapshot(
            Handle, team, ref First(packet), Length(packet), out nuint size));
        return ToInt(size);
    }

    /// <summary>
    /// [team] Returns every id that the team's clients know, and what this frame's packet changes.
    /// </summary>
    public WireState GetWireState(int team)
    {
        Check(sightline_wire_get(Handle, team, out WireState state));
        return state;
    }

    /// <summary>
    /// [team] Gets the id under which to send the actor's state to the team, or returns false if
    /// the team does not see the actor.
    /// </summary>
    public bool TryGetWireId(int team, Actor actor, out ulong id) =>
        Succeeded(sightline_wire_id(Handle, team, actor, out id), Status.Handle);

    /// <summary>
    /// [team] Gets the actor that the team sees, or has as a tracked contact, under a wire id. An
    /// untrusted id is safe: the call returns false if it names neither.
    /// </summary>
    public bool TryGetWireActor(int team, ulong id, out Actor actor) =>
        Succeeded(sightline_wire_actor(Handle, team, id, out actor, null), Status.Handle);

    /// <summary>[team] Does the same, but also finds ghosts, whose handles may be stale.</summary>
    public bool TryGetWireActor(int team, ulong id, out Actor actor, out bool isGhost)
    {
        byte ghost = 0;
        Status status = sightline_wire_actor(Handle, team, id, out actor, &ghost);
        isGhost = ghost != 0;
        return Succeeded(status, Status.Handle);
    }
}
