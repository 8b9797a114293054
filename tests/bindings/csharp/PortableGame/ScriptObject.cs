using System.Globalization;
using System.Numerics;
using System.Text.Json;

namespace Sightline.Tests;

/// <summary>
/// This is a call of the portable game's script, or an object within one. tests/portable/script.h
/// describes the format.
/// </summary>
internal readonly struct ScriptObject(JsonElement json)
{
    public static ScriptObject[] Calls { get; } =
        File.ReadLines(Environment.GetEnvironmentVariable("SIGHTLINE_GAME_SCRIPT")!)
            .Select(line => new ScriptObject(JsonSerializer.Deserialize<JsonElement>(line)))
            .ToArray();

    public string Name => Text("call");

    public ScriptObject Options => new(json.GetProperty("options"));

    public static ScriptObject OptionsOf(string call) => Calls.First(c => c.Name == call).Options;

    public bool IsNull(string key) => json.GetProperty(key).ValueKind == JsonValueKind.Null;

    public bool Bool(string key) => json.GetProperty(key).GetBoolean();

    public int Int(string key) => json.GetProperty(key).GetInt32();

    public uint UInt(string key) => json.GetProperty(key).GetUInt32();

    public double Double(string key) => json.GetProperty(key).GetDouble();

    public string Text(string key) => json.GetProperty(key).GetString()!;

    public ulong Id(string key) => ulong.Parse(Text(key), CultureInfo.InvariantCulture);

    /// <summary>Returns an empty array for null.</summary>
    public T[] Numbers<T>(string key) where T : INumber<T> => IsNull(key)
        ? []
        : Items(key).Select(item => T.CreateChecked(item.GetDouble())).ToArray();

    public ScriptObject[] Objects(string key) =>
        Items(key).Select(item => new ScriptObject(item)).ToArray();

    public byte[][] Packets() =>
        Items("packets").Select(item => Convert.FromHexString(item.GetString()!)).ToArray();

    public Point Point(string key) =>
        Numbers<double>(key) is [var x, var y] ? new(x, y) : throw new JsonException(key);

    public Cell Cell(string key) =>
        Numbers<int>(key) is [var x, var y] ? new(x, y) : throw new JsonException(key);

    public Rect Rect(string key) => Numbers<int>(key) is [var x0, var y0, var x1, var y1]
        ? new(x0, y0, x1, y1)
        : throw new JsonException(key);

    private JsonElement.ArrayEnumerator Items(string key) => json.GetProperty(key).EnumerateArray();
}
