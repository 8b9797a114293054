// Keeps the view in the hash of the page's address, such as #frame=120&side=0&actor=205.
// Anything in a hash that does not fit the page is ignored.
/* exported Address */

/** Browsers refuse to change the address much more often than once in this many milliseconds. */
const ADDRESS_INTERVAL = 400;

class Address {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.writtenAt = -Infinity;
    this.timer = 0;
  }

  format() {
    const { data, playback, history, side, life, following, map } = this.viewer;
    const { frame } = data.entries[playback.index];
    const fields = new URLSearchParams({ frame });
    const refreshes = playback.index - entryOfFrame(data.entries, BigInt(frame));
    if (refreshes > 0) fields.set("refresh", String(refreshes));
    if (side !== ALL_SIDES) fields.set("side", teamOf(data, side).name);
    if (life) {
      fields.set("actor", life.name);
      const namesakes = history.livesNamed(life.name);
      if (namesakes.length > 1) fields.set("spawn", String(namesakes.indexOf(life) + 1));
    }
    const { centre, zoom, isFitted } = map.camera;
    if (!isFitted) {
      const round = (/** @type {number} */ value) => String(Number(value.toFixed(3)));
      for (const [name, value] of Object.entries({ ...centre, zoom }))
        fields.set(name, round(value));
    }
    if (following) fields.set("follow", "1");
    return `#${fields.toString()}`;
  }

  /** Writes the view to the address now or, if the last write was recent, soon. */
  write() {
    clearTimeout(this.timer);
    const wait = this.writtenAt + ADDRESS_INTERVAL - performance.now();
    if (wait > 0) {
      this.timer = window.setTimeout(() => this.write(), wait);
      return;
    }
    const hash = this.format();
    if (hash === location.hash) return;
    this.writtenAt = performance.now();
    window.history.replaceState(null, "", hash);
  }

  /** @param {string} url */
  read(url) {
    const { viewer } = this;
    const { data, playback, history, map } = viewer;
    const fields = new URLSearchParams(new URL(url).hash.slice(1));
    const number = (/** @type {string} */ name) => parseFloat(fields.get(name) ?? "");

    if (!playback.goToFrame(fields.get("frame") ?? "")) playback.goTo(0);
    const refreshed = playback.index + number("refresh");
    if (data.entries[refreshed]?.frame === data.entries[playback.index].frame)
      playback.goTo(refreshed);

    viewer.side =
      viewer.teams.find((team) => teamOf(data, team).name === fields.get("side")) ?? ALL_SIDES;
    const namesakes = history.livesNamed(fields.get("actor") ?? "");
    viewer.life =
      namesakes[number("spawn") - 1] ??
      namesakes.find((life) => isAlive(life, playback.index)) ??
      namesakes.at(0);
    viewer.following = viewer.life !== undefined && fields.get("follow") === "1";

    map.camera.fit();
    const [x, y, zoom] = ["x", "y", "zoom"].map(number);
    if (Number.isFinite(x + y)) map.camera.centreOn({ x, y });
    if (Number.isFinite(zoom)) map.camera.setZoom(zoom);
  }
}
