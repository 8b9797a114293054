// These members add, change and remove detectors, radars and other sources, as senses.h does.
using static Sightline.Interop.Native;

namespace Sightline;

public sealed partial class World
{
    /// <summary>[command] Adds a source.</summary>
    public Source AddSource(in SourceOptions options)
    {
        Check(sightline_source_add(Handle, options, out Source source));
        return source;
    }

    /// <summary>
    /// [command] Changes the source's sight, inner sight, cone, eye or team, or the position or
    /// facing of one that stands still.
    /// </summary>
    public void SetSource(Source source, in SourceOptions options, Fields fields) =>
        Check(sightline_source_set(Handle, source, options, fields));

    /// <summary>[command] Removes a source.</summary>
    public void RemoveSource(Source source) => Check(sightline_source_remove(Handle, source));

    /// <summary>
    /// [command] Removes a source, or returns false if the handle names none, as when it has
    /// expired or was removed with its actor.
    /// </summary>
    public bool TryRemoveSource(Source source) =>
        Succeeded(sightline_source_remove(Handle, source), Status.Handle);

    /// <summary>
    /// [frame] Returns the source's options, with the further frames that it lasts.
    /// </summary>
    public SourceOptions GetSource(Source source)
    {
        var options = new SourceOptions();
        Check(sightline_source_get(Handle, source, ref options));
        return options;
    }

    /// <summary>[query] Tells whether the sense covers the cell for the team.</summary>
    public bool SenseCovers(int sense, int team, Cell cell)
    {
        Check(sightline_sense_covers(Handle, sense, team, cell, out byte covered));
        return covered != 0;
    }
}
