/* global byId, element, pageData, colour, fixed, clock, surface, sortableTable */
"use strict";

/**
 * @typedef {{requests: number, accepted: number, stolen: number, masked?: number, margin_db?: number | null,
 *   median_margin_db?: number | null, masker?: {cue: string, bus: string} | null}} Counts
 * @typedef {Counts & {id: string, marks: number[]}} Lane
 * @typedef {{title: string, duration: number, audio: string, phrases: string[], lanes: Record<string, number[]>,
 *   verdicts: {passed: boolean, subject: string, message: string}[],
 *   summary: Counts & {cues: Record<string, Counts>, output: {lufs: number | null, lra: number, true_peak_db: number | null}},
 *   series: {step: number, lufs: number[], limiter: number[], voices: number[],
 *     buses: {name: string, level: number[], gain: number[]}[]}}} Report
 * @typedef {{values: number[], low: number, high: number, ink: string, hangs?: boolean}} Curve
 */

(() => {
  const report = /** @type {Report} */ (pageData());
  const { series, summary, duration } = report;
  const player = /** @type {HTMLAudioElement} */ (byId("player"));
  const scroll = /** @type {HTMLInputElement} */ (byId("scroll"));
  const [LEFT, AXIS, GRAPH, LANE] = [250, 22, 34, 18];
  // A lane's marks come four numbers at a time.
  const [TIME, FATE, WHY, SOURCE, STRIDE] = [0, 1, 2, 3, 4];
  const fateInks = ["second", "first", "bad", "faint"];
  const extreme = (/** @type {number[]} */ values, /** @type {(a: number, b: number) => number} */ pick) => values.reduce((a, b) => pick(a, b)) / 10;

  /** @param {Lane} lane */
  const trouble = (lane) => (lane.accepted ? (lane.masked || 0) / lane.accepted - Number(lane.median_margin_db) / 1000 : 2);
  /** @type {Lane[]} */
  const lanes = Object.entries(report.lanes).map(([id, marks]) => ({ ...summary.cues[id], id, marks }));
  lanes.sort((a, b) => trouble(b) - trouble(a));

  const deepest = extreme(series.limiter, Math.min);
  const mostVoices = extreme(series.voices, Math.max);
  /** @type {{label: string, note: string, curves: Curve[]}[]} */
  const graphs = [
    { label: "loudness", note: `momentary, −60 to 0 LUFS; most ${fixed(extreme(series.lufs, Math.max))}`, curves: [{ values: series.lufs, low: -60, high: 0, ink: "second" }] },
    { label: "limiter", note: `reduction; most ${fixed(-deepest)} dB`, curves: [{ values: series.limiter, low: Math.min(deepest, -6), high: 0, ink: "bad", hangs: true }] },
    { label: "voices", note: `most ${mostVoices}`, curves: [{ values: series.voices, low: 0, high: Math.max(mostVoices, 1), ink: "faint" }] },
    ...series.buses.map((bus) => ({
      label: `${bus.name} bus`,
      note: bus.gain.some((gain) => gain < 0) ? `RMS; turned down by up to ${fixed(-extreme(bus.gain, Math.min))} dB` : "RMS",
      curves: [{ values: bus.level, low: -65, high: -5, ink: "second" }, { values: bus.gain, low: -24, high: 0, ink: "first", hangs: true }],
    })),
  ];
  const lanesTop = AXIS + graphs.length * GRAPH + 6;

  const view = { start: 0, length: duration };
  /** @type {{lane: Lane, at: number} | null} */
  let chosen = null;
  const plotWidth = () => byId("timeline").clientWidth - LEFT - 8;
  const toX = (/** @type {number} */ seconds, width = plotWidth()) => LEFT + ((seconds - view.start) / view.length) * width;
  const toSeconds = (/** @type {number} */ x, width = plotWidth()) => view.start + ((x - LEFT) / width) * view.length;

  /** @param {CanvasRenderingContext2D} pen @param {number} height */
  function drawAxis(pen, height) {
    const step = [0.02, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 300, 600].find((size) => (size / view.length) * plotWidth() > 70) || 1800;
    for (let tick = Math.ceil(view.start / step); tick * step <= view.start + view.length; tick++) {
      pen.fillStyle = colour("rule");
      pen.fillRect(toX(tick * step), 4, 1, height);
      pen.fillStyle = colour("faint");
      pen.fillText(clock(tick * step, step < 1 ? 2 : 0), toX(tick * step) + 4, 14);
    }
  }

  /**
   * Each pixel shows the most extreme value under it.
   * @param {CanvasRenderingContext2D} pen
   * @param {Curve} curve
   * @param {number} top
   */
  function drawCurve(pen, { values, low, high, ink, hangs }, top) {
    const width = plotWidth();
    pen.fillStyle = colour(ink);
    pen.globalAlpha = 0.75;
    for (let x = LEFT; x < LEFT + width; x++) {
      const first = Math.min(Math.floor(toSeconds(x, width) / series.step), values.length - 1);
      const value = extreme(values.slice(first, Math.max(toSeconds(x + 1, width) / series.step, first + 1)), hangs ? Math.min : Math.max);
      const reach = Math.min(Math.max((value - low) / (high - low), 0), 1) * (GRAPH - 3);
      if (hangs) pen.fillRect(x, top + 2, 1, GRAPH - 3 - reach);
      else pen.fillRect(x, top + GRAPH - 1 - reach, 1, reach);
    }
    pen.globalAlpha = 1;
  }

  /**
   * At most one mark of each fate is drawn in a pixel.
   * @param {CanvasRenderingContext2D} pen
   * @param {Lane} lane
   * @param {number} top
   */
  function drawLane(pen, { marks }, top) {
    const width = plotWidth();
    for (const fate of [3, 0, 1, 2]) {
      pen.fillStyle = colour(fateInks[fate]);
      let drawn = -1;
      for (let at = 0; at < marks.length; at += STRIDE) {
        const x = marks[at + FATE] === fate ? Math.floor(toX(marks[at + TIME] / 1000, width)) : -1;
        if (x === drawn || x < LEFT || x > LEFT + width) continue;
        if (fate === 3) pen.fillRect(x, top + LANE - 5, 1, 4);
        else pen.fillRect(x, top + 2, 2, LANE - 8);
        drawn = x;
      }
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {string} text @param {string} ink @param {number} y */
  function drawLabel(pen, text, ink, y) {
    pen.fillStyle = colour(ink);
    pen.fillText(text.length > 42 ? `…${text.slice(-41)}` : text, 8, y, LEFT - 14);
  }

  function draw() {
    const { pen, width, height } = surface("timeline", lanesTop + lanes.length * LANE + 4);
    drawAxis(pen, height);
    graphs.forEach((graph, index) => {
      const top = AXIS + index * GRAPH;
      pen.fillStyle = colour("rule");
      pen.fillRect(0, top + GRAPH - 1, width, 1);
      drawLabel(pen, graph.label, "ink", top + 14);
      drawLabel(pen, graph.note, "faint", top + 27);
      for (const curve of graph.curves) drawCurve(pen, curve, top);
    });
    lanes.forEach((lane, index) => {
      const top = lanesTop + index * LANE;
      const isChosen = chosen && chosen.lane === lane;
      pen.fillStyle = colour(isChosen ? "chosen" : "rule");
      pen.fillRect(0, isChosen ? top : top + LANE - 0.5, width, isChosen ? LANE : 0.5);
      drawLabel(pen, lane.accepted ? lane.id : `${lane.id} (never heard)`, lane.accepted ? "ink" : "bad", top + 13);
      drawLane(pen, lane, top);
      pen.strokeStyle = colour("ink");
      if (chosen && isChosen) pen.strokeRect(Math.max(toX(lane.marks[chosen.at] / 1000), LEFT) - 3.5, top + 0.5, 8, LANE - 1);
    });
    scroll.disabled = view.length >= duration;
    scroll.value = String(view.start / (duration - view.length) || 0);
    moveCursor();
  }

  function moveCursor() {
    const x = toX(player.currentTime);
    byId("cursor").style.left = `${x}px`;
    byId("cursor").hidden = x < LEFT || x > LEFT + plotWidth();
    byId("time").textContent = `${clock(player.currentTime)} / ${clock(duration)}`;
    byId("play").textContent = player.paused ? "Play" : "Pause";
  }

  /** @param {number} start @param {number} length */
  function show(start, length) {
    view.length = Math.min(Math.max(length, 0.2), duration);
    view.start = Math.min(Math.max(start, 0), duration - view.length);
    draw();
  }

  /** @param {number} seconds */
  function playFrom(seconds) {
    player.currentTime = Math.max(seconds, 0);
    player.play().catch(moveCursor);
  }

  /** @param {Lane} lane @param {number} at */
  function choose(lane, at) {
    const { marks } = lane;
    const seconds = marks[at + TIME] / 1000;
    const source = report.phrases[marks[at + SOURCE]];
    chosen = { lane, at };
    byId("explanation").replaceChildren(
      element("strong", `${clock(seconds, 3)} ${lane.id} `, fateInks[marks[at + FATE]]),
      `${report.phrases[marks[at + WHY]]}${source ? ` (${source})` : ""}`,
    );
    playFrom(seconds);
    show(seconds < view.start || seconds > view.start + view.length ? seconds - view.length / 2 : view.start, view.length);
  }

  byId("timeline").onclick = ({ offsetX, offsetY }) => {
    if (offsetX < LEFT - 6) return;
    const lane = lanes[Math.floor((offsetY - lanesTop) / LANE)];
    const onDrops = (offsetY - lanesTop) % LANE > LANE - 6;
    const width = plotWidth();
    let [nearest, distance] = [-1, 8];
    for (let at = 0; lane && at < lane.marks.length; at += STRIDE) {
      const away = Math.abs(toX(lane.marks[at + TIME] / 1000, width) - offsetX) + ((lane.marks[at + FATE] === 3) === onDrops ? 0 : 4);
      if (away < distance) [nearest, distance] = [at, away];
    }
    if (nearest >= 0) choose(lane, nearest);
    else playFrom(toSeconds(offsetX));
  };

  /** @param {number} factor @param {number} about */
  const zoom = (factor, about) => show(about - (about - view.start) * factor, view.length * factor);
  const focus = () => Math.min(Math.max(player.currentTime, view.start), view.start + view.length);
  byId("zoom-in").onclick = () => zoom(0.5, focus());
  byId("zoom-out").onclick = () => zoom(2, focus());
  byId("timeline").addEventListener("wheel", (turn) => {
    if (!turn.ctrlKey) return;
    turn.preventDefault();
    zoom(turn.deltaY > 0 ? 1.25 : 0.8, toSeconds(turn.offsetX));
  }, { passive: false });
  scroll.oninput = () => show(Number(scroll.value) * (duration - view.length), view.length);
  byId("play").onclick = () => (player.paused ? playFrom(player.ended ? 0 : player.currentTime) : player.pause());
  document.onkeydown = (press) => {
    const step = { ArrowLeft: -STRIDE, ArrowRight: STRIDE }[press.key];
    if (press.key === " ") byId("play").click();
    else if (step && chosen && chosen.at + step >= 0 && chosen.at + step < chosen.lane.marks.length) choose(chosen.lane, chosen.at + step);
    else return;
    press.preventDefault();
  };

  function follow() {
    moveCursor();
    if (!player.paused) requestAnimationFrame(follow);
  }
  player.onplay = player.onpause = player.onseeked = follow;
  window.onresize = draw;

  const bytes = Uint8Array.from(atob(report.audio), (letter) => letter.charCodeAt(0));
  player.src = URL.createObjectURL(new Blob([bytes], { type: "audio/ogg" }));
  byId("title").textContent = report.title;
  const failures = report.verdicts.filter((verdict) => !verdict.passed);
  byId("summary").textContent =
    `${fixed(summary.output.lufs)} LUFS, range ${fixed(summary.output.lra)} LU, ${fixed(summary.output.true_peak_db)} dBTP; ` +
    `${summary.requests} requests, ${summary.accepted} accepted, ${summary.stolen} stolen` +
    (report.verdicts.length ? `; ${report.verdicts.length - failures.length} of ${report.verdicts.length} expectations met` : "");
  byId("failures").hidden = !failures.length;
  byId("verdicts").append(...failures.map((verdict) => element("li", `${verdict.subject}: ${verdict.message}`, "lines")));
  sortableTable(byId("cues"), [
    { title: "Cue", value: (lane) => lane.id, bad: (lane) => !lane.accepted },
    { title: "Requests", digits: 0, value: (lane) => lane.requests },
    { title: "Accepted", digits: 0, value: (lane) => lane.accepted },
    { title: "Stolen", digits: 0, value: (lane) => lane.stolen },
    { title: "Masked", digits: 0, value: (lane) => lane.masked },
    { title: "Median margin, dB", digits: 1, value: (lane) => lane.median_margin_db },
    { title: "Worst margin, dB", digits: 1, value: (lane) => lane.margin_db },
    { title: "Then masked by", value: (lane) => (lane.masker ? `${lane.masker.cue} (${lane.masker.bus} bus)` : null) },
  ], lanes, (lane) => choose(lane, 0));
  draw();
})();
