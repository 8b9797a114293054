// Sets up canvases, and draws the markers that stand for actors, ghosts and contacts.
/* exported freshContext, css, drawMarker, drawContact, markerIcon, teamOf, teamTitle, INK_QUIET */

const INK_DARK = "#0e1118";
const INK_LIGHT = "#ffffff";
const INK_QUIET = "#9aa3b5";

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
 * A team that only ever had ghosts in the page is drawn as no team.
 * @param {PageData} data
 * @param {number} team
 */
function teamOf({ teams }, team) {
  return /** @type {Team} */ (teams.get(team) ?? teams.get(NO_TEAM));
}

/**
 * Returns the team's name as people say it, such as "Team 0" or "red".
 * @param {PageData} data
 * @param {number} team
 */
function teamTitle(data, team) {
  return team === NO_TEAM ? "No team" : teamOf(data, team).name.replace(/^\d+$/, "Team $&");
}

/**
 * Returns the corners of a marker that is not round.
 * @param {Team} team
 * @param {Point} at
 * @param {number} radius
 */
function markerCorners({ sides, turn, percent }, at, radius) {
  const toCorner = (radius * percent) / 100 / Math.cos(Math.PI / sides);
  return Array.from({ length: sides }, (_, corner) => {
    const angle = ((turn + (360 * (corner + 0.5)) / sides) * Math.PI) / 180;
    return { x: at.x + toCorner * Math.cos(angle), y: at.y + toCorner * Math.sin(angle) };
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} at
 * @param {number} radius
 */
function traceDisc(context, { x, y }, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Team} team
 * @param {Point} at
 * @param {number} radius
 */
function traceMarker(context, team, at, radius) {
  if (team.sides === 0) {
    traceDisc(context, at, (radius * team.percent) / 100);
    return;
  }
  context.beginPath();
  for (const { x, y } of markerCorners(team, at, radius)) context.lineTo(x, y);
  context.closePath();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Team} team
 * @param {Point} at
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
 * @param {Point} at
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
 * Returns the team's marker as an element that goes with text.
 * @param {Team} team
 */
function markerIcon(team) {
  const corners = markerCorners(team, { x: 50, y: 50 }, 34).map(({ x, y }) => `${x}% ${y}%`);
  const shape = team.sides === 0 ? "circle(36%)" : `polygon(${corners.join(",")})`;
  const core = [css(team.colour), INK_DARK, INK_LIGHT][team.core];
  const fill = `radial-gradient(${core} 20%, ${css(team.colour)} 24%)`;
  return tag("span", { class: "icon", style: `clip-path: ${shape}; background: ${fill}` });
}
