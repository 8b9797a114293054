// Connects the page's buttons, fields, keys and pointer to the viewer.
/* exported bindControls */

const PAN_STEP = 80;

/** A click may miss a marker by this many pixels. */
const PICK_SLOP = { mouse: 6, touch: 14 };

/** A press that ends without a click holds playback for this much longer. */
const MAX_CLICK_DELAY_MS = 500;

/** @param {Viewer} viewer */
function bindButtons(viewer) {
  const { playback, map } = viewer;
  /** @type {Record<string, () => void>} */
  const actions = {
    play: () => playback.toggle(),
    back: () => playback.goTo(playback.index - 1),
    forward: () => playback.goTo(playback.index + 1),
    "zoom-in": () => map.camera.zoomBy(ZOOM_STEP),
    "zoom-out": () => map.camera.zoomBy(1 / ZOOM_STEP),
    "zoom-fit": () => viewer.fit(),
    labels: () => (viewer.withLabels = !viewer.withLabels),
    follow: () => viewer.toggleFollow(),
    deselect: () => viewer.select(0),
  };
  addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    if (!button) return;
    const { actor, side, entry, panel, team, jump } = button.dataset;
    if (actor) viewer.selectAndShow(Number(actor));
    else if (side) viewer.side = Number(side);
    else if (entry) playback.goTo(Number(entry));
    else if (panel) viewer.panel = panel;
    else if (jump) viewer.jumpToChange(Number(team), Number(jump));
    else actions[button.id]?.();
    viewer.redraw();
  });
}

/**
 * Holds playback from a press on the panels until its click. The click of a tap comes after the
 * finger has lifted, and goes to whichever button is in that place by then.
 * @param {Viewer} viewer
 */
function bindPlaybackHold({ playback }) {
  const panels = element("panels", HTMLElement);
  panels.addEventListener("pointerdown", () => (playback.heldUntil = Infinity));
  addEventListener("pointerup", () => {
    playback.heldUntil = Math.min(playback.heldUntil, performance.now() + MAX_CLICK_DELAY_MS);
  });
  for (const type of ["click", "pointercancel", "contextmenu"]) {
    addEventListener(type, () => (playback.heldUntil = 0));
  }
}

/** @param {Viewer} viewer */
function bindSeeking(viewer) {
  const { playback } = viewer;
  /** @param {number} index */
  const goTo = (index) => {
    playback.goTo(index);
    viewer.redraw();
  };
  const scrub = element("scrub", HTMLInputElement);
  scrub.addEventListener("input", () => goTo(scrub.valueAsNumber));

  const frame = element("frame", HTMLInputElement);
  frame.addEventListener("focus", () => {
    goTo(playback.index);
    frame.select();
  });
  frame.addEventListener("change", () => {
    playback.goToFrame(frame.value);
    frame.value = playback.entries[playback.index].frame;
    viewer.redraw();
  });

  // A press on the chart or on a timeline seeks, and so does a drag.
  const tracks = element("tracks", HTMLElement);
  /** @param {PointerEvent} event */
  const seek = ({ target, type, pointerId, clientX }) => {
    const track = target instanceof Element ? target.closest(".track") : null;
    if (type === "pointerdown") track?.setPointerCapture(pointerId);
    if (!track?.hasPointerCapture(pointerId)) return;
    const { left, width } = track.getBoundingClientRect();
    goTo(((clientX - left) / width) * playback.entries.length);
  };
  tracks.addEventListener("pointerdown", seek);
  tracks.addEventListener("pointermove", seek);
}

/** @param {Viewer} viewer */
function bindMap(viewer) {
  const { map } = viewer;
  bindGestures(map.canvas, {
    point(at) {
      viewer.pointer = at && map.camera.toCells(at);
      viewer.showPointed();
    },
    tap(at, byTouch) {
      // Each further click on a crowded cell selects the next of its actors.
      const serials = map.serialsAt(at, byTouch ? PICK_SLOP.touch : PICK_SLOP.mouse);
      const current = viewer.life?.serial ?? 0;
      const inOrder = serials.toSorted((a, b) => a - b);
      const next = inOrder.find((serial) => serial > current) ?? inOrder[0];
      const serial = serials.includes(current) ? next : serials.at(0);
      if (serial !== undefined) {
        viewer.select(serial);
        viewer.panel = "actor";
      }
      viewer.redraw();
    },
    pan(x, y) {
      viewer.pan(x, y);
      viewer.redraw();
    },
    zoom(factor, pivot, shift) {
      map.camera.pan(shift.x, shift.y);
      map.camera.zoomBy(factor, pivot);
      viewer.redraw();
    },
  });
}

/** @param {Viewer} viewer */
function bindMatrix(viewer) {
  const { matrix } = viewer;
  matrix.scroller.addEventListener("scroll", () => viewer.redraw());
  matrix.canvas.addEventListener("pointermove", (event) => {
    matrix.pointer = pointOf(event);
    viewer.redraw();
  });
  matrix.canvas.addEventListener("click", (event) => {
    matrix.pointer = pointOf(event);
    const { row, column } = matrix.actorsAt(matrix.pointer);
    const actor = row ?? column;
    if (actor) viewer.selectAndShow((matrix.scrolledTo = actor.serial));
    viewer.redraw();
  });
  matrix.scroller.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const actor = step && matrix.neighbour(viewer.life?.serial ?? 0, step);
    if (!actor) return;
    event.preventDefault();
    viewer.selectAndShow(actor.serial);
    viewer.redraw();
  });
}

/**
 * Returns whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("select, input:not([type=range])")) return true;
  if (target.matches("input, #matrix")) return /^(Arrow|Home|End|Page)/.test(key);
  return target.matches("button") && key === " ";
}

/** @param {Viewer} viewer */
function bindKeys(viewer) {
  const { playback, map } = viewer;
  /** @type {Record<string, (stride: number) => void>} */
  const actions = {
    " ": () => playback.toggle(),
    arrowleft: (stride) => playback.goTo(playback.index - stride),
    arrowright: (stride) => playback.goTo(playback.index + stride),
    home: () => playback.goTo(0),
    end: () => playback.goTo(playback.last),
    "[": () => viewer.jumpToChange(viewer.side, -1),
    "]": () => viewer.jumpToChange(viewer.side, 1),
    "/": () => element("search-text", HTMLElement).focus(),
    t: () => viewer.chooseNextSide(),
    n: () => viewer.selectNext(),
    escape: () => viewer.select(0),
    c: () => viewer.toggleFollow(),
    l: () => (viewer.withLabels = !viewer.withLabels),
    w: () => viewer.pan(0, -PAN_STEP),
    a: () => viewer.pan(-PAN_STEP, 0),
    s: () => viewer.pan(0, PAN_STEP),
    d: () => viewer.pan(PAN_STEP, 0),
    "+": () => map.camera.zoomBy(ZOOM_STEP),
    "=": () => map.camera.zoomBy(ZOOM_STEP),
    "-": () => map.camera.zoomBy(1 / ZOOM_STEP),
    f: () => viewer.fit(),
  };
  addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event))
      return;
    event.preventDefault();
    action(event.shiftKey ? 10 : 1);
    viewer.redraw();
  });
}

/** @param {Viewer} viewer */
function bindControls(viewer) {
  for (const bind of [
    bindButtons,
    bindPlaybackHold,
    bindSeeking,
    bindMap,
    bindMatrix,
    bindKeys,
    bindSearch,
  ]) {
    bind(viewer);
  }
  new ResizeObserver(() => viewer.redraw()).observe(viewer.map.canvas);
  // A pending write may replace the hash before this event arrives, so the event's own is read.
  addEventListener("hashchange", ({ newURL }) => {
    viewer.address.read(newURL);
    viewer.redraw();
  });
}
