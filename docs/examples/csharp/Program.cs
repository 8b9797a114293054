// A scout walks past an enemy guard. The scout's client is told only what its team sees.
using Sightline;

using var world = new World(new WorldOptions(width: 64, height: 64));
using var view = new View(width: 64, height: 64, team: 0);

Actor scout = world.Spawn(new ActorOptions { Id = 100, Team = 0, Sight = 8 });
world.Spawn(new ActorOptions { Id = 101, Team = 1, Position = new Point(20, 0) });

byte[] packet = [];
for (int x = 0; x < 40; x++)
{
    // The server steps, and reads team 0's deltas.
    world.Move(scout, new Point(x, 0));
    world.Step();
    foreach (ActorDelta shown in world.GetDeltas(team: 0).Shown)
    {
        Console.WriteLine($"x = {x}: team 0 sees unit {shown.Id}");
    }

    // The server encodes team 0's packet, in a buffer that it reuses.
    int bound = world.GetPacketBound(team: 0);
    if (packet.Length < bound)
    {
        packet = new byte[2 * bound];
    }
    int length = world.EncodePacket(team: 0, packet);

    // The client applies the packet. It knows actors only by their wire ids.
    view.Apply(packet.AsSpan(0, length));
    ViewState state = view.GetState();
    foreach (ViewActor actor in state.Lost.Actors)
    {
        Console.WriteLine($"x = {x}: the client hides actor {actor.Id}");
    }
    foreach (ViewActor actor in state.Gained.Actors)
    {
        Console.WriteLine($"x = {x}: the client shows actor {actor.Id}");
    }
}
