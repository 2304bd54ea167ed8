/* global byId, element, pageData, colour, fixed, clock, surface, sortableTable */
"use strict";

/**
 * @typedef {"before" | "after"} Side
 * @typedef {{rate: number, channels: number, frames: number, lufs: number | null,
 *   true_peak_db: number | null, seam: number | null, loop: {start: number, end: number} | null}} Levels
 * @typedef {{url: string, wrap_url: string | null, waveform: number[], spectrum: (number | null)[]}} Version
 * @typedef {{path: string, material: string, error: string | null, limited_by: string | null,
 *   ceiling_db: number, steps: string[], input: Levels | null, versions: Record<Side, Version> | null,
 *   result: Levels & {gain_db: number, limiter_db: number, seal: string | null} | null}} Asset
 */

(() => {
  const { files, scenarios } = /** @type {{files: Asset[], scenarios: {name: string, report: string, audio: string}[]}} */ (pageData());
  /** @type {Side[]} */
  const sides = ["before", "after"];
  const inks = { before: "first", after: "second" };
  // Both play at once and one is silent, so that switching has no gap.
  const players = { before: new Audio(), after: new Audio() };
  const match = /** @type {HTMLInputElement} */ (byId("match"));
  let file = files[0];
  /** @type {Side} */
  let heard = "after";
  let playingWrap = false;

  /** @param {Side} side */
  const levels = (side) => /** @type {Levels} */ (side === "before" ? file.input : file.result);

  /**
   * The dB that bring a side down to the quieter of the two.
   * @param {Side} side
   */
  function matchingDb(side) {
    const [own, before, after] = [levels(side).lufs, levels("before").lufs, levels("after").lufs];
    return match.checked && own !== null && before !== null && after !== null ? Math.min(before, after) - own : 0;
  }

  /** @param {Side} side @param {Version} version */
  function drawWaveform(side, version) {
    const { pen, width, height } = surface(`${side}-wave`, 110);
    const { loop, frames, rate } = levels(side);
    const middle = height / 2;
    const fullScale = middle / 1.2;
    const step = width / version.waveform.length;
    const ceiling = 10 ** (file.ceiling_db / 20);
    version.waveform.forEach((thousandths, column) => {
      const reach = Math.max((thousandths / 1000) * fullScale, 0.5);
      pen.fillStyle = colour(thousandths > ceiling * 1000 + 1 ? "bad" : inks[side]);
      pen.fillRect(Math.floor(column * step), middle - reach, Math.ceil(step), 2 * reach);
    });
    pen.fillStyle = colour("faint");
    for (const sign of [-1, 1]) pen.fillRect(0, middle + sign * ceiling * fullScale, width, 0.5);
    pen.fillText(`ceiling ${file.ceiling_db} dBTP`, 4, middle - ceiling * fullScale - 3);
    for (const frame of loop ? [loop.start, loop.end] : []) pen.fillRect((frame / frames) * (width - 1), 0, 1, height);
    const time = players[side].currentTime;
    pen.fillStyle = colour("ink");
    if (!playingWrap && time > 0) pen.fillRect(((time * rate) / frames) * width, 0, 1.5, height);
  }

  /** @param {Record<Side, Version>} versions */
  function drawSpectrum(versions) {
    const { pen, width, height } = surface("spectrum", 190);
    const [left, bottom, range] = [32, height - 16, 80];
    const curves = sides.map((side) => versions[side].spectrum.map((db) => (db === null ? -200 : db + matchingDb(side))));
    const top = Math.ceil(Math.max(...curves[0], ...curves[1], -120) / 10) * 10;
    const x = (/** @type {number} */ share) => left + share * (width - left);
    const y = (/** @type {number} */ db) => Math.min(6 + ((top - db) / range) * (bottom - 6), bottom);
    for (let db = top; db >= top - range; db -= 20) {
      pen.fillStyle = colour("rule");
      pen.fillRect(left, y(db), width, 1);
      pen.fillStyle = colour("faint");
      pen.fillText(String(db), 0, y(db) + 4);
    }
    for (const hz of [50, 100, 200, 500, 1000, 2000, 5000, 10000]) {
      const at = x(Math.log10(hz / 20) / 3);
      pen.fillStyle = colour("rule");
      pen.fillRect(at, 6, 1, bottom - 6);
      pen.fillStyle = colour("faint");
      pen.fillText(hz < 1000 ? String(hz) : `${hz / 1000}k`, at - 8, height - 2);
    }
    sides.forEach((side, index) => {
      pen.beginPath();
      curves[index].forEach((db, point, all) => pen.lineTo(x(point / (all.length - 1)), y(db)));
      pen.strokeStyle = colour(inks[side]);
      pen.lineWidth = 1.5;
      pen.stroke();
    });
  }

  function refresh() {
    if (!file.versions) return;
    for (const side of sides) {
      const { lufs, true_peak_db: peak, rate, channels, frames } = levels(side);
      players[side].volume = side === heard ? 10 ** (matchingDb(side) / 20) : 0;
      byId(side).setAttribute("aria-pressed", String(side === heard));
      byId(`${side}-caption`).textContent =
        `${side === "before" ? "Before" : "After"}: ${fixed(lufs)} LUFS, ${fixed(peak)} dBTP, ` +
        `${rate} Hz, ${channels} ch, ${clock(frames / rate)}`;
      drawWaveform(side, file.versions[side]);
    }
    byId("play").textContent = players[heard].paused ? "Play" : "Pause";
    drawSpectrum(file.versions);
  }

  /** @param {boolean} wrap */
  function load(wrap) {
    playingWrap = wrap;
    for (const side of sides) {
      players[side].pause();
      if (file.versions) players[side].src = (wrap && file.versions[side].wrap_url) || file.versions[side].url;
    }
  }

  /** @param {number} seconds */
  function playFrom(seconds) {
    for (const side of sides) {
      players[side].currentTime = seconds;
      // Picking another file while this one is still starting rejects the promise.
      players[side].play().catch(() => refresh());
    }
  }

  /** @param {Asset} chosen */
  function choose(chosen) {
    file = chosen;
    byId("name").textContent = file.path;
    byId("error").textContent = file.error;
    byId("error").hidden = !file.error;
    byId("detail").hidden = !file.versions;
    byId("wrap").toggleAttribute("disabled", !(file.versions && file.versions.after.wrap_url));
    byId("steps").replaceChildren(...file.steps.map((step) => element("li", step)));
    load(false);
    refresh();
  }

  byId("play").onclick = () => {
    if (!players[heard].paused) return sides.forEach((side) => players[side].pause());
    if (playingWrap) load(false);
    return playFrom(players[heard].ended ? 0 : players[heard].currentTime);
  };
  byId("wrap").onclick = () => {
    load(true);
    playFrom(0);
  };
  for (const side of sides) {
    byId(side).onclick = () => {
      heard = side;
      refresh();
    };
    byId(`${side}-wave`).onclick = (click) => {
      if (playingWrap) load(false);
      playFrom(((click.offsetX / byId(`${side}-wave`).clientWidth) * levels(side).frames) / levels(side).rate);
    };
    for (const change of ["timeupdate", "play", "pause"]) players[side].addEventListener(change, refresh);
    players[side].id = `${side}-player`;
    document.body.append(players[side]);
  }
  match.onchange = window.onresize = refresh;

  const lines = sortableTable(byId("files"), [
    { title: "File", value: (row) => row.path, bad: (row) => Boolean(row.error) },
    { title: "Material", value: (row) => row.material },
    { title: "LUFS in", digits: 1, value: (row) => row.input && row.input.lufs },
    { title: "LUFS out", digits: 1, value: (row) => row.result && row.result.lufs },
    { title: "dBTP in", digits: 1, value: (row) => row.input && row.input.true_peak_db,
      bad: (row) => Boolean(row.input && Number(row.input.true_peak_db) > 0) },
    { title: "dBTP out", digits: 1, value: (row) => row.result && row.result.true_peak_db },
    { title: "Gain", digits: 1, value: (row) => row.result && row.result.gain_db },
    { title: "Limiter", digits: 1, value: (row) => row.result && row.result.limiter_db },
    { title: "Seal", value: (row) => row.result && row.result.seal },
    { title: "Stopped by", value: (row) => (row.error ? "error" : row.limited_by), bad: (row) => Boolean(row.error) },
  ], files, choose);

  const filter = /** @type {HTMLInputElement} */ (byId("filter"));
  filter.oninput = () => {
    for (const { row, line } of lines) line.hidden = !`${row.path} ${row.material}`.toLowerCase().includes(filter.value.toLowerCase());
  };

  /** @param {number} direction */
  function pickNeighbour(direction) {
    const shown = [...byId("files").querySelectorAll("tbody tr:not([hidden])")];
    const next = shown[shown.findIndex((line) => line.hasAttribute("aria-selected")) + direction];
    if (!(next instanceof HTMLElement)) return;
    next.click();
    next.scrollIntoView({ block: "nearest" });
  }

  document.onkeydown = (press) => {
    if (press.target === filter || press.ctrlKey || press.metaKey || press.altKey) return;
    const button = new Map([[" ", "play"], ["a", "before"], ["b", "after"], ["w", "wrap"]]).get(press.key.toLowerCase());
    if (button) byId(button).click();
    else if (press.key === "ArrowDown" || press.key === "ArrowUp") pickNeighbour(press.key === "ArrowDown" ? 1 : -1);
    else return;
    press.preventDefault();
  };

  /** @param {string} text @param {string} href */
  const link = (text, href) => Object.assign(element("a", text), { href });
  scenarios.forEach(({ name, report, audio }, index) => byId("scenarios").append(index ? ", " : "Scenarios: ", link(name, report), " (", link("wav", audio), ")"));

  const failures = files.filter((row) => row.error).length;
  byId("summary").textContent = `${files.length - failures} mastered${failures ? `, ${failures} failed` : ""}`;
  (lines.find(({ row }) => row.versions) || lines[0]).line.click();
})();
