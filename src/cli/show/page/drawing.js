// Sets up canvases, and draws the markers that stand for actors, ghosts and contacts.
/* exported element, freshContext, css, drawMarker, drawContact, markerButton, teamOf */

const INK_DARK = "#0e1118";
const INK_LIGHT = "#ffffff";

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser gives no canvas");
  return context;
}

/**
 * Returns a cleared context that matches the screen's pixel density, and measures in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function freshContext(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = contextOf(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** @param {Colour} colour */
function css(colour, alpha = 1) {
  return `rgb(${colour.join(" ")} / ${alpha})`;
}

/**
 * A team that only ever had ghosts in the recording is drawn as no team.
 * @param {Recording} recording
 * @param {number} team
 */
function teamOf({ teams }, team) {
  return /** @type {Team} */ (teams.get(team) ?? teams.get(NO_TEAM));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{x: number, y: number}} at
 * @param {number} radius
 */
function traceDisc(context, { x, y }, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Team} team
 * @param {{x: number, y: number}} at
 * @param {number} radius
 */
function traceMarker(context, { sides, turn, percent }, at, radius) {
  if (sides === 0) {
    traceDisc(context, at, (radius * percent) / 100);
    return;
  }
  const toCorner = (radius * percent) / 100 / Math.cos(Math.PI / sides);
  context.beginPath();
  for (let corner = 0; corner < sides; corner++) {
    const angle = ((turn + (360 * (corner + 0.5)) / sides) * Math.PI) / 180;
    context.lineTo(at.x + toCorner * Math.cos(angle), at.y + toCorner * Math.sin(angle));
  }
  context.closePath();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Team} team
 * @param {{x: number, y: number}} at
 * @param {number} radius
 */
function drawMarker(context, team, at, radius, hollow = false) {
  traceMarker(context, team, at, radius);
  context.lineJoin = "round";
  context.lineWidth = Math.max(1, radius / 5) * (hollow ? 1.4 : 2);
  context.strokeStyle = hollow ? css(team.colour) : INK_DARK;
  context.stroke();
  if (hollow) return;
  context.fillStyle = css(team.colour);
  context.fill();
  if (team.core > 0) {
    traceDisc(context, at, 0.4 * radius);
    context.fillStyle = team.core === 1 ? INK_DARK : INK_LIGHT;
    context.fill();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{x: number, y: number}} at
 * @param {number} radius
 */
function drawContact(context, at, radius) {
  traceDisc(context, at, radius);
  context.lineWidth = Math.max(1, radius / 5);
  context.fillStyle = INK_DARK;
  context.strokeStyle = INK_LIGHT;
  context.fill();
  context.stroke();
  traceDisc(context, at, context.lineWidth);
  context.fillStyle = INK_LIGHT;
  context.fill();
}

/**
 * @param {Team | null} team
 * @param {string} text
 * @param {() => void} onClick
 */
function markerButton(team, text, onClick) {
  const button = document.createElement("button");
  if (team) {
    const icon = button.appendChild(document.createElement("canvas"));
    drawMarker(freshContext(icon, 16, 16), team, { x: 8, y: 8 }, 5);
  }
  button.append(text);
  button.addEventListener("click", onClick);
  return button;
}
