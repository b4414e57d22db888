// The selected node: its marks, the sentences that explain it, and links to its neighbours.
const NAMES_IN_A_LINK = 4;
const ROLES = {
  comprehensive: "It is shaded because it is comprehensive: its intent has both conditions and decisions.",
  central: "It is solid because it is central: every object with its conditions has its decisions.",
  rule: "It has a ring because it is a central concept that gave a rule: every object with its conditions has its decisions.",
};
let selected = null;

function select(chosen) {
  selected = chosen;
  const none = chosen === null;
  const [up, down] = [uppers, lowers].map((next) => (none ? new Set() : reachable(chosen, next)));
  markNodes("selected", (node) => node === chosen);
  markNodes("up", (node) => node !== chosen && up.has(node));
  markNodes("down", (node) => node !== chosen && down.has(node));
  markNodes("dim", (node) => !none && !up.has(node) && !down.has(node));
  covers.forEach(([lower, upper], at) => drawing.edges[at].classList.toggle("dim", !none && !up.has(lower) && !down.has(upper)));
  drawing.groups.forEach((group, node) => group.setAttribute("tabindex", node === (chosen ?? 0) ? 0 : -1));
  byId("introduction").hidden = !none;
  byId("concept").replaceChildren(...(none ? [] : explanation(chosen)));
  byId("neighbours").replaceChildren(...(none ? [] : [...neighbours(chosen, uppers), ...neighbours(chosen, lowers)]));
  showTable(chosen);
}

function goTo(node) {
  select(node);
  reveal(node);
  drawing.groups[node].focus({ preventScroll: true });
}

// The items of each part of a node's side.
function partsOf(side, node) {
  const items = side.of(node);
  return side.parts.map((_, part) => items.filter((item) => side.part(item) === part));
}

function explanation(node) {
  let explain = explainParts;
  if (data.stock) explain = data.kind === "ae" ? explainAttributes : explainObjects;
  const role = ROLES[data.roles[node]];
  return [
    element("h2", "", `Concept C${node + 1}`),
    ...explain(partsOf(objects, node), partsOf(attributes, node)),
    ...(role ? [note(role)] : []),
  ];
}

function explainObjects([extent], [had, lacked = []]) {
  const claim = (have, lack) => [[have, had], [lack, lacked]]
    .filter(([, items]) => items.length)
    .map(([verb, items], at) => [at ? ", and " : " ", element("b", "", verb), " ", listed(attributes, items)]);
  if (!extent.length) {
    return [paragraph("No object", had.length ? claim("has all of", "lacks all of") : " is in the data", "."), note("So its extent is empty. These attributes are its intent.")];
  }
  const one = extent.length === 1;
  const subject = [one ? "The object " : `The ${counted(extent.length, "object")} `, listed(objects, extent)];
  if (!had.length && !lacked.length) {
    return [paragraph(subject, one ? " has no attribute" : " have nothing in common", hasUnknown ? ", as far as is known." : "."), note("So its intent is empty. Its extent is every object.")];
  }
  return [
    paragraph(subject, one ? claim("has", "lacks") : claim("all have", "all lack"), "."),
    note(`No other object does${one ? "" : ", and they have nothing else in common"}${hasUnknown ? ", as far as is known" : ""}. The objects are the concept's extent, the attributes its intent.`),
  ];
}

function explainAttributes([having, lacking], [intent]) {
  if (!intent.length) return [paragraph("Its intent is empty, so every object has all of it, and also none of it.")];
  const what = intent.length === 1 ? "it" : "them all";
  const claim = (items, one, many) =>
    [items.length ? listed(objects, items) : "no object", " ", element("b", "", items.length > 1 ? many : one), ` ${what}`];
  return [
    paragraph(`Take ${intent.length === 1 ? "the attribute" : "the attributes"} `, listed(attributes, intent), ": ",
      claim(having, "has", "have"), ", and ", claim(lacking, "lacks", "lack"), "."),
    note("The attributes are the concept's intent, and the two groups of objects its extent. No other attribute divides these objects so."),
  ];
}

function explainParts(extent, intent) {
  const lines = (side, parts) => parts.map((items, part) =>
    paragraph(element("b", "", side.parts[part]), ` (${counted(items.length, side.noun)}) `, listed(side, items)));
  return [...lines(objects, extent), ...lines(attributes, intent)];
}

function sizeOf(node) {
  const sizes = partsOf(objects, node).map((items) => items.length);
  return sizes.length === 1 ? counted(sizes[0], "object") : `${sizes.map(number).join(" + ")} objects`;
}

// Each neighbour is named by the attributes in which it differs.
function neighbours(node, next) {
  function entry(other) {
    const change = (word, from, to) => {
      const items = attributes.of(to).filter((item) => !attributes.has(from, item));
      const rest = items.length > NAMES_IN_A_LINK ? ` and ${number(items.length - NAMES_IN_A_LINK)} more` : "";
      return items.length ? [` ${word} `, spaced(items.slice(0, NAMES_IN_A_LINK).map((item) => itemOf(attributes, item))), rest] : [];
    };
    const way = Object.assign(link(() => goTo(other), `C${other + 1} (${sizeOf(other)})`), { value: other });
    return [way, change("adds", node, other), change("drops", other, node)];
  }
  if (!next[node].length) return [];
  return [element("h2", "", next === uppers ? "Just above: more general" : "Just below: more specific"), bullets(leftToRight(next[node]).map(entry))];
}

const leftToRight = (some) => [...some].sort((a, b) => drawing.shown[a].x - drawing.shown[b].x || a - b);

drawing.groups.forEach((group, node) => {
  group.setAttribute("role", "button");
  group.querySelector("title").textContent = `Concept C${node + 1}: click to have it explained, drag to move it`;
});
select(null);
