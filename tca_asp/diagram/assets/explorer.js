// Pan, zoom, search, selection and the implication test of the HTML diagram.
// Sets arrive as hexadecimal bit masks. Users' text is only ever set as textContent.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const stage = document.querySelector("main");
const svg = stage.querySelector("svg");
const nodes = [...svg.querySelectorAll(".node")];
const edges = [...svg.querySelectorAll(".edge")];
const mask = (hex) => BigInt("0x" + hex);
const extents = data.extents.map(mask);
const intents = data.intents.map(mask);
const uppers = nodes.map(() => []);
const lowers = nodes.map(() => []);
for (const { dataset } of edges) {
  uppers[dataset.lower].push(Number(dataset.upper));
  lowers[dataset.upper].push(Number(dataset.lower));
}

function namesIn(bits, names) {
  const digits = bits.toString(2);
  return names.filter((_, at) => digits[digits.length - 1 - at] === "1");
}
const listed = (names) => (names.length ? names.join(", ") : "none");

// Pan and zoom move the view box.
const view = svg.viewBox.baseVal;
const whole = { x: view.x, y: view.y, width: view.width, height: view.height };
const fit = () => Object.assign(view, whole);
function zoom(factor, x = view.x + view.width / 2, y = view.y + view.height / 2) {
  view.x = x - (x - view.x) / factor;
  view.y = y - (y - view.y) / factor;
  view.width /= factor;
  view.height /= factor;
}
function pan(right, down) {
  const scale = svg.getScreenCTM().a;
  view.x += right / scale;
  view.y += down / scale;
}
function reveal(at) {
  const dot = nodes[at].querySelector(".dot").getBoundingClientRect();
  const box = stage.getBoundingClientRect();
  if (dot.left < box.left || dot.right > box.right || dot.top < box.top || dot.bottom > box.bottom) {
    pan(dot.x - box.x - box.width / 2, dot.y - box.y - box.height / 2);
  }
}
stage.addEventListener("wheel", (event) => {
  event.preventDefault();
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  zoom(Math.exp(-event.deltaY / 500), point.x, point.y);
}, { passive: false });
stage.addEventListener("pointermove", (event) => {
  if (event.buttons) pan(-event.movementX, -event.movementY);
});
byId("zoom-in").onclick = () => zoom(1.3);
byId("zoom-out").onclick = () => zoom(1 / 1.3);
byId("fit").onclick = fit;

function reachable(start, next) {
  const seen = new Set([start]);
  for (const at of seen) next[at].forEach((other) => seen.add(other));
  return seen;
}

function select(chosen) {
  const none = chosen === null;
  const [up, down] = [uppers, lowers].map((next) => (none ? new Set() : reachable(chosen, next)));
  nodes.forEach((node, at) => {
    node.classList.toggle("selected", at === chosen);
    node.classList.toggle("up", at !== chosen && up.has(at));
    node.classList.toggle("down", at !== chosen && down.has(at));
    node.classList.toggle("dim", !none && !up.has(at) && !down.has(at));
  });
  for (const edge of edges) {
    const lit = up.has(Number(edge.dataset.lower)) || down.has(Number(edge.dataset.upper));
    edge.classList.toggle("dim", !none && !lit);
  }
  byId("extent").textContent = none ? "" : "Extent: " + listed(namesIn(extents[chosen], data.extentNames));
  byId("intent").textContent = none ? "" : "Intent: " + listed(namesIn(intents[chosen], data.intentNames));
  byId("order").textContent = none ? "Click a node." : `${up.size - 1} above it, ${down.size - 1} below it.`;
}

function moveTo(at) {
  if (nodes[at] === undefined) return;
  nodes[at].focus({ preventScroll: true });
  select(at);
  reveal(at);
}
nodes.forEach((node, at) => {
  node.setAttribute("tabindex", at ? "-1" : "0");
  node.setAttribute("role", "button");
  node.addEventListener("click", () => moveTo(at));
});
const centres = nodes.map((node) => node.querySelector(".dot")).map((dot) => [dot.cy.baseVal.value, dot.cx.baseVal.value]);
const readingOrder = nodes.map((_, at) => at).sort((a, b) => centres[a][0] - centres[b][0] || centres[a][1] - centres[b][1]);
stage.addEventListener("keydown", (event) => {
  const at = nodes.indexOf(event.target);
  const direction = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const action = {
    "+": () => zoom(1.3), "=": () => zoom(1.3), "-": () => zoom(1 / 1.3), 0: fit,
    Enter: () => moveTo(at), " ": () => moveTo(at), Escape: () => select(null),
  }[event.key];
  if (direction && (event.shiftKey || at < 0)) pan(60 * direction[0], 60 * direction[1]);
  else if (direction && direction[0]) moveTo(readingOrder[readingOrder.indexOf(at) + direction[0]]);
  else if (direction) moveTo((direction[1] < 0 ? uppers : lowers)[at][0]);
  else if (action && !event.ctrlKey && !event.metaKey) action();
  else return;
  event.preventDefault();
});

// A name is found on the node that has it and does not inherit it.
const ownNames = nodes.map((_, at) => {
  const own = (sets, from) => from[at].reduce((bits, other) => bits & ~sets[other], sets[at]);
  const names = [...namesIn(own(extents, lowers), data.extentNames), ...namesIn(own(intents, uppers), data.intentNames)];
  return names.map((name) => name.toLowerCase());
});
let found = [];
byId("search").addEventListener("input", (event) => {
  const text = event.target.value.trim().toLowerCase();
  found = readingOrder.filter((at) => text && ownNames[at].some((name) => name.includes(text)));
  nodes.forEach((node, at) => node.classList.toggle("found", found.includes(at)));
  byId("matches").textContent = text ? `${found.length} found; Enter goes to the next.` : "";
});
byId("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !found.length) return;
  select(found[0]);
  reveal(found[0]);
  found.push(found.shift());
});

const test = data.test;
const pickers = [byId("premise"), byId("conclusion")];
function checkImplication() {
  const everything = (1n << BigInt(test.witnesses.length)) - 1n;
  const sides = pickers.map((picker) =>
    [...picker.selectedOptions].reduce((bits, option) => bits & mask(test.holders[option.index]), everything));
  const active = pickers[1].selectedOptions.length > 0;
  const against = namesIn(sides[0] & ~sides[1], test.witnesses);
  const holds = sides[0] ? "Holds." : "Holds vacuously: nothing satisfies the premise.";
  byId("verdict").textContent = !active ? "" : against.length ? `Fails. Counterexamples: ${listed(against)}` : holds;
  const sets = test.ofObjects ? intents : extents;
  nodes.forEach((node, at) => {
    node.classList.toggle("premise", active && sets[at] === sides[0]);
    node.classList.toggle("conclusion", active && sets[at] === sides[1]);
  });
}
for (const picker of pickers) {
  test.literals.forEach((name) => picker.add(new Option(name)));
  picker.addEventListener("change", checkImplication);
}
byId("clear").onclick = () => {
  pickers.forEach((picker) => (picker.selectedIndex = -1));
  checkImplication();
  select(null);
};
select(null);
