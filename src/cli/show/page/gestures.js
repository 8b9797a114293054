// Turns the mouse, the wheel and fingers on the map into points, taps, pans and zooms.
/* exported bindGestures */

const ZOOM_STEP = 1.4;

/** A pointer that moves fewer pixels than this makes a tap, and no pan. */
const TAP_SLOP = 6;

/**
 * All points are pixels of the canvas. `point` gets null when the mouse leaves.
 * @typedef {{point: (at: Point | null) => void, tap: (at: Point, byTouch: boolean) => void,
 *   pan: (x: number, y: number) => void,
 *   zoom: (factor: number, pivot: Point, shift: Point) => void}} Gestures
 */

/** @param {MouseEvent} event */
function pointOf(event) {
  return { x: event.offsetX, y: event.offsetY };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distanceBetween(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * @param {HTMLElement} canvas
 * @param {Gestures} gestures
 */
function bindGestures(canvas, { point, tap, pan, zoom }) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let isTap = false;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    isTap = pressed.size === 1;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
    if (event.pointerType !== "touch") point(to);
    if (!from || (isTap && distanceBetween(from, to) < TAP_SLOP)) return;
    isTap = false;
    pressed.set(event.pointerId, to);
    const other = [...pressed.values()].find((at) => at !== to);
    if (other) {
      // A pinch zooms about the point between the fingers, and shifts the map along with it.
      const ratio =
        Math.max(distanceBetween(to, other), 1) / Math.max(distanceBetween(from, other), 1);
      const middle = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
      zoom(ratio, middle, { x: (from.x - to.x) / 2, y: (from.y - to.y) / 2 });
    } else {
      pan(from.x - to.x, from.y - to.y);
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (!pressed.delete(event.pointerId) || !isTap) return;
    point(pointOf(event));
    tap(pointOf(event), event.pointerType === "touch");
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") point(null);
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(ZOOM_STEP ** clamp(-event.deltaY / 100, -1, 1), pointOf(event), { x: 0, y: 0 });
  });
}
