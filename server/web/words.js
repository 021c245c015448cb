// Numbers and ids, as people read them.

const DAY = 1440;

/** @param {number} n */
const two = (n) => String(Math.floor(n)).padStart(2, "0");

/** "07:55" @param {number} t */
export const timeOfDay = (t) => `${two((t % DAY) / 60)}:${two(t % 60)}`;

/** @param {number} t */
export const dayOf = (t) => Math.floor(t / DAY);

/** @param {number} t */
export const momentText = (t) => `Day ${dayOf(t)}, ${timeOfDay(t)}`;

/** @param {number} n */
export const signed = (n) => `${n <= -0.005 ? "−" : "+"}${Math.abs(n).toFixed(2)}`;

/** "deep talk", for deep_talk. @param {string} id */
export const spaced = (id) => id.replaceAll("_", " ");

/** @param {string} text */
export const capital = (text) => text.replace(/^./u, (first) => first.toUpperCase());

/** With a capital and a full stop. @param {string} text */
export const sentence = (text) => capital(text).replace(/(?<![.?!])$/, ".");

/** A number from 0 to 1 that is always the same for the same text. @param {string} text */
export function scatter(text) {
  let hash = 2166136261;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 16777619);
  hash = Math.imul(hash ^ (hash >>> 15), 2246822507);
  return ((hash ^ (hash >>> 13)) >>> 0) / 2 ** 32;
}

/** The colour that a person wears. @param {string} id @param {number} [light] From 0 to 100. */
export const colourOf = (id, light = 46) => `hsl(${Math.round(scatter(id) * 360)} 50% ${light}%)`;
