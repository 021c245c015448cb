// Line drawings for buttons, each on a square of 24.
import { svg } from "./dom.js";

/** @type {Record<string, string>} */
const STROKES = {
  chronicle: "M12 6C10 4.5 6 4 3 5v14c3-1 7-.5 9 1 2-1.5 6-2 9-1V5c-3-1-7-.5-9 1v14",
  talk: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3M8 10.5h.1m3.9 0h.1m3.9 0h.1",
  person: "M8 8a4 4 0 1 0 8 0 4 4 0 0 0-8 0M4.5 20.5c1-7 14-7 15 0",
  ties: "M9.5 5.5a2.5 2.5 0 1 0 5 0 2.5 2.5 0 0 0-5 0M2.5 18a2.5 2.5 0 1 0 5 0 2.5 2.5 0 0 0-5 0m14 0a2.5 2.5 0 1 0 5 0 2.5 2.5 0 0 0-5 0M10.7 8l-4.4 7.5m7-7.5 4.4 7.5M8 18h8",
  play: "M3 21h18M6 21V9a6 6 0 0 1 12 0v12m-3.5-8h.1",
  meddle: "M4 20 14 10m3-7v2m0 4v2m-4-4h2m4 0h2M7 4v3M5.5 5.5h3M19 16v3m-1.5-1.5h3",
  time: "M6 3h12M6 21h12M7.5 3c0 10 9 8 9 18m0-18c0 10-9 8-9 18",
  table: "M10 4h10v15H10zM7 6.5 3 7.5 6.5 21l3-.8",
  ball: "M2.5 8c3-1.5 6-1 9.5.5C15.5 7 18.5 6.5 21.5 8c0 9-6 10.5-9.5 6.5-3.5 4-9.5 2.5-9.5-6.5m4 3.5 2.5.5m8.5-.5-2.5.5",
  admin: "M3 15.5a4.5 4.5 0 1 0 9 0 4.5 4.5 0 0 0-9 0m7.7-3.2L20 3m-3 3 3 3m-6 0 2 2",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  corners: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
};

/** @param {string} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: STROKES[name] }),
  );
