namespace Sightline.Tests;

/// <summary>This class makes the calls of the portable game's script through the binding.</summary>
internal sealed class ScriptPlayer : IDisposable
{
    private readonly List<Actor> _actors = [];
    private readonly List<Source> _sources = [];
    private readonly int _threads;

    public ScriptPlayer(int threads)
    {
        _threads = threads;
        using Map map = ScriptObject.OptionsOf("map_create").ToMap();
        World = new World(OnThreads(ScriptObject.OptionsOf("world_create").ToWorldOptions()), map);
    }

    public World World { get; private set; }

    /// <summary>This is the save of the last frame.</summary>
    public byte[] Save { get; private set; } = [];

    /// <summary>Plays the game, and yields the script's world_step call after each step.</summary>
    public IEnumerable<ScriptObject> Play()
    {
        foreach (ScriptObject call in ScriptObject.Calls)
        {
            switch (call.Name)
            {
                case "map_create" or "world_create":
                    break;
                case "world_step":
                    World.Step();
                    Save = World.Save();
                    yield return call;
                    break;
                case "world_load":
                    Load(call.Options);
                    break;
                default:
                    Queue(call);
                    break;
            }
        }
    }

    public void Dispose() => World.Dispose();

    private static Fields FieldsOf(ScriptObject call) => (Fields)call.UInt("fields");

    private Actor ActorOf(ScriptObject call) => _actors[call.Int("actor")];

    private Source SourceOf(ScriptObject call) => _sources[call.Int("source")];

    // Small jobs spread even this small game over the threads.
    private WorldOptions OnThreads(WorldOptions options) =>
        options with { Threads = _threads, JobSize = 4 };

    private void Load(ScriptObject json)
    {
        World.Dispose();
        World = World.Load(
            Save, OnThreads(new() { Lanes = json.Int("lanes"), Timeline = json.UInt("timeline") }));
    }

    private void Queue(ScriptObject call)
    {
        switch (call.Name)
        {
            case "pairs_enable":
                World.EnablePairs(call.Options.ToPairOptions());
                break;
            case "pairs_set_pace":
                World.SetPairPace(call.UInt("response"), call.UInt("budget"));
                break;
            case "actor_spawn":
                _actors.Add(World.Spawn(call.Options.ToActorOptions()));
                break;
            case "actor_move":
                World.Move(ActorOf(call), call.Point("position"));
                break;
            case "actors_move_to_cells":
                World.Move([ActorOf(call)], [call.Cell("cell")]);
                break;
            case "lane_move":
                World.MoveInLane(call.Int("lane"), [ActorOf(call)], [call.Point("position")]);
                break;
            case "lane_move_to_cells":
                World.MoveInLane(call.Int("lane"), [ActorOf(call)], [call.Cell("cell")]);
                break;
            case "actor_set":
                World.Set(ActorOf(call), call.Options.ToActorOptions(), FieldsOf(call));
                break;
            case "actor_remove":
                World.Remove(ActorOf(call));
                break;
            case "actor_reveal":
                World.Reveal(ActorOf(call), call.Int("team"), call.UInt("frames"));
                break;
            case "actor_override":
                World.SetOverride(
                    ActorOf(call), call.Int("team"), (ActorOverride)call.Int("value"));
                break;
            case "source_add":
                Actor follow = call.IsNull("follow") ? default : _actors[call.Int("follow")];
                SourceOptions source = call.Options.ToSourceOptions() with { Follow = follow };
                _sources.Add(World.AddSource(source));
                break;
            case "source_set":
                World.SetSource(SourceOf(call), call.Options.ToSourceOptions(), FieldsOf(call));
                break;
            case "source_remove" when call.Bool("may_be_gone"):
                World.TryRemoveSource(SourceOf(call));
                break;
            case "source_remove":
                World.RemoveSource(SourceOf(call));
                break;
            case "terrain_wall":
                World.SetWall(call.Rect("rect"), call.Int("top"));
                break;
            case "terrain_clear":
                World.ClearWall(call.Rect("rect"));
                break;
            case "terrain_height":
                World.SetHeight(call.Rect("rect"), call.Int("height"));
                break;
            case "terrain_brush":
                World.SetBrush(call.Rect("rect"), call.Int("region"));
                break;
            case "team_share":
                World.Share(call.Int("from"), call.Int("to"), call.Bool("on"));
                break;
            case "teams_ally":
                World.Ally(call.Numbers<int>("teams"), call.Bool("on"));
                break;
            case "team_reveal_all":
                World.RevealAll(call.Int("team"), call.Bool("on"));
                break;
            case "team_explore_all":
                World.ExploreAll(call.Int("team"));
                break;
            case "team_forget":
                World.Forget(call.Int("team"));
                break;
            case "team_give_map":
                World.GiveMap(call.Int("from"), call.Int("to"));
                break;
            case "team_explore" when call.IsNull("bits"):
                World.Explore(call.Int("team"), call.Rect("rect"), call.Bool("on"));
                break;
            case "team_explore":
                byte[] bits = call.Numbers<byte>("bits");
                World.Explore(call.Int("team"), call.Rect("rect"), bits, call.Bool("on"));
                break;
            case "team_drop_ghosts":
                World.DropGhosts(call.Int("team"), call.Rect("rect"));
                break;
            default:
                throw new AssertionException($"The script has the unknown call {call.Name}.");
        }
    }
}
