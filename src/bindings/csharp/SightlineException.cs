namespace Sightline;

/// <summary>
/// The library refused a call. The message is the library's own text, which names members as the C
/// headers do, and may be reworded in any release.
/// </summary>
/// <param name="status">This is the status that the call returned.</param>
/// <param name="message">This is the library's description of the cause.</param>
/// <param name="innerException">This is what a callback or a stream threw during the call.</param>
public sealed class SightlineException(
    Status status, string message, Exception? innerException = null)
    : Exception(message, innerException)
{
    /// <summary>This is the status that the call returned.</summary>
    public Status Status { get; } = status;
}
