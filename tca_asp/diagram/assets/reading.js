// Reads lists of names and implications into items. It follows names/statements.py, step by step.
class Unreadable extends Error {}

const pattern = (source, flags) => new RegExp(source, "su" + flags);
const NEGATION = String.raw`(?:[nN][oO][tT]\s+|[-¬!~]\s*)`;
const ARROW = "->|→|⇒|=>";
const SET = String.raw`∅|\{(?:"(?:[^"\\]|\\.)*"|[^\{\}"])*\}|[\p{L}\p{N}]+`;
const NEGATED = pattern(`^${NEGATION}`, "");
const NEEDS_QUOTES = pattern(String.raw`^(?:${NEGATION}|["'\s]|$)|[,，→\n\r]|->|\s=>(?:\s|$)|\s$`, "");
const MAY_END = pattern(String.raw`[,，→∧、⇒]|->|(?<!\S)=>(?!\S)|$`, "g");
const QUOTED = pattern(
  String.raw`\s*(?<negation>${NEGATION}|非\s*)?(?:"(?<double>(?:[^"\\]|\\.|"")*)"|'(?<single>[^']*)')` +
  String.raw`(?<sign>[⁺⁻])?\s*(?<end>[,，∧、]|${ARROW}|$)`, "y");
const PAPER_SIDE = pattern(
  String.raw`\s*(?:\(\s*(?<positive>${SET})\s*[,，]\s*(?<negative>${SET})\s*\)|(?<only>${SET}))\s*(?<end>${ARROW}|$)`, "y");
const TO_EVERYTHING = pattern(String.raw`(?:${ARROW})\s*(?:${data.everything}|everything)\s*$`, "");
const BEFORE = /^\s*(?:\d+\.|gained|lost|(?:holds|fails)[^:]*:)\s/;
const AFTER = /\(support [\d,]+(?:, [^()]*)?\)\s*$/;

function matchAt(expression, text, start) {
  expression.lastIndex = start;
  return expression.exec(text);
}

// The result of the first reading that succeeds, or else the last one's complaint.
function firstOf(...readings) {
  for (const read of readings.slice(0, -1)) {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
    }
  }
  return readings.at(-1)();
}

// A name in a form that reads back as itself, with backslashes only if it has both kinds of quote.
function written(name) {
  if (!NEEDS_QUOTES.test(name) && !/[∧、⇒]/.test(name)) return name;
  if (/["\\]/.test(name) && !name.includes("'")) return `'${name}'`;
  return `"${name.replace(/["\\]/g, "\\$&")}"`;
}

class Reader {
  constructor({ names, noun, positions }) {
    Object.assign(this, { names, noun, positions });
  }

  // The premise and the conclusion, each in rising order. `everything` stands for those items.
  implication(text, everything) {
    const bare = text.replace(AFTER, "");
    const readings = [text, bare, bare.replace(BEFORE, "")].map((line) => () => {
      const ending = TO_EVERYTHING.exec(line);
      if (!ending) return this.sides(line);
      return firstOf(() => this.sides(line), () => [...this.sides(line.slice(0, ending.index)), everything]);
    });
    const sides = firstOf(...readings);
    if (sides.length !== 2) throw new Unreadable("An implication has one arrow: premise -> conclusion.");
    return sides.map((items) => [...new Set(items)].sort((a, b) => a - b));
  }

  // The items between the arrows.
  sides(text) {
    const sets = this.paperSides(text);
    const plain = () => this.plain(text);
    const paper = () => sets.map(({ only, positive, negative }) =>
      (only ? this.set(only) : [...this.set(positive), ...this.set(negative).map((item) => this.negated(item))]));
    if (!sets.length) return plain();
    const printed = sets[0].end === "→";
    const hasRun = sets.some(({ only }) => only && /^[\p{L}\p{N}]+$/u.test(only));
    if (hasRun && !(printed && this.names.every((name) => [...name].length === 1))) return plain();
    return printed ? firstOf(paper, plain, paper) : firstOf(plain, paper);
  }

  // The sides of text that consists only of sets and pairs of sets; else none.
  paperSides(text) {
    const sides = [];
    for (let start = 0; !sides.length || sides.at(-1).end; start = PAPER_SIDE.lastIndex) {
      const match = matchAt(PAPER_SIDE, text, start);
      if (!match) return [];
      sides.push(match.groups);
    }
    return sides;
  }

  set(text) {
    if (text === "∅") return [];
    if (text.startsWith("{")) {
      const sides = this.plain(text.slice(1, -1));
      if (sides.length > 1) throw new Unreadable("A set cannot hold an arrow.");
      return sides[0];
    }
    const letters = [...text];
    return (letters.every((letter) => this.positions.has(letter)) ? letters : [text]).map((word) => this.named(word));
  }

  plain(text) {
    const sides = [[]];
    for (let step = { end: ",", next: 0 }; step.end; ) {
      step = this.item(text, step.next);
      sides.at(-1).push(...step.items);
      if (ARROW.split("|").includes(step.end)) sides.push([]);
    }
    return sides;
  }

  // What stands at `start`, the separator after it, and where the next item starts.
  item(text, start) {
    const candidates = []; // An unquoted name may hold some separators, so the longest comes first.
    for (let next = start; !["", ",", "，", "→", "->"].includes(candidates[0]?.end); ) {
      const { 0: end, index } = matchAt(MAY_END, text, next);
      next = index + end.length;
      candidates.unshift({ word: text.slice(start, index).trim(), end, next });
    }
    const exact = candidates.find(({ word }) => this.positions.has(word) && !NEEDS_QUOTES.test(word));
    if (exact) return { ...exact, items: [this.named(exact.word)] };
    const quoted = matchAt(QUOTED, text, start);
    if (quoted) {
      const { negation, single, double = "", sign, end } = quoted.groups;
      const name = single || double.replace(/\\([\\"])|"(")/g, "$1$2");
      return { items: [this.named(name, Boolean(negation) !== (sign === "⁻"))], end, next: QUOTED.lastIndex };
    }
    return firstOf(...candidates.map((candidate) => () => {
      const isEmpty = candidate === candidates.at(-1) && ["", "∅"].includes(candidate.word);
      return { ...candidate, items: isEmpty ? [] : [this.literal(candidate.word)] };
    }));
  }

  // One name, with any sign of negation but without quotes.
  literal(text) {
    const rest = text.replace(NEGATED, "");
    if (this.positions.has(text)) {
      if (rest === text || !this.positions.has(rest)) return this.named(text);
      throw new Unreadable(`“${text}” is ambiguous: write ${written(text)} for that ${this.noun}, or not "${rest}" for the negation.`);
    }
    if (rest !== text) return this.named(rest, true);
    if (/[⁺⁻]$/.test(text)) return this.named(text.slice(0, -1), text.endsWith("⁻"));
    if (text.startsWith("非") && this.find(text) === undefined) return this.named(text.slice(1).trimStart(), true);
    return this.named(text);
  }

  named(name, isNegated = false) {
    const unescaped = name.replace(/\\(?:([nrt])|x([0-9a-f]{2}))/g, (_, letter, code) =>
      (letter ? { n: "\n", r: "\r", t: "\t" }[letter] : String.fromCharCode(parseInt(code, 16))));
    const item = this.find(name) ?? this.find(unescaped);
    if (item !== undefined) return isNegated ? this.negated(item) : item;
    if (this.positions.has(`${name}#1`)) throw new Unreadable(`Several ${this.noun}s are named “${name}”: write ${name}#1 for the first.`);
    throw new Unreadable(`No ${this.noun} is named “${name}”.`);
  }

  find(name) {
    return this.positions.get(name) ?? this.positions.get(name.trim().normalize("NFC"));
  }

  negated(item) {
    return (item + this.names.length) % (2 * this.names.length);
  }
}
