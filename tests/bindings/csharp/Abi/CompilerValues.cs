using System.Diagnostics;
using System.Globalization;

namespace Sightline.Tests;

/// <summary>
/// This class asks the C compiler for every size, offset and constant of the headers, by building
/// and running a program that prints them.
/// </summary>
internal static class CompilerValues
{
    private static readonly Dictionary<string, long> Values = Evaluate([
        .. Headers.Macros,
        .. Headers.Enums.Values.SelectMany(names => names),
        .. Headers.Enums.Keys.Concat(Headers.Structs.Keys).Select(Size),
        .. Headers.Structs.SelectMany(entry => entry.Value.SelectMany(member =>
            new[] { Offset(entry.Key, member.Name), Size(entry.Key, member.Name) })),
    ]);

    public static long ValueOf(string constant) => Values[constant];

    public static long SizeOf(string type) => Values[Size(type)];

    public static long SizeOf(string type, string member) => Values[Size(type, member)];

    public static long OffsetOf(string type, string member) => Values[Offset(type, member)];

    private static string Size(string type) => $"sizeof({type})";

    private static string Size(string type, string member) => $"sizeof((({type} *)0)->{member})";

    private static string Offset(string type, string member) => $"offsetof({type}, {member})";

    private static Dictionary<string, long> Evaluate(string[] expressions)
    {
        string program = Path.Combine(AppContext.BaseDirectory, "print-values");
        File.WriteAllLines($"{program}.c", [
            "#include <sightline/sightline.h>",
            "#include <stdio.h>",
            "int main(void) {",
            .. expressions.Select(text => $"printf(\"%lld\\n\", (long long)({text}));"),
            "}",
        ]);
        const string Script = "${CC:-cc} -I\"$1\" \"$2.c\" -o \"$2\" && \"$2\"";
        using Process shell = Process.Start(
            new ProcessStartInfo("sh", ["-c", Script, "sh", Headers.Folder, program])
            {
                RedirectStandardOutput = true,
            })!;
        string[] lines = shell.StandardOutput.ReadToEnd().Split('\n');
        shell.WaitForExit();
        Assert.Equal(0, shell.ExitCode);
        return expressions.Zip(lines).ToDictionary(
            pair => pair.First, pair => long.Parse(pair.Second, CultureInfo.InvariantCulture));
    }
}
