/* exported byId, element, pageData, colour, fixed, clock, surface, sortableTable */
"use strict";

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Text is only ever set as text, so names from a user's files cannot become markup.
 * @param {string} tag
 */
function element(tag, text = "", className = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  made.className = className;
  return made;
}

/** @returns {unknown} */
function pageData() {
  return JSON.parse(byId("data").textContent || "");
}

/** @param {string} name A colour of the style sheet. */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** @param {number | null | undefined} value */
function fixed(value, digits = 1) {
  return typeof value === "number" ? value.toFixed(digits) : "–";
}

/** @param {number} seconds */
function clock(seconds, digits = 2) {
  const rounded = Number(seconds.toFixed(digits));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}

/**
 * Clears a canvas and sizes it for the screen. Drawing is in CSS pixels.
 * @param {string} id
 * @param {number} height
 */
function surface(id, height) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId(id));
  const width = canvas.clientWidth;
  canvas.style.height = `${height}px`;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  return { pen, width, height };
}

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number | null | undefined} value
 * @property {number} [digits] Set for a column of numbers.
 * @property {(row: Row) => boolean} [bad]
 */

/**
 * Fills a table whose headings sort it, and gives each row's element.
 * @template Row
 * @param {HTMLElement} table
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {(row: Row) => void} choose
 */
function sortableTable(table, columns, rows, choose) {
  const headings = table.appendChild(element("thead")).appendChild(element("tr"));
  const body = table.appendChild(element("tbody"));
  const lines = rows.map((row) => {
    const line = body.appendChild(element("tr"));
    for (const column of columns) {
      const value = column.value(row);
      const text = typeof value === "string" ? value : fixed(value, column.digits);
      const cell = line.appendChild(element("td", text, column.digits === undefined ? "" : "number"));
      cell.classList.toggle("bad", Boolean(column.bad && column.bad(row)));
    }
    line.onclick = () => {
      for (const other of body.querySelectorAll("[aria-selected]")) other.removeAttribute("aria-selected");
      line.setAttribute("aria-selected", "true");
      choose(row);
    };
    return { row, line };
  });
  for (const column of columns) {
    const heading = headings.appendChild(element("th", column.title, column.digits === undefined ? "" : "number"));
    heading.onclick = () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings.children) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const keyed = lines.map(({ row, line }) => ({ key: column.value(row), line }));
      keyed.sort(({ key: a }, { key: b }) => {
        if (a === null || a === undefined) return 1;
        if (b === null || b === undefined) return -1;
        return sign * (Number(a > b) - Number(a < b));
      });
      for (const { line } of keyed) body.append(line);
    };
  }
  return lines;
}
