using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Sightline.Tests;

/// <summary>This class relates the names and types of C to those of the binding.</summary>
internal static class BoundTypes
{
    public const BindingFlags AnyAccess = BindingFlags.Public | BindingFlags.NonPublic;

    public static Type[] All { get; } = typeof(World).Assembly.GetTypes();

    private static readonly Dictionary<string, string> Renamed = new()
    {
        ["sightline_memory"] = nameof(MemoryUse),
        ["sightline_override"] = nameof(ActorOverride),
    };

    private static readonly Dictionary<string, Type[]> Scalars = new()
    {
        ["void"] = [typeof(void)],
        ["bool"] = [typeof(byte)],
        ["uint8_t"] = [typeof(byte)],
        ["uint16_t"] = [typeof(ushort)],
        ["int32_t"] = [typeof(int)],
        ["uint32_t"] = [typeof(int), typeof(uint), typeof(Kinds), typeof(Fields)],
        ["uint64_t"] = [typeof(ulong)],
        ["size_t"] = [typeof(nuint)],
        ["double"] = [typeof(double)],
    };

    /// <summary>Gives one spelling to a_sees_b, A_SEES_B, ASeesB and its backing field.</summary>
    public static string Normalize(string name) =>
        Regex.Replace(name, "^sightline_|k__BackingField|[_<>]", "").ToUpperInvariant();

    public static Type? Find(string cType) => All.SingleOrDefault(type =>
        Normalize(type.Name) == Normalize(Renamed.GetValueOrDefault(cType, cType)));

    /// <summary>Tells whether the runtime passes the type as C expects, without a copy.</summary>
    public static bool Matches(string cType, int pointers, Type type)
    {
        if (pointers == 0)
        {
            return Scalars.TryGetValue(cType, out Type[]? types)
                ? types.Contains(type)
                : type.IsValueType && type == Find(cType);
        }
        if (type.IsSubclassOf(typeof(SafeHandle)))
        {
            return pointers == 1 && type == Find($"{cType}_handle");
        }
        if (type.IsByRef || type.IsPointer)
        {
            string pointee = cType == "void" ? "uint8_t" : cType;
            return Matches(pointee, pointers - 1, type.GetElementType()!);
        }
        return type == typeof(IntPtr);
    }
}
