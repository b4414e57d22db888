// Moves nodes and labels, and remembers each arrangement for undo.
const LEAST_RISE = 16; // Two circles on one edge do not touch.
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

// A function that shows a node so far from where it stands now, or as far as keeps each edge rising.
function nodeMover(moved) {
  const [start, shares] = [drawing.shown, sharesOf(moved)];
  let [least, most] = [-Infinity, Infinity];
  for (const [lower, upper] of covers) {
    const slack = Math.max(0, start[lower].y - start[upper].y - LEAST_RISE);
    const stretch = shares[lower] - shares[upper];
    if (stretch > 0) least = Math.max(least, -slack / stretch);
    if (stretch < 0) most = Math.min(most, -slack / stretch);
  }
  return (dx, dy) => drawing.show(start.map((place, node) => {
    if (!shares[node]) return place;
    return { ...place, x: rounded(place.x + shares[node] * dx), y: rounded(place.y + shares[node] * clamp(dy, least, most)) };
  }));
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
  if (JSON.stringify(drawing.shown) === JSON.stringify(arrangements[current])) return;
  arrangements.splice(current + 1, Infinity, drawing.shown);
  recall(current + 1);
  view.fitted = false;
}

function recall(step) {
  current = clamp(step, 0, arrangements.length - 1);
  drawing.show(arrangements[current]);
  drawing.placeLegend();
  byId("undo").disabled = current === 0;
  byId("redo").disabled = current === arrangements.length - 1;
}

const undo = () => recall(current - 1);
const redo = () => recall(current + 1);
byId("undo").onclick = undo;
byId("redo").onclick = redo;
recall(0);
