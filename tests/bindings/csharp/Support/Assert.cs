using System.Runtime.CompilerServices;

namespace Sightline.Tests;

internal sealed class AssertionException(string message) : Exception(message);

internal static class Assert
{
    public static void True(
        bool condition, [CallerArgumentExpression(nameof(condition))] string what = "")
    {
        if (!condition)
        {
            throw new AssertionException($"This is false: {what}");
        }
    }

    public static void Equal<T>(
        T expected, T actual, [CallerArgumentExpression(nameof(actual))] string what = "")
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new AssertionException($"{what} is {actual}, not {expected}.");
        }
    }

    public static void SequenceEqual<T>(
        ReadOnlySpan<T> expected, ReadOnlySpan<T> actual,
        [CallerArgumentExpression(nameof(actual))] string what = "")
    {
        Equal(expected.Length, actual.Length, $"The length of {what}");
        for (int i = 0; i < expected.Length; i++)
        {
            Equal(expected[i], actual[i], $"Entry {i} of {what}");
        }
    }

    public static void SetEqual<T>(
        IEnumerable<T> expected, IEnumerable<T> actual,
        [CallerArgumentExpression(nameof(actual))] string what = "")
    {
        T[] missing = expected.Except(actual).ToArray(), extra = actual.Except(expected).ToArray();
        if (missing.Length + extra.Length > 0)
        {
            throw new AssertionException(
                $"{what}: missing [{string.Join(", ", missing)}], " +
                $"unexpected [{string.Join(", ", extra)}].");
        }
    }

    public static T Throws<T>(
        Action action, [CallerArgumentExpression(nameof(action))] string what = "")
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new AssertionException($"{what} did not throw {typeof(T).Name}.");
    }

    /// <summary>Asserts that the library refuses the call with that status.</summary>
    public static SightlineException Fails(
        Status status, Action action, [CallerArgumentExpression(nameof(action))] string what = "")
    {
        SightlineException exception = Throws<SightlineException>(action, what);
        Equal(status, exception.Status, $"The status of {what} ({exception.Message})");
        return exception;
    }
}
