namespace Sightline.Tests;

/// <summary>The calls that a game makes in each frame must allocate no managed memory.</summary>
internal static class AllocationTests
{
    public static void ServerAndClientFramesAllocateNothing()
    {
        using var game = new Game();
        game.PlayFrames(10);
        long before = GC.GetAllocatedBytesForCurrentThread();
        game.PlayFrames(300);
        Assert.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        Assert.True(game.ResultCounts.All(count => count > 0), string.Join(' ', game.ResultCounts));
    }

    /// <summary>This game has one thread, so that its callbacks are measured too.</summary>
    private sealed class Game : IDisposable
    {
        private const int Side = 64, Units = 200;

        private readonly Pool _pool = new(threads: 1);
        private readonly World _world;
        private readonly View _view = new(Side, Side, team: 0);
        private readonly Actor[] _actors = new Actor[Units], _found = new Actor[Units];
        private readonly Point[] _positions = new Point[Units];
        private readonly Asker[] _askers;
        private readonly Target[] _targets = new Target[Units];
        private readonly nuint[] _counts = new nuint[Units];
        private readonly byte[] _bytes = new byte[1 << 20];
        private readonly Random _random = new(1);

        public Game()
        {
            _world = new World(new WorldOptions(Side, Side), pool: _pool);
            for (int i = 0; i < Units; i++)
            {
                _actors[i] = _world.Spawn(new() { Team = i % 2, Sight = 4, Watcher = true });
            }
            _askers = Array.ConvertAll(_actors, actor => new Asker(actor, Range: 4));
            _world.EnablePairs(new PairOptions(), batch => ResultCounts[0] += batch.Checks.Length);
            _world.StartRecording(Stream.Null, attach: () => _bytes.AsMemory(0, 8));
        }

        /// <summary>Each entry counts the results of one call, to show that it had work.</summary>
        public long[] ResultCounts { get; } = new long[10];

        public void PlayFrames(int frames)
        {
            for (int frame = 0; frame < frames; frame++)
            {
                QueueCommands();
                Step(frame);
                ReadResults();
                UpdateClient();
            }
        }

        public void Dispose()
        {
            _view.Dispose();
            _world.Dispose();
            _pool.Dispose();
        }

        private void QueueCommands()
        {
            foreach (ref Point position in _positions.AsSpan())
            {
                position = new Point(_random.Next(Side), _random.Next(Side));
            }
            _world.Remove(_actors[0]);
            _actors[0] = _world.Spawn(new ActorOptions { Sight = 4 });
            _askers[0] = new Asker(_actors[0], Range: 4);
            _world.Move(_actors, _positions);
            _world.Set(_actors[1], new ActorOptions { Facing = _random.Next(360) }, Fields.Facing);
            _world.AddSource(new SourceOptions { Team = 0, Radius = 3, Frames = 2 });
        }

        private void Step(int frame)
        {
            switch (frame % 3)
            {
                case 0:
                    _world.Step();
                    break;
                case 1:
                    _world.BeginStep();
                    _world.EndStep();
                    break;
                default:
                    _pool.Step([_world]);
                    break;
            }
            _world.CheckRecording();
        }

        private void ReadResults()
        {
            ResultCounts[1] += _world.GetDeltas(0).Cells.Length;
            ResultCounts[2] += _world.GetPairDeltas().Shown.Length;
            ResultCounts[3] += _world.GetWatcherDeltas().Gained.Length;
            ResultCounts[4] += _world.ListSeenActors(_actors[0], _found);
            _world.FindTargets(_askers, Eyes.Team, _targets, 1, _counts, new() { ToEdge = true });
            ResultCounts[5] += (long)_counts[0];
            ResultCounts[6] += _world.SaveTo(_bytes);
        }

        private void UpdateClient()
        {
            ResultCounts[7] += _world.GetWireState(0).Gained.Actors.Length;
            ResultCounts[8] += _world.TryGetWireId(0, _actors[1], out _) ? 0 : 1;
            _view.Apply(_bytes.AsSpan(0, _world.EncodePacket(0, _bytes)));
            ViewState state = _view.GetState();
            _view.WriteTexture(state.Changed, [0, 128, 255], _bytes, Side);
            ResultCounts[9] += state.Gained.Actors.Length;
        }
    }
}
