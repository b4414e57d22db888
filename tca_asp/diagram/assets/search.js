// Finds the node that a name labels, or that a list of names generates. Exact matches come first.
const MATCHES_SHOWN = 5;

// The items of a list such as `b, not a`; none if the text is no such list.
function listOn(side, text) {
  const [items, ...rest] = firstOf(() => new Reader(side).sides(text), () => [[]]);
  return rest.length ? [] : items;
}

function matchesOf(text) {
  const found = [attributes, objects].flatMap((side) => {
    const list = listOn(side, text);
    const similar = resembling(side, text).filter(({ item }) => list.length !== 1 || list[0] !== item);
    return [...(list.length ? [{ side, items: list, rank: -1 }] : []), ...similar.map(({ item, rank }) => ({ side, items: [item], rank }))];
  });
  return found.sort((a, b) => a.rank - b.rank).map((match) => ({ ...match, node: match.side.generated(match.items) }));
}

function search() {
  const text = byId("search").value.trim();
  const matches = text ? matchesOf(text) : [];
  const drawn = matches.filter(({ node }) => node !== undefined);
  const best = new Set(drawn.filter(({ rank }) => rank === drawn[0].rank).map(({ node }) => node));
  markNodes("found", (node) => best.has(node));
  const entry = ({ side, items, node }) =>
    [link(() => goTo(node), items.length > 1 ? `${side.noun}s` : side.noun), " ", listed(side, items, itemOf)];
  const lines = drawn.length ? [bullets(drawn.slice(0, MATCHES_SHOWN).map(entry))] : [];
  if (drawn.length > MATCHES_SHOWN) lines.push(note(`And ${number(drawn.length - MATCHES_SHOWN)} more; type more of the name.`));
  if (text && !drawn.length) lines.push(note(matches.length ? "No concept in this diagram has that." : "No object or attribute matches."));
  byId("matches").replaceChildren(...lines);
  return drawn[0]?.node;
}

byId("search").addEventListener("input", search);
byId("search").addEventListener("keydown", (event) => {
  const node = event.key === "Enter" && !event.isComposing ? search() : undefined;
  if (node !== undefined) goTo(node);
});
