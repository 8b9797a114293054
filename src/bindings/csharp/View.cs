namespace Sightline;

/// <summary>
/// A view is the client's side: it holds what one team knows, and is built from that team's
/// packets. It needs only the library sightline-view. No other call on a view may overlap
/// <see cref="Apply"/>.
/// </summary>
public sealed unsafe class View : IDisposable
{
    private readonly ViewHandle _handle;

    /// <summary>
    /// Creates an empty view of one team. The size in cells must be that of the server's world.
    /// </summary>
    public View(int width, int height, int team)
    {
        NativeView.sightline_view_options_init(out ViewOptions options, (nuint)sizeof(ViewOptions));
        (options.Width, options.Height, options.Team) = (width, height, team);
        NativeView.Check(NativeView.sightline_view_create(options, out _handle));
        (Width, Height, Team) = (width, height, team);
    }

    /// <summary>The grid is this many cells wide.</summary>
    public int Width { get; }

    /// <summary>The grid is this many cells high.</summary>
    public int Height { get; }

    /// <summary>The view accepts only this team's packets.</summary>
    public int Team { get; }

    /// <summary>
    /// A row of <see cref="VisibleCells"/> and <see cref="ExploredCells"/> takes this many bytes.
    /// </summary>
    public int Stride => ToInt(GetState().Stride);

    /// <summary>
    /// In this bitmap, cell (x, y) is bit x % 8 of byte y * <see cref="Stride"/> + x / 8. The span
    /// is valid as long as those of <see cref="ViewState"/>.
    /// </summary>
    public ReadOnlySpan<byte> VisibleCells => new(GetState().Visible, Stride * Height);

    /// <summary>
    /// This bitmap of the explored cells is laid out as <see cref="VisibleCells"/> is.
    /// </summary>
    public ReadOnlySpan<byte> ExploredCells => new(GetState().Explored, Stride * Height);

    private ViewHandle Handle => NativeHandle.RequireOpen(_handle);

    /// <summary>
    /// Applies one whole packet. Untrusted bytes are safe, and after an exception the view is
    /// unchanged. After <see cref="Status.Sequence"/>, ask the server for a snapshot.
    /// </summary>
    public void Apply(ReadOnlySpan<byte> packet) =>
        NativeView.Check(NativeView.sightline_view_apply(Handle, First(packet), Length(packet)));

    /// <summary>Returns what the team knows, and what the last packet changed.</summary>
    public ViewState GetState()
    {
        NativeView.Check(NativeView.sightline_view_get(Handle, out ViewState state));
        return state;
    }

    /// <summary>Writes cells into a texture of the whole grid, at one byte a cell.</summary>
    /// <param name="rect">
    /// These cells are written. The rectangle is clipped to the grid, and may be empty.
    /// </param>
    /// <param name="shades">These three bytes stand for unseen, explored and visible.</param>
    /// <param name="texture">Cell (x, y) is texture[y * pitch + x].</param>
    /// <param name="pitch">
    /// A row of the texture takes this many bytes, at least the grid's width.
    /// </param>
    public void WriteTexture(Rect rect, ReadOnlySpan<byte> shades, Span<byte> texture, int pitch)
    {
        RequireLength(shades.Length, 3, nameof(shades));
        NativeView.Check(NativeView.sightline_view_texture(
            Handle, rect, First(shades), ref First(texture), ToSize(pitch, nameof(pitch)),
            Length(texture)));
    }

    /// <summary>Frees the view, and with it the memory behind its spans.</summary>
    public void Dispose() => _handle.Dispose();
}
