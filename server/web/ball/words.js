// From statements to plain words, and back. A phrase has each argument's type in braces.
import { capital, sentence } from "../words.js";

/** @typedef {{type?: string, name: string, args: Term[]}} Term */

const OWN_PHRASES = {
  "lies-in": "{Item|Gadget|Mask} is in {Location}",
  "missing-from": "{Item|Gadget|Mask} is not in {Location}",
  "has-item": "{Mask|Character} has {Item}",
  "wears-mask": "{Character} is behind {Mask}",
  "is-in": "{Mask|Character} was in {Location}",
  liar: "{Mask|Character} told a falsehood",
  "took-off": "{Character} took off {Mask}",
  used: "{Mask|Character} used {Gadget}",
  "has-flag": "{Character} knows of {Flag}",
  "flag-set": "{Flag}: yes",
  "flag-unset": "{Flag}: not yet",
};
const SLOT = /\{([^}]*)\}/g;
const FACES = {
  Moth: "🦋",
  Pig: "🐷",
  Dragon: "🐲",
  Swan: "🦢",
  Owl: "🦉",
  Stag: "🦌",
  Fox: "🦊",
  Horse: "🐴",
};

/** @param {any} object @param {string} key */
const own = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);
/** @param {string} type @param {string} id */
export const termText = (type, id) => (/[(),]/.test(id) ? `${type}::"${id}"` : `${type}::${id}`);

/** Reads a fact or a term as the server writes it, into {type, name, args}. @param {string} text */
export function parse(text) {
  const tokens = [...(text.match(/"[^"]*"|::|[(),]|[^\s(),:"]+/g) ?? [])];
  const next = () => {
    /** @type {Term} */
    const node = { name: tokens.shift() ?? "", args: [] };
    if (tokens[0] === "::")
      [node.type, node.name] = [node.name, tokens.splice(0, 2)[1].replaceAll('"', "")];
    if (tokens[0] === "(") while (tokens.shift() !== ")") node.args.push(next());
    return node;
  };
  return next();
}

/** Splits a list at the commas that are outside every bracket. @param {string} text */
function outermost(text) {
  const parts = [""];
  let depth = 0;
  for (const token of text.match(/"[^"]*"|./g) ?? []) {
    depth += Number(token === "(") - Number(token === ")");
    if (token === "," && !depth) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** @param {import("./ball.js").Scene} scene */
export function wording({ names, phrases }) {
  const allPhrases = { ...OWN_PHRASES, ...phrases };
  /** @param {string} type @param {string} id @returns {string} */
  function name(type, id) {
    const given = own(own(names, type), id) ?? id;
    if (type === "Flag") return id.replaceAll("-", " ");
    return type === "Mask" || type === "Location" || type === "Title" ? `the ${given}` : given;
  }
  /** @param {Term} term @returns {string} */
  const term = ({ type = "", name: id, args }) =>
    args.length ? `${id.toLowerCase()} ${args.map(term).join(", ")}` : name(type, id);
  /** @param {string} text */
  function fact(text) {
    const { name: predicate, args } = parse(text);
    const phrase = own(allPhrases, predicate);
    const words = args.map(term);
    if (phrase?.match(SLOT)?.length !== args.length)
      return capital(
        [words[0], predicate.replaceAll("-", " "), words.slice(1).join(", ")]
          .filter(Boolean)
          .join(" "),
      );
    return capital(phrase.replace(SLOT, () => words.shift() ?? ""));
  }
  /** A rule as a sentence, in which `M: Mask` and then `M` read as "mask M". @param {string} text */
  function rule(text) {
    /** @type {Map<string, string>} */ const kinds = new Map();
    const bare = text.replace(/\b(\w+): (\w+)/g, (_, variable, type) => {
      kinds.set(variable, type === "Character" ? "guest" : type.toLowerCase());
      return variable;
    });
    const named = bare.replace(/"[^"]*"|[\w:-]+/g, (word) =>
      kinds.has(word) ? `Variable::"${kinds.get(word)} ${word}"` : word,
    );
    /** @param {string} part */
    const clause = (part) => {
      const [a, b] = part.split(" != ");
      if (b) return `${term(parse(a))} is not ${term(parse(b))}`;
      return fact(part).replace(/^(Guest|Mask|The) /, (word) => word.toLowerCase());
    };
    const [head, body] = named.split(" :- ");
    return sentence(
      `${clause(head)}${body ? ` if ${outermost(body).map(clause).join(", and ")}` : ""}`,
    );
  }
  /** The server's reason for refusing a move, with names in place of ids. @param {string} detail */
  const refusal = (detail) =>
    sentence(
      detail
        .replace(/^(is|has|needs) /, (verb) => (verb === "has " ? "you have " : `that ${verb}`))
        .replace(/\bthey hold\b/, "you hold")
        .replace(/\w+::[\w-]+|(?<=\b(?:needs|no) )[\w-]+$/g, (id) =>
          id.includes("::") ? term(parse(id)) : name("Item", id),
        )
        .replace("no the ", "no "),
    );
  /** @param {string[]} types */
  const choices = (types) =>
    types.flatMap((type) =>
      Object.keys(own(names, type) ?? {}).map((id) => [termText(type, id), name(type, id)]),
    );
  return {
    name,
    fact,
    rule,
    refusal,
    choices,
    term: (/** @type {string} */ text) => term(parse(text)),
    face: (/** @type {string} */ text) =>
      text.startsWith("Mask::") ? (own(FACES, parse(text).name) ?? "🎭") : "🙂",
    // What a player can say by menus: each phrase whose every slot has something to choose from.
    sayable: () =>
      Object.entries(allPhrases)
        .map(([predicate, phrase]) => ({
          predicate,
          label: phrase.replace(SLOT, "…"),
          between: phrase.split(SLOT).filter((_, i) => i % 2 === 0),
          slots: [...phrase.matchAll(SLOT)].map(([, types]) => choices(types.split("|"))),
        }))
        .filter(({ slots }) => slots.length && slots.every((slot) => slot.length)),
  };
}
