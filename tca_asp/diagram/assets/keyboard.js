// The keys. Up and down follow the edge that was last used at a node, so the opposite key returns.
const PAN_PIXELS = 60;
const NUDGE = 5;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const lastUsed = new Map([[uppers, []], [lowers, []]]);
let lastStep = null;

function follow(from, next, to) {
  if (to === undefined) return;
  lastUsed.get(next)[from] = to;
  lastUsed.get(next === uppers ? lowers : uppers)[to] = from;
  lastStep = { from, next, to };
  goTo(to);
}

function stepAlong(next) {
  const aside = (node) => Math.abs(drawing.shown[node].x - drawing.shown[selected].x);
  follow(selected, next, lastUsed.get(next)[selected] ?? [...next[selected]].sort((a, b) => aside(a) - aside(b))[0]);
}

// To the other neighbours of the node just left; without one, through all nodes in reading order.
function stepAside(direction) {
  const beside = (row) => row[row.indexOf(selected) + direction];
  if (lastStep?.to === selected) {
    follow(lastStep.from, lastStep.next, beside(leftToRight(lastStep.next[lastStep.from])));
  } else {
    lastStep = null;
    goTo(beside(leftToRight(nodes).sort((a, b) => drawing.shown[a].y - drawing.shown[b].y)) ?? selected);
  }
}

function arrow([right, down], event, focused) {
  if (event.shiftKey) pan(PAN_PIXELS * right, PAN_PIXELS * down);
  else if (selected === null) goTo(focused);
  else if (event.altKey) {
    nodeMover(selected)(NUDGE * right, NUDGE * down);
    keepMove();
  } else if (right) stepAside(right);
  else stepAlong(down < 0 ? uppers : lowers);
}

stage.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || !nodes.length) return;
  const focused = Math.max(0, drawing.groups.indexOf(event.target));
  const action = {
    "+": () => zoom(ZOOM_STEP), "=": () => zoom(ZOOM_STEP), "-": () => zoom(1 / ZOOM_STEP), 0: fit,
    Enter: () => goTo(focused), " ": () => goTo(focused), Escape: () => select(null),
  }[event.key];
  if (event.key in DIRECTIONS) arrow(DIRECTIONS[event.key], event, focused);
  else if (action) action();
  else return;
  event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.target.matches("[type=search]")) return;
  const action = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
  if (!action) return;
  action();
  event.preventDefault();
});
