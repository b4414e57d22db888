// Tests a typed implication against the cells, and marks what `--highlight` marks (scene.py).
const SUGGESTIONS_SHOWN = 6;
const ofObjects = data.kind === "ae";
const [tested, witnesses] = ofObjects ? [objects, attributes] : [attributes, objects];
const field = byId("implication");

function verdictOn(text) {
  const [premise, conclusion] = new Reader(tested).implication(text);
  const valueOf = (witness, item) => (ofObjects ? cell(tested.position(item), witness) : cell(witness, tested.position(item)));
  const meets = (witness, item) => valueOf(witness, item) === (tested.part(item) === 0);
  const satisfying = range(witnesses.names.length).filter((witness) => premise.every((item) => meets(witness, item)));
  const failing = satisfying.filter((witness) => !conclusion.every((item) => meets(witness, item)));
  const undecided = failing.filter((witness) => conclusion.every((item) => meets(witness, item) || valueOf(witness, item) === null));
  return { premise, conclusion, satisfying, failing, undecided };
}

// Why this diagram has no nodes for the two sides, if it has none.
function obstacleTo({ premise, conclusion }) {
  if (!data.stock) return "only the classical, OE and AE lattices show implications";
  if (!data.whole) return "this is only a part of the lattice";
  if ([...premise, ...conclusion].some((item) => item >= tested.items.length)) return "the classical lattice has no negated attributes";
  return null;
}

function marksOf({ premise, conclusion, failing }) {
  const [tags, paths] = [nodes.map(() => ""), new Map()];
  function trace(start, end, style) {
    const [bottom, top] = ofObjects ? [end, start] : [start, end];
    const below = reachable(top, lowers);
    for (let lower = bottom; lower !== top; ) {
      const upper = uppers[lower].find((node) => below.has(node));
      paths.set(String([lower, upper]), style);
      lower = upper;
    }
  }
  const ends = Object.entries({ premise, conclusion }).map(([style, items]) => {
    const node = tested.generated(items);
    tags[node] += style[0].toUpperCase();
    items.forEach((item) => trace(node, tested.generated([item]), style));
    return node;
  });
  if (!failing.length) trace(...ends, "proof");
  new Set(failing.map((witness) => witnesses.generated([witness]))).forEach((node) => (tags[node] += "!"));
  return { tags, paths };
}

function showMarks(marks) {
  stage.classList.toggle("testing", Boolean(marks));
  markNodes("marked", (node) => Boolean(marks?.tags[node]));
  drawing.groups.forEach((group, node) => (group.querySelector(".mark").textContent = marks?.tags[node] ?? ""));
  drawing.edges.forEach(({ dataset }, at) => {
    const style = marks?.paths.get(String(covers[at]));
    if (style) dataset.path = style;
    else delete dataset.path;
  });
}

function verdictInWords({ premise, conclusion, satisfying, failing, undecided }) {
  const side = (items) => (items.length ? listed(tested, items, literalOf) : "∅");
  const outcome = failing.length ? element("b", "fails", "Fails: ") : element("b", "holds", "Holds: ");
  const lines = [paragraph(outcome, side(premise), " → ", side(conclusion))];
  const meeting = `${counted(satisfying.length, witnesses.noun)} ${satisfying.length === 1 ? "meets" : "meet"} the premise`;
  if (failing.length) lines.push(paragraph(`${meeting}. The conclusion fails for `, listed(witnesses, failing), "."));
  else if (!conclusion.length) lines.push(paragraph("The conclusion is empty, so this holds in any data."));
  else if (satisfying.length) lines.push(paragraph(`${meeting}, and also the conclusion.`));
  else lines.push(paragraph(`No ${witnesses.noun} meets the premise, so there is no counterexample.`));
  if (undecided.length) lines.push(paragraph("Only unknown cells make it fail for ", listed(witnesses, undecided), "."));
  return lines;
}

function marksInWords({ failing }) {
  const direction = ofObjects ? "above" : "below";
  const reason = failing.length ? `P is not at or ${direction} C, and ! marks the counterexamples` : `P is at or ${direction} C`;
  const traced = drawing.edges.some(({ dataset }) => dataset.path && dataset.path !== "proof") ? "; broken lines lead to their names" : "";
  return `P is the premise's concept and C the conclusion's${traced}. ${reason}.`;
}

function testImplication() {
  showMarks(null);
  byId("verdict").replaceChildren();
  if (!field.value.trim()) return;
  try {
    const verdict = verdictOn(field.value);
    const obstacle = obstacleTo(verdict);
    if (!obstacle) {
      if (selected !== null) select(null);
      showMarks(marksOf(verdict));
    }
    byId("verdict").append(...verdictInWords(verdict), note(obstacle ? `Nothing is marked: ${obstacle}.` : marksInWords(verdict)));
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    byId("verdict").append(note(error.message), ...corrections(field, [error]));
  }
}

// Offers names for the word before the caret, which starts after the last separator outside quotes.
function suggest() {
  const caret = field.selectionStart;
  const before = field.value.slice(0, caret);
  const pieces = [...before.matchAll(/(?<![\p{L}\p{N}])(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|“[^”]*”?)|(?<separator>[,，∧、→⇒]|[-=]>)/gu)];
  const last = pieces.findLast(({ groups }) => groups.separator);
  const start = last ? last.index + last[0].length : 0;
  const word = before.slice(start).trimStart();
  const typed = (item) => (tested.part(item) ? "not " : "") + written(tested.names[tested.position(item)]);
  function complete(item) {
    const name = tested.names[tested.position(item)];
    // `not sure` would be ambiguous if it were also a name.
    const text = tested.part(item) && tested.positions.has(typed(item)) ? `not ${inQuotes(name)}` : typed(item);
    field.setRangeText((start ? " " : "") + text, start, caret, "end");
    field.focus({ preventScroll: true });
    field.dispatchEvent(new Event("input"));
  }
  const offered = resembling(tested, word).filter(({ item }) => typed(item) !== word.trim()).slice(0, SUGGESTIONS_SHOWN);
  const links = offered.map(({ item }) => link(() => complete(item), literalOf(tested, item)));
  byId("suggestions").replaceChildren(...(field.value ? links : []));
}

field.addEventListener("input", testImplication);
field.addEventListener("input", suggest);
field.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) byId("suggestions").replaceChildren();
});
