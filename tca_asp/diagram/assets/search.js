// Finds the node that has a number, that a name labels, or that a list of names generates. Exact matches come first.
const MATCHES_SHOWN = 5;
// Among the ranks of `closeness`. A name that is spelt C3 comes before the third concept.
const RANKS = { exact: -1, numbered: 1, loose: 3 };
const NUMBERED = /^C(\d+)$/i;

// Also takes a name in another case, or a part of one, if no other name answers as well.
class LooseReader extends Reader {
  find(name) {
    const [best, next] = resembling(this.side, name).filter(({ item }) => item < this.names.length);
    return super.find(name) ?? (best?.rank === next?.rank ? undefined : best.item);
  }
}

// The items of a list such as `b, not a`, or else the complaint.
function listOn(side, text) {
  const read = (reader, rank) => () => {
    const [items, ...rest] = reader.sides(text);
    return { side, items: rest.length ? [] : items, rank };
  };
  try {
    return firstOf(read(new Reader(side), RANKS.exact), read(new LooseReader(side), RANKS.loose));
  } catch (complaint) {
    if (!(complaint instanceof Unreadable)) throw complaint;
    return { items: [], complaint };
  }
}

function matchesOf(text, lists) {
  const named = [attributes, objects].flatMap((side) => resembling(side, text).map(({ item, rank }) => ({ side, items: [item], rank })));
  const found = [...lists.filter(({ items }) => items.length), ...named];
  const node = NUMBERED.exec(text)?.[1] - 1;
  if (node in nodes) found.push({ node, rank: RANKS.numbered });
  const seen = new Set();
  return found
    .sort((a, b) => a.rank - b.rank)
    .filter(({ side, items }) => !seen.has(`${side?.noun} ${items}`) && seen.add(`${side?.noun} ${items}`))
    .map((match) => ({ ...match, node: match.node ?? match.side.generated(match.items) }));
}

// The side on which more of the list could be read is the one that was meant.
function whyNothing(text, lists) {
  if (NUMBERED.test(text)) return [note(`The concepts are C1 to C${nodes.length}.`)];
  const complaints = lists.flatMap(({ complaint }) => complaint ?? []);
  const furthest = complaints.filter(({ start }) => !complaints.some((other) => other.start > start));
  const said = furthest.length === 1 ? furthest[0].message : "No object or attribute matches.";
  return [note(said), ...corrections(byId("search"), furthest)];
}

function search() {
  const text = byId("search").value.trim();
  const lists = [attributes, objects].map((side) => listOn(side, byId("search").value));
  const matches = text ? matchesOf(text, lists) : [];
  const drawn = matches.filter(({ node }) => node !== undefined);
  const best = new Set(drawn.filter(({ rank }) => rank === drawn[0].rank).map(({ node }) => node));
  markNodes("found", (node) => best.has(node));
  const entry = ({ side, items, node }) => (side
    ? [link(() => goTo(node), items.length > 1 ? `${side.noun}s` : side.noun), " ", listed(side, items, itemOf)]
    : link(() => goTo(node), `concept C${node + 1}`));
  const lines = drawn.length ? [bullets(drawn.slice(0, MATCHES_SHOWN).map(entry))] : [];
  if (drawn.length > MATCHES_SHOWN) lines.push(note(`And ${number(drawn.length - MATCHES_SHOWN)} more; type more of the name.`));
  if (text && !drawn.length) {
    lines.push(...(matches.length ? [note("No concept in this diagram has that.")] : whyNothing(text, lists)));
    if (selected !== null) select(null);
  }
  byId("matches").replaceChildren(...lines);
  return drawn[0]?.node;
}

byId("search").addEventListener("input", search);
byId("search").addEventListener("keydown", (event) => {
  const node = event.key === "Enter" && !event.isComposing ? search() : undefined;
  if (node !== undefined) goTo(node);
});
