namespace Sightline.Tests;

internal static class Digests
{
    /// <summary>Formats the 32-bit FNV-1a of each array as portable_game.c does.</summary>
    public static string Of(IEnumerable<byte[]> arrays) => string.Join(' ', arrays.Select(bytes =>
        $"{bytes.Aggregate(0x811C9DC5, (digest, next) => (digest ^ next) * 0x01000193):x8}"));
}
