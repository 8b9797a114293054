// The structs of view.h.
import {
  COUNT,
  list,
  optionsStruct,
  POINTER,
  SIZE,
  struct,
  UINT16,
  UINT32,
  UINT53,
} from "./c-types.js";
import { ALLOCATOR, CELL, POINT, REASON, RECT, STRUCT_SIZE } from "./common.js";

export const VIEW_OPTIONS = optionsStruct(
  "sightline_view_options",
  { structSize: STRUCT_SIZE, width: UINT32, height: UINT32, team: UINT32, allocator: ALLOCATOR },
  "sightline_view_options_init",
);

export const VIEW_ACTOR = struct("sightline_view_actor", {
  id: UINT53,
  reason: REASON,
  type: UINT32,
});

export const VIEW_GHOST = struct("sightline_view_ghost", {
  id: UINT53,
  frame: UINT53,
  position: POINT,
  cell: CELL,
  team: UINT16,
  width: UINT16,
  height: UINT16,
  type: UINT32,
});

export const VIEW_CONTACT = struct("sightline_view_contact", { id: UINT53, cell: CELL });

export const VIEW_LISTS = struct("sightline_view_lists", {
  actors: list(VIEW_ACTOR, "actorCount"),
  ghosts: list(VIEW_GHOST, "ghostCount"),
  contacts: list(CELL, "contactCount"),
  actorCount: COUNT,
  ghostCount: COUNT,
  contactCount: COUNT,
  tracked: list(VIEW_CONTACT, "trackedCount"),
  trackedCount: COUNT,
});

export const VIEW_STATE = struct("sightline_view_state", {
  frame: UINT53,
  revision: UINT53,
  visible: POINTER,
  explored: POINTER,
  stride: SIZE,
  known: VIEW_LISTS,
  gained: VIEW_LISTS,
  lost: VIEW_LISTS,
  patches: list(RECT, "patchCount"),
  patchCount: COUNT,
  changed: RECT,
});
