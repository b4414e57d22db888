// Names and sentences as elements. Users' text only ever becomes text nodes.
const NAMES_SHOWN = 12;
const NAMES_ADDED = 500;
const CORRECTIONS_SHOWN = 3;
const LETTERS_PER_SLIP = 3; // With more slips than that, unrelated words begin to match.

function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content.flat(Infinity));
  return made;
}
const paragraph = (...content) => element("p", "", content);
const note = (...content) => element("p", "note", content);
const bullets = (entries) => element("ul", "", entries.map((entry) => element("li", "", entry)));
const link = (onclick, ...content) => Object.assign(element("button", "link", content), { onclick });
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const spaced = (pieces) => pieces.flatMap((piece, at) => (at ? [" ", piece] : [piece]));

const nameOf = (side, item) => element("span", "name", side.names[side.position(item)]);
const literalOf = (side, item) => (side.part(item) ? element("span", "negated", element("i", "not", "not "), nameOf(side, item)) : nameOf(side, item));
// A user's encoding may have parts that are no negations.
const itemOf = (side, item) =>
  (data.signed || side.parts.length === 1 ? literalOf(side, item) : [`${side.parts[side.part(item)]}: `, nameOf(side, item)]);

// The first few items, and a link that shows more of them.
function listed(side, items, show = nameOf, most = NAMES_SHOWN) {
  const list = element("span", "", spaced(items.slice(0, most).map((item) => show(side, item))));
  const extend = () => list.replaceWith(listed(side, items, show, most + NAMES_ADDED));
  if (items.length > most) list.append(" ", link(extend, `and ${number(items.length - most)} more`));
  return list;
}

// How well a name answers what was typed, from 0 for the best; -1 if not at all.
function closeness(name, typed) {
  const [lowName, lowTyped] = [name.toLowerCase(), typed.toLowerCase()];
  return [name === typed, lowName === lowTyped, lowName.startsWith(lowTyped), lowName.includes(lowTyped)].indexOf(true);
}

// The items whose names hold the text, each with its closeness, the closest first. A negated item
// answers only to a negation, so `not sure` finds both that name and the negation of `sure`.
function resembling(side, text) {
  const unquoted = (words) => words.replace(/^["'“](.*?)["'”]?$/s, "$1");
  const positive = text.replace(NEGATED, "").replace(/^非\s*|⁻$/, "");
  const asked = [[text, 0], [unquoted(text), 0], ...(positive === text ? [] : [[unquoted(positive), side.names.length]])];
  const found = asked.flatMap(([typed, first]) => side.names.map((name, at) => ({ item: first + at, rank: closeness(name, typed) })));
  const seen = new Set();
  return found
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .filter(({ item }) => !seen.has(item) && seen.add(item));
}

// How many letters must be added, dropped, changed, or swapped with the next, to turn one into the other.
function slips(one, other) {
  const rows = [range(other.length + 1)];
  for (let a = 1; a <= one.length; a++) {
    const row = (rows[a] = [a]);
    for (let b = 1; b <= other.length; b++) {
      const swapped = a > 1 && b > 1 && one[a - 1] === other[b - 2] && one[a - 2] === other[b - 1];
      const changed = swapped ? rows[a - 2][b - 2] + 1 : rows[a - 1][b - 1] + (one[a - 1] !== other[b - 1]);
      row[b] = Math.min(changed, row[b - 1] + 1, rows[a - 1][b] + 1);
    }
  }
  return rows.at(-1).at(-1);
}

// Links that put a near name in the place of the unknown word of a Reader's complaint.
function corrections(input, complaints) {
  const near = complaints.filter(({ word }) => word).flatMap(({ reader, word, start }) => {
    const allowed = Math.round(word.length / LETTERS_PER_SLIP);
    const slipsTo = (piece) => (Math.abs(piece.length - word.length) > allowed ? Infinity : slips(piece.toLowerCase(), word.toLowerCase()));
    return [...reader.names, ...reader.conditions.keys()]
      .map((name) => ({ name, word, start, count: Math.min(...[name, ...name.split(/[=\s]/)].map(slipsTo)) }))
      .filter(({ count }) => count <= allowed);
  });
  function correct({ name, word, start }) {
    const at = input.value.indexOf(word, start);
    const quotes = Number(/["'“]/.test(input.value[at - 1] ?? ""));
    input.setRangeText(quotes ? inQuotes(name) : written(name), at - quotes, at + word.length + quotes, "end");
    input.focus({ preventScroll: true });
    input.dispatchEvent(new Event("input"));
  }
  const links = near.filter(({ word }) => input.value.includes(word)).sort((a, b) => a.count - b.count).slice(0, CORRECTIONS_SHOWN)
    .map((each) => link(() => correct(each), element("span", "name", each.name)));
  return links.length ? [paragraph("Did you mean ", spaced(links), "?")] : [];
}
