using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static System.Runtime.InteropServices.CallingConvention;

namespace Sightline.Interop;

/// <summary>
/// These are the functions of the server's library, in the order of their headers. An array is
/// passed as a reference to its first element, and C's bool as a byte.
/// </summary>
internal static unsafe class Native
{
    private const string FileName = "sightline";

    /// <summary>Returns the exception for the call that has just failed on this thread.</summary>
    public static SightlineException Failure(Status status, Exception? cause = null) =>
        new(status, Marshal.PtrToStringUTF8(sightline_last_error()), cause);

    public static void Check(Status status)
    {
        if (status != Status.Ok)
        {
            throw Failure(status);
        }
    }

    /// <summary>Checks a call that ran callbacks, and rethrows what one of them threw.</summary>
    public static void Check(Status status, Exception? callbackFailure)
    {
        if (status != Status.Ok)
        {
            throw Failure(status, callbackFailure);
        }
        if (callbackFailure != null)
        {
            ExceptionDispatchInfo.Throw(callbackFailure);
        }
    }

    /// <summary>Returns false for the one expected failure, and throws for others.</summary>
    public static bool Succeeded(Status status, Status expectedFailure)
    {
        if (status == expectedFailure)
        {
            return false;
        }
        Check(status);
        return true;
    }

    #region common.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern IntPtr sightline_last_error();

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern IntPtr sightline_version();

    #endregion

    #region map.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_map_create(in MapOptions options, out MapHandle map);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern void sightline_map_release(IntPtr map);

    #endregion

    #region pool.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern int sightline_default_threads();

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pool_create(in PoolOptions options, out PoolHandle pool);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern void sightline_pool_destroy(IntPtr pool);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pool_set_threads(PoolHandle pool, int threads);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern int sightline_pool_threads(PoolHandle pool);

    #endregion

    #region world.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern void sightline_world_options_init(
        ref WorldOptions options, nuint structSize);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern byte sightline_simd_available(Simd simd);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_create(
        in WorldOptions options, out WorldHandle world);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern void sightline_world_destroy(IntPtr world);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_get_options(
        WorldHandle world, ref WorldOptions options);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_set_threads(WorldHandle world, int threads);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_set_budget(WorldHandle world, ulong bytes);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_step(WorldHandle world);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_discard(WorldHandle world);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_begin(WorldHandle world);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_end(WorldHandle world);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_refresh(WorldHandle world);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_worlds_step(
        PoolHandle pool, in IntPtr worlds, nuint count, Status* statuses);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern ulong sightline_world_frame(WorldHandle world);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern ulong sightline_world_hash(WorldHandle world);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_check(WorldHandle world, IntPtr* fault);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_stats(WorldHandle world, out Stats stats);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_memory(WorldHandle world, out MemoryUse memory);

    #endregion

    #region actors.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern void sightline_actor_options_init(
        ref ActorOptions options, nuint structSize);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_spawn(
        WorldHandle world, in ActorOptions options, out Actor actor);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_move(
        WorldHandle world, Actor actor, Point position);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_set(
        WorldHandle world, Actor actor, in ActorOptions options, Fields fields);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_remove(WorldHandle world, Actor actor);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_reveal(
        WorldHandle world, Actor actor, int team, uint frames);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_override(
        WorldHandle world, Actor actor, int team, ActorOverride value);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actors_spawn(
        WorldHandle world, in ActorOptions options, nuint count, ref Actor actors);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actors_move(
        WorldHandle world, in Actor actors, in Point positions, nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actors_move_to_cells(
        WorldHandle world, in Actor actors, in Cell cells, nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actors_set(
        WorldHandle world, in Actor actors, in ActorOptions options, nuint count, Fields fields);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actors_remove(
        WorldHandle world, in Actor actors, nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_lane_move(
        WorldHandle world, int lane, in Actor actors, in Point positions, nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_lane_move_to_cells(
        WorldHandle world, int lane, in Actor actors, in Cell cells, nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_get(
        WorldHandle world, Actor actor, ref ActorOptions options);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_footprint(
        WorldHandle world, Actor actor, out Rect window, ref byte cells, nuint capacity);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_actors(
        WorldHandle world, ref Actor actors, nuint capacity, out nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_cell_actors(
        WorldHandle world, Cell cell, ref Actor actors, nuint capacity, out nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_cell_viewers(
        WorldHandle world, Cell cell, ref Actor actors, nuint capacity, out nuint count);

    #endregion

    #region senses.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern void sightline_source_options_init(
        ref SourceOptions options, nuint structSize);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_source_add(
        WorldHandle world, in SourceOptions options, out Source source);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_source_set(
        WorldHandle world, Source source, in SourceOptions options, Fields fields);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_source_remove(WorldHandle world, Source source);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_source_get(
        WorldHandle world, Source source, ref SourceOptions options);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_sense_covers(
        WorldHandle world, int sense, int team, Cell cell, out byte covered);

    #endregion

    #region teams.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_deltas(
        WorldHandle world, int team, out Deltas deltas);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_fog(
        WorldHandle world, int team, Cell cell, out Fog fog);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_visible_cells(
        WorldHandle world, int team, ref byte bits, nuint size);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_explored_cells(
        WorldHandle world, int team, ref byte bits, nuint size);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_sees_actor(
        WorldHandle world, int team, Actor actor, out byte visible);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_known_to(
        WorldHandle world, Actor actor, out TeamSet visible, out TeamSet contact);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_actors(
        WorldHandle world, int team, ref Actor actors, nuint capacity, out nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_contacts(
        WorldHandle world, int team, ref Actor actors, nuint capacity, out nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_ghosts(
        WorldHandle world, int team, out Ghost* ghosts, out nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_sharing(
        WorldHandle world, int team, out TeamSet sharesWith, out byte spectator);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_share(WorldHandle world, int from, int to, byte on);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_teams_ally(
        WorldHandle world, in int teams, nuint count, byte on);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_reveal_all(WorldHandle world, int team, byte on);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_explore_all(WorldHandle world, int team);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_forget(WorldHandle world, int team);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_explore(
        WorldHandle world, int team, Rect rect, byte* bits, nuint size, byte on);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_drop_ghosts(WorldHandle world, int team, Rect rect);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_give_map(WorldHandle world, int from, int to);

    #endregion

    #region terrain.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_terrain_wall(WorldHandle world, Rect rect, int top);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_terrain_clear(WorldHandle world, Rect rect);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_terrain_height(WorldHandle world, Rect rect, int height);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_terrain_brush(WorldHandle world, Rect rect, int region);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_terrain_get(
        WorldHandle world, Cell cell, out Ground ground);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_line_between(
        WorldHandle world, Point from, int eye, Point to, out Line line);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_line_from_actor(
        WorldHandle world, Actor actor, Cell to, out Line line);

    #endregion

    #region queries.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_sees(
        WorldHandle world, Actor actor, in Filter filter, ref Actor actors, nuint capacity,
        out nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_seen_by(
        WorldHandle world, Actor actor, in Filter filter, ref Actor actors, nuint capacity,
        out nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_actors_in_disc(
        WorldHandle world, int team, Point centre, double radius, in Filter filter,
        ref Actor actors, nuint capacity, out nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_actors_in_rect(
        WorldHandle world, int team, Rect rect, in Filter filter, ref Actor actors, nuint capacity,
        out nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actor_nearest_enemies(
        WorldHandle world, Actor actor, Eyes eyes, in Filter filter, ref Target targets, nuint k,
        out nuint count);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actors_see(
        WorldHandle world, in Actor askers, nuint askerCount, in Filter filter, ref Actor actors,
        nuint capacity, ref nuint counts);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actors_seen_by(
        WorldHandle world, in Actor askers, nuint askerCount, in Filter filter, ref Actor actors,
        nuint capacity, ref nuint counts);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actors_nearest_enemies(
        WorldHandle world, in Actor askers, nuint askerCount, Eyes eyes, in Filter filter,
        ref Target targets, nuint k, ref nuint counts);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_actors_find_targets(
        WorldHandle world, in Asker askers, nuint askerCount, Eyes eyes, in Filter filter,
        ref Target targets, nuint k, ref nuint counts);

    #endregion

    #region pairs.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern void sightline_pair_options_init(
        ref PairOptions options, nuint structSize);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pairs_enable(WorldHandle world, in PairOptions options);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pairs_get_options(
        WorldHandle world, ref PairOptions options);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pairs_set_callbacks(
        WorldHandle world, IntPtr lineOfSight, IntPtr refreshRecords, IntPtr context);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pairs_set_pace(
        WorldHandle world, uint response, ulong budget);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pairs_stats(WorldHandle world, out PairStats stats);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pairs_deltas(WorldHandle world, out PairDeltas deltas);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_watchers_deltas(
        WorldHandle world, out SightDeltas deltas);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_watcher_deltas(
        WorldHandle world, Actor watcher, out SightDeltas deltas);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pair_visible(
        WorldHandle world, Actor a, Actor b, out byte visible);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pair_sees(
        WorldHandle world, Actor a, Actor b, out byte sees);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pair_get(
        WorldHandle world, Actor a, Actor b, out Pair pair);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_pair_check_now(
        WorldHandle world, Actor a, Actor b, int worker, out Pair pair);

    #endregion

    #region wire.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_wire_bound(WorldHandle world, int team, out nuint bound);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_wire_encode(
        WorldHandle world, int team, ref byte packet, nuint capacity, out nuint size);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_wire_snapshot_bound(
        WorldHandle world, int team, out nuint bound);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_wire_snapshot(
        WorldHandle world, int team, ref byte packet, nuint capacity, out nuint size);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_wire_get(
        WorldHandle world, int team, out WireState state);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_wire_id(
        WorldHandle world, int team, Actor actor, out ulong id);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_wire_actor(
        WorldHandle world, int team, ulong id, out Actor actor, byte* ghost);

    #endregion

    #region save.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_save_bound(
        WorldHandle world, in SaveOptions options, out nuint bound);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_save_with(
        WorldHandle world, in SaveOptions options, ref byte buffer, nuint capacity, out nuint size);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_world_load(
        in byte save, nuint size, in WorldOptions options, out WorldHandle world);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_save_attachment(
        byte* save, nuint size, out byte* attachment, out nuint attachmentSize);

    #endregion

    #region explain.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_explain(
        WorldHandle world, int team, Actor actor, out Explanation explanation);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_team_lines(
        WorldHandle world, int team, Actor actor, int sense, ref ViewerLine lines, nuint capacity,
        out nuint count);

    #endregion

    #region recording.h

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_recording_start(
        WorldHandle world, in RecordingOptions options);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_recording_status(WorldHandle world);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_recording_stop(
        WorldHandle world, in byte attachment, nuint attachmentSize);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_replay_open(
        IntPtr read, IntPtr context, in WorldOptions options, out ReplayHandle replay);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern IntPtr sightline_replay_world(ReplayHandle replay);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_replay_read(ReplayHandle replay, out ReplayFrame frame);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern Status sightline_replay_step(ReplayHandle replay);

    [DllImport(FileName, CallingConvention = Cdecl)]
    public static extern void sightline_replay_close(IntPtr replay);

    #endregion
}
