using System.Globalization;
using System.Reflection;
using System.Runtime.InteropServices;
using static Sightline.Tests.BoundTypes;

namespace Sightline.Tests;

/// <summary>
/// These tests hold the binding equal to the C headers. They fail for a new struct, member,
/// constant or function, until it is bound or listed in <see cref="NotBound"/>.
/// </summary>
internal static class AbiTests
{
    private static readonly string[] NotBound =
    [
        // The binding offers no profiler hooks.
        "sightline_profiler",
        "sightline_zone",
        "sightline_zone_kind",
        "sightline_pool_set_profiler",
        "sightline_world_set_profiler",
        // Status.ToString, World.SaveTo, Library.Version and Enum.GetValues do the work of these.
        "sightline_status_text",
        "sightline_world_save",
        "SIGHTLINE_VERSION_NUMBER",
        "SIGHTLINE_PHASE_COUNT",
    ];

    private static readonly Dictionary<Type, string> MacroPrefixes = new()
    {
        [typeof(Limits)] = "SIGHTLINE_",
        [typeof(Fields)] = "SIGHTLINE_SET_",
        [typeof(Kinds)] = "SIGHTLINE_KIND_",
        [typeof(Senses)] = "SIGHTLINE_SENSE_",
        [typeof(Team)] = "SIGHTLINE_TEAM_",
        [typeof(Reach)] = "SIGHTLINE_REACH_",
    };

    public static void EveryStructHasTheLayoutOfC()
    {
        foreach (string name in Headers.Structs.Keys.Except(NotBound))
        {
            Type type = Require(name);
            var fields = FieldsOf(type).ToDictionary(entry => Normalize(entry.Field.Name));
            Declaration[] members = Headers.Structs[name];
            Assert.SetEqual(members.Select(member => Normalize(member.Name)), fields.Keys, name);
            Assert.Equal(CompilerValues.SizeOf(name), Marshal.SizeOf(type), $"The size of {name}");
            foreach (Declaration member in members)
            {
                (FieldInfo field, long offset) = fields[Normalize(member.Name)];
                AssertMember(name, member, field.FieldType, offset);
            }
        }
    }

    public static void EveryEnumHasTheValuesOfC()
    {
        foreach (string name in Headers.Enums.Keys.Except(NotBound))
        {
            Type type = Require(name);
            string[] enumerators = Headers.Enums[name].Except(NotBound).ToArray();
            int prefix = enumerators.Min(each => each.AsSpan().CommonPrefixLength(enumerators[0]));
            prefix = enumerators[0].LastIndexOf('_', prefix - 1);
            Assert.SetEqual(
                enumerators.Select(enumerator => (
                    Normalize(enumerator[prefix..].Replace("_ERROR_", "")),
                    CompilerValues.ValueOf(enumerator))),
                ConstantsOf(type), name);
            Assert.Equal(CompilerValues.SizeOf(name), SizeOf(type), $"The size of {name}");
        }
    }

    public static void EveryMacroHasTheValueOfC()
    {
        // C has no name for an empty set of flags.
        var bound = MacroPrefixes.SelectMany(entry => ConstantsOf(entry.Key)
            .Where(constant => constant != ("NONE", 0))
            .Select(constant => (Normalize(entry.Value) + constant.Name, constant.Value)));
        Assert.SetEqual(
            Headers.Macros.Except(NotBound)
                .Select(macro => (Normalize(macro), CompilerValues.ValueOf(macro))),
            bound);
    }

    public static void EveryFunctionIsImportedWithTheSignatureOfC()
    {
        MethodInfo[] imports = All
            .SelectMany(type => type.GetMethods(AnyAccess | BindingFlags.Static))
            .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl)).ToArray();
        Assert.SetEqual(Headers.Functions.Keys.Except(NotBound), imports.Select(m => m.Name));
        foreach (MethodInfo import in imports)
        {
            (Declaration result, Declaration[] parameters) = Headers.Functions[import.Name];
            Assert.True(Matches(result.Type, result.Pointers, import.ReturnType), import.Name);
            Assert.SequenceEqual<string>(
                parameters.Select(parameter => Normalize(parameter.Name)).ToArray(),
                import.GetParameters().Select(parameter => Normalize(parameter.Name!)).ToArray(),
                $"the parameters of {import.Name}");
            foreach ((Declaration c, ParameterInfo bound) in parameters.Zip(import.GetParameters()))
            {
                Assert.True(
                    Matches(c.Type, c.Pointers + (c.IsArray ? 1 : 0), bound.ParameterType),
                    $"{c.Name} of {import.Name} has the type of C");
            }
            // This call throws if the packed library lacks the function.
            Marshal.Prelink(import);
        }
    }

    public static void ThePackageHasTheVersionOfTheHeaders()
    {
        Assert.Equal(Headers.Version, Library.Version);
        Assert.Equal(Headers.Version, typeof(World).Assembly.GetName().Version!.ToString(3));
    }

    private static Type Require(string cType) =>
        Find(cType) ?? throw new AssertionException($"{cType} is not bound.");

    private static void AssertMember(string owner, Declaration member, Type type, long offset)
    {
        string name = $"{owner}.{member.Name}";
        Assert.Equal(CompilerValues.OffsetOf(owner, member.Name), offset, $"The offset of {name}");
        Assert.Equal(
            CompilerValues.SizeOf(owner, member.Name), SizeOf(type), $"The size of {name}");
        // The binding declares an array as a struct of its elements.
        Type element = member.IsArray ? FieldsOf(type).First().Field.FieldType : type;
        Assert.True(Matches(member.Type, member.Pointers, element), $"{name} has the type of C");
    }

    /// <summary>Lists a struct's fields, with the members of each union in its place.</summary>
    private static IEnumerable<(FieldInfo Field, long Offset)> FieldsOf(
        Type type, long start = 0) =>
        type.GetFields(AnyAccess | BindingFlags.Instance).SelectMany(field =>
        {
            long offset = start + Marshal.OffsetOf(type, field.Name);
            return field.FieldType.IsExplicitLayout
                ? FieldsOf(field.FieldType, offset)
                : [(field, offset)];
        });

    private static IEnumerable<(string Name, long Value)> ConstantsOf(Type type) =>
        type.GetFields().Where(field => field.IsLiteral).Select(field => (
            Normalize(field.Name),
            Convert.ToInt64(field.GetRawConstantValue(), CultureInfo.InvariantCulture)));

    private static long SizeOf(Type type) =>
        Marshal.SizeOf(type.IsEnum ? type.GetEnumUnderlyingType() : type);
}
