// Moves nodes and labels, and remembers each arrangement for undo.
const LEAST_RISE = 16; // Two circles on one edge do not touch.
const LEAST_APART = 14; // Nor do any other two.
const arrangements = [drawing.original];
let current = 0;

// How much of a node's move each node makes. In an additive diagram a node's place is the sum of
// a vector for each node at or above it that has one upper neighbour. Sharing the move among the
// lowest of those vectors keeps parallel edges parallel.
function sharesOf(moved) {
  if (!byId("follow").checked) return nodes.map((node) => Number(node === moved));
  const irreducible = [...reachable(moved, uppers)].filter((node) => uppers[node].length === 1);
  const ideals = irreducible.map((node) => reachable(node, lowers));
  const lowest = ideals.filter((ideal, at) => !irreducible.some((node) => node !== irreducible[at] && ideal.has(node)));
  if (!lowest.length) lowest.push(reachable(moved, lowers));
  return nodes.map((node) => lowest.filter((ideal) => ideal.has(node)).length / lowest.length);
}

// The arrangement with its nodes at these points. The edges of a node that moves become straight.
function withPoints(start, points) {
  const stays = (node) => points[node].x === start[node].x && points[node].y === start[node].y;
  return start.map((place, node) => {
    if (stays(node) && Object.keys(place.bends).every(stays)) return place;
    const ways = Object.entries(place.bends).filter(([upper]) => stays(node) && stays(upper));
    return { ...place, ...points[node], bends: Object.fromEntries(ways) };
  });
}

// A function that shows a node so far from where it stands now, or as far as keeps each edge rising.
// Where it would bring one node onto another, nothing moves.
function nodeMover(moved) {
  const [start, shares] = [drawing.shown, sharesOf(moved)];
  let [least, most] = [-Infinity, Infinity];
  for (const [lower, upper] of covers) {
    const slack = Math.max(0, start[lower].y - start[upper].y - LEAST_RISE);
    const stretch = shares[lower] - shares[upper];
    if (stretch > 0) least = Math.max(least, -slack / stretch);
    if (stretch < 0) most = Math.min(most, -slack / stretch);
  }
  const carried = nodes.filter((node) => shares[node]);
  const gap = (places, a, b) => Math.hypot(places[a].x - places[b].x, places[a].y - places[b].y);
  return (dx, dy) => {
    const next = withPoints(start, start.map(({ x, y }, node) =>
      ({ x: rounded(x + shares[node] * dx), y: rounded(y + shares[node] * clamp(dy, least, most)) })));
    const collide = (a, b) => shares[a] !== shares[b] && gap(next, a, b) < Math.min(LEAST_APART, gap(start, a, b));
    if (!carried.some((a) => nodes.some((b) => collide(a, b))) && !flawIn(next)) drawing.show(next);
  };
}

function labelMover(node, label) {
  const start = drawing.shown;
  const [right, down] = start[node].labels[label];
  return (dx, dy) => {
    const labels = { ...start[node].labels, [label]: [rounded(right + dx), rounded(down + dy)] };
    drawing.show(start.map((place, at) => (at === node ? { ...place, labels } : place)));
  };
}

// Makes what is shown one step of the history.
function keepMove() {
  if (isSameArrangement(drawing.shown, arrangements[current])) return;
  arrangements.splice(current + 1, Infinity, drawing.shown);
  travel(current + 1);
  view.fitted = false;
}

function recall(step) {
  current = step;
  drawing.show(arrangements[current]);
  drawing.settle();
  byId("start-again").disabled = isSameArrangement(drawing.shown, drawing.original);
  byId("undo").disabled = current === 0;
  byId("redo").disabled = current === arrangements.length - 1;
}

// Only a change is stored, so a click in a second tab does not overwrite the work of the first.
function travel(step) {
  if (!arrangements[step]) return;
  recall(step);
  storeArrangement(drawing.shown);
}

function adopt(arrangement) {
  tellOfLayout("");
  drawing.show(arrangement);
  keepMove();
  fit();
}

const undo = () => travel(current - 1);
const redo = () => travel(current + 1);
byId("undo").onclick = undo;
byId("redo").onclick = redo;
byId("start-again").onclick = () => adopt(drawing.original);
byId("open-layout").onclick = () => byId("layout-file").click();
byId("layout-file").onchange = async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  try {
    adopt(arrangementIn(await file.text(), data.keys));
  } catch (error) {
    tellOfLayout(`${file.name}: ${error.message}`);
  }
  target.value = ""; // The same file may be chosen again.
};
recall(0);
adopt(storedArrangement());
