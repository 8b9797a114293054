namespace Sightline.Tests;

/// <summary>
/// In this world of 64 x 48 cells, a scout of team 0 at (10, 10) has a sight of 8. It sees a guard
/// of team 1 at (14, 10), which has a sight of 2. A sniper of team 1 at (30, 10) sees neither.
/// </summary>
internal sealed class Scene : IDisposable
{
    public const int Width = 64, Height = 48;
    public const ulong ScoutId = 100, GuardId = 101, SniperId = 102;

    /// <summary>Creates the world, and makes its first frame.</summary>
    public Scene(Pool? pool = null)
    {
        World = new World(new WorldOptions(Width, Height) { Teams = 3, Lanes = 2 }, pool: pool);
        Scout = World.Spawn(new() { Id = ScoutId, Position = new(10, 10), Sight = 8 });
        Guard = World.Spawn(new() { Id = GuardId, Team = 1, Position = new(14, 10), Sight = 2 });
        Sniper = World.Spawn(new() { Id = SniperId, Team = 1, Position = new(30, 10), Sight = 9 });
        World.Step();
    }

    public World World { get; }

    public Actor Scout { get; }

    public Actor Guard { get; }

    public Actor Sniper { get; }

    public void Dispose() => World.Dispose();
}
