using System.Text.RegularExpressions;

namespace Sightline.Tests;

/// <summary>A declaration is that of a member, a parameter, or a function's result.</summary>
/// <param name="Name">This is the declared name.</param>
/// <param name="Type">This is the base type, without qualifiers.</param>
/// <param name="Pointers">The declarator has this many stars.</param>
/// <param name="IsArray">The declarator has brackets.</param>
internal sealed record Declaration(string Name, string Type, int Pointers, bool IsArray);

internal sealed record Function(Declaration Result, Declaration[] Parameters);

/// <summary>This class finds the declarations of the public C headers.</summary>
internal static class Headers
{
    public static string Folder { get; } = Environment.GetEnvironmentVariable("SIGHTLINE_INCLUDE")!;

    private static readonly string Text = Regex.Replace(
        string.Concat(Directory.GetFiles($"{Folder}/sightline").Select(File.ReadAllText)),
        @"(?s)/\*.*?\*/|\bconst\b", "");

    /// <summary>The members of an anonymous union count as members of its struct.</summary>
    public static Dictionary<string, Declaration[]> Structs { get; } =
        Definitions("struct", body => Regex.Replace(body, @"union \{|\}", "")
            .Split(';', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries)
            .SelectMany(ParseDeclarations).ToArray());

    public static Dictionary<string, string[]> Enums { get; } =
        Definitions("enum", body => Find(body, @"\bSIGHTLINE_\w+"));

    /// <summary>These macros stand for integers.</summary>
    public static string[] Macros { get; } =
        Find(Text, @"(?<=#define )SIGHTLINE_\w+(?= +(\(|-?\d|SIGHTLINE_))");

    public static Dictionary<string, Function> Functions { get; } =
        Regex.Matches(Text, @"(?m)^SIGHTLINE_API\s+(?:SIGHTLINE_\w+\s+)*([^;(]+)\(([^;]*)\);")
            .Select(match => new Function(
                ParseDeclarations(match.Groups[1].Value).Single(),
                match.Groups[2].Value.Split(',').Where(parameter => parameter != "void")
                    .SelectMany(ParseDeclarations).ToArray()))
            .ToDictionary(function => function.Result.Name);

    public static string Version { get; } = Find(Text, "(?<=SIGHTLINE_VERSION \")[^\"]+").Single();

    private static string[] Find(string text, string pattern) =>
        Regex.Matches(text, pattern).Select(match => match.Value).ToArray();

    private static Dictionary<string, T> Definitions<T>(string keyword, Func<string, T> parse)
    {
        string pattern = $@"(?s)typedef {keyword} (?:SIGHTLINE_\w+ )*(\w+) \{{(.*?)\}} \1;";
        var found = Regex.Matches(Text, pattern)
            .ToDictionary(match => match.Groups[1].Value, match => parse(match.Groups[2].Value));
        // A definition in another form must not go unchecked.
        Assert.Equal(Find(Text, $@"\b{keyword}\b[^;{{]*\{{").Length, found.Count);
        return found;
    }

    private static IEnumerable<Declaration> ParseDeclarations(string text)
    {
        Match functionPointer = Regex.Match(text, @"\(\*(\w+)\)");
        if (functionPointer.Success)
        {
            return [new(functionPointer.Groups[1].Value, "void", 1, false)];
        }
        Match type = Regex.Match(text, @"\w+");
        return text[(type.Index + type.Length)..].Split(',').Select(declarator => new Declaration(
            Regex.Match(declarator, @"\w+").Value, type.Value,
            declarator.Count(character => character == '*'), declarator.Contains('[')));
    }
}
