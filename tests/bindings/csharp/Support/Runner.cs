using System.Reflection;

namespace Sightline.Tests;

/// <summary>
/// A test is a public static method of a class whose name ends in "Tests". The program runs the
/// classes that its arguments name, or all of them. It needs no test framework, and so no feed.
/// </summary>
internal static class Runner
{
    private static int Main(string[] classNames)
    {
        MethodInfo[] tests = typeof(Runner).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .Where(type => classNames.Length == 0 || classNames.Contains(type.Name))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .ToArray();
        int passed = tests.Count(Passes);
        Console.WriteLine($"{passed} of {tests.Length} tests passed.");
        return passed > 0 && passed == tests.Length ? 0 : 1;
    }

    private static bool Passes(MethodInfo test)
    {
        try
        {
            test.CreateDelegate<Action>()();
            return true;
        }
        catch (Exception exception)
        {
            Console.Error.WriteLine($"FAIL: {test.DeclaringType!.Name}.{test.Name}: {exception}");
            return false;
        }
    }
}
