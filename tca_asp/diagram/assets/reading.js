// Reads lists of names, and implications between them, into items. This is a part of the grammar of
// names/statements.py, and whatever it takes must mean the same there.
class Unreadable extends Error {}

const pattern = (source, flags) => new RegExp(source, "su" + flags);
const NEGATION = String.raw`(?:[nN][oO][tT]\s+|[-¬!~]\s*)`;
const ARROW = "->|→|⇒|=>";
const NEGATED = pattern(`^${NEGATION}`, "");
const NEEDS_QUOTES = pattern(String.raw`^(?:${NEGATION}|["'\s]|$)|[,，→\n\r]|->|\s=>(?:\s|$)|\s$`, "");
const MAY_END = pattern(String.raw`[,，→∧、⇒]|->|(?<!\S)=>(?!\S)|$`, "g");
const QUOTED = pattern(
  String.raw`(?<before>\s*(?<negation>${NEGATION}|非\s*)?)(?:"(?<double>(?:[^"\\]|\\.|"")*)"|'(?<single>[^']*)'|“(?<curly>.*?)”)` +
  String.raw`(?<sign>[\-+⁺⁻])?\s*(?<end>[,，∧、]|${ARROW}|$)`, "y");
// Python reads these as sets even where some names have such brackets.
const SETS = /^\s*(?:∅|\{.*\}|\(.*[,，].*\))\s*→\s*(?:∅|\{.*\}|\(.*[,，].*\))\s*$/s;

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

// In quotes that the name does not hold, so that it needs no backslash.
function inQuotes(name) {
  if (!/["\\]/.test(name)) return `"${name}"`;
  if (!name.includes("'")) return `'${name}'`;
  return name.includes("”") ? `"${name.replace(/["\\]/g, "\\$&")}"` : `“${name}”`;
}

// A name in a form that reads back as itself.
const written = (name) => (NEEDS_QUOTES.test(name) || /[∧、⇒]/.test(name) ? inQuotes(name) : name);

class Reader {
  constructor(side) {
    const { names, noun, positions } = side;
    Object.assign(this, { side, names, noun, positions, conditions: new Map(side === attributes ? data.conditions : []) });
  }

  // The premise and the conclusion, each in rising order.
  implication(text) {
    if (SETS.test(text)) throw new Unreadable("Write lists in place of sets: a, not b -> c.");
    const sides = this.sides(text);
    if (sides.length !== 2) throw new Unreadable("An implication has one arrow: premise -> conclusion.");
    return sides.map((items) => [...new Set(items)].sort((a, b) => a - b));
  }

  // The items between the arrows.
  sides(text) {
    const sides = [[]];
    for (let step = { end: ",", next: 0 }; step.end; ) {
      this.start = step.next;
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
    const opensName = (name) => name[0] === "“" && text.startsWith(name, start + quoted.groups.before.length);
    if (quoted && !this.names.some(opensName)) {
      const { negation, single, curly, double = "", sign, end } = quoted.groups;
      const name = single || curly || double.replace(/\\([\\"])|"(")/g, "$1$2");
      const isNegated = Boolean(negation) !== ["⁻", "-"].includes(sign);
      const meant = isNegated ? undefined : this.conditions.get(name);
      return { items: meant ?? [this.named(name, isNegated)], end, next: QUOTED.lastIndex };
    }
    return firstOf(...candidates.map((candidate) => () => {
      const meant = ["", "∅"].includes(candidate.word) ? [] : this.conditions.get(candidate.word);
      return { ...candidate, items: (candidate === candidates.at(-1) && meant) || [this.literal(candidate.word)] };
    }));
  }

  // One name, with any sign of negation but without quotes.
  literal(text) {
    const rest = text.replace(NEGATED, "");
    const isName = (name) => this.positions.has(name) || this.positions.has(`${name}#1`);
    if (isName(text)) {
      if (rest === text || !isName(rest)) return this.named(text);
      throw new Unreadable(`“${text}” is ambiguous: write ${written(text)} for that ${this.noun}, or not ${inQuotes(rest)} for the negation.`);
    }
    if (rest !== text) return this.named(rest, true);
    if (/[⁺⁻]$/.test(text)) return this.named(text.slice(0, -1), text.endsWith("⁻"));
    if (this.find(text) !== undefined) return this.named(text);
    if (text.startsWith("非")) return this.named(text.slice(1).trimStart(), true);
    if (/^[^=]*[-+]$/.test(text)) return this.named(text.slice(0, -1), text.endsWith("-"));
    return this.named(text);
  }

  named(name, isNegated = false) {
    const unescaped = name.replace(/\\(?:([nrt])|x([0-9a-f]{2}))/g, (_, letter, code) =>
      (letter ? { n: "\n", r: "\r", t: "\t" }[letter] : String.fromCharCode(parseInt(code, 16))));
    const item = this.find(name) ?? this.find(unescaped);
    if (item !== undefined) return isNegated ? this.negated(item) : item;
    if (this.positions.has(`${name}#1`)) throw new Unreadable(`Several ${this.noun}s are named “${name}”: write ${name}#1 for the first.`);
    throw Object.assign(new Unreadable(`No ${this.noun} is named “${name}”.`), { reader: this, word: name, start: this.start });
  }

  find(name) {
    return this.positions.get(name) ?? this.positions.get(name.trim().normalize("NFC"));
  }

  negated(item) {
    return (item + this.names.length) % (2 * this.names.length);
  }
}
