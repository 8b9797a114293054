namespace Sightline.Tests;

/// <summary>These functions convert the script's options to those of the binding.</summary>
internal static class ScriptOptions
{
    public static Map ToMap(this ScriptObject json) => new(
        json.Int("width"), json.Int("height"), json.Numbers<byte>("walls"),
        json.Numbers<ushort>("heights"), json.Numbers<ushort>("wall_tops"),
        json.Numbers<ushort>("brush"));

    public static WorldOptions ToWorldOptions(this ScriptObject json)
    {
        var options = new WorldOptions(json.Int("width"), json.Int("height"))
        {
            Teams = json.Int("teams"),
            CellSize = json.Double("cell_size"),
            Origin = json.Point("origin"),
            Model = (Model)json.UInt("model"),
            Tolerance = json.Int("tolerance"),
            TargetHeight = json.Int("target_height"),
            HandleTag = json.Int("handle_tag"),
            TrackedContacts = json.Bool("tracked_contacts"),
            Timeline = json.UInt("timeline"),
            Lanes = json.Int("lanes"),
        };
        ScriptObject[] senses = json.Objects("senses");
        for (int index = 0; index < senses.Length; index++)
        {
            options.SetSense(index, senses[index].ToSense());
        }
        return options;
    }

    public static PairOptions ToPairOptions(this ScriptObject json) => new()
    {
        Response = json.UInt("response"),
        Budget = json.UInt("budget"),
        Range = (PairRange)json.UInt("range"),
        Who = (PairWho)json.UInt("who"),
        Rules = (PairRules)json.UInt("rules"),
    };

    public static ActorOptions ToActorOptions(this ScriptObject json) => new()
    {
        Id = json.Id("id"),
        Team = json.Int("team"),
        Type = json.UInt("type"),
        Position = json.Point("position"),
        Sight = json.Double("sight"),
        InnerSight = json.Double("inner_sight"),
        Cell = json.Cell("cell"),
        Reach = json.Int("reach"),
        InnerReach = json.Int("inner_reach"),
        Eye = json.Int("eye"),
        Facing = json.Int("facing"),
        Cone = json.Int("cone"),
        Width = json.Int("width"),
        Height = json.Int("height"),
        Kinds = (Kinds)json.UInt("kinds"),
        HideDelay = json.Int("hide_delay"),
        BlockTop = json.Int("block_top"),
        InCells = json.Bool("in_cells"),
        Flying = json.Bool("flying"),
        Stealth = json.Bool("stealth"),
        Blocks = json.Bool("blocks"),
        Ghost = json.Bool("ghost"),
        AlwaysVisible = json.Bool("always_visible"),
        Passenger = json.Bool("passenger"),
        Watcher = json.Bool("watcher"),
    };

    public static SourceOptions ToSourceOptions(this ScriptObject json) => new()
    {
        Sense = json.Int("sense"),
        Position = json.Point("position"),
        Radius = json.Double("radius"),
        InnerRadius = json.Double("inner_radius"),
        Cell = json.Cell("cell"),
        Reach = json.Int("reach"),
        InnerReach = json.Int("inner_reach"),
        Team = json.Int("team"),
        Frames = json.UInt("frames"),
        Eye = json.Int("eye"),
        Facing = json.Int("facing"),
        Cone = json.Int("cone"),
        InCells = json.Bool("in_cells"),
        Flying = json.Bool("flying"),
        OwnEye = json.Bool("own_eye"),
    };

    private static Sense ToSense(this ScriptObject json) => new()
    {
        Effect = (Effect)json.UInt("effect"),
        Model = (Model)json.UInt("model"),
        Finds = (Kinds)json.UInt("finds"),
        Coarseness = json.Int("coarseness"),
        WithSight = json.Bool("with_sight"),
        HasTargetHeight = json.Bool("has_target_height"),
        TargetHeight = json.Int("target_height"),
        Jams = json.UInt("jams"),
    };
}
