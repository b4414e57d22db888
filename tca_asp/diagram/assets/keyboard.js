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
  if (selected === null) {
    if (event.shiftKey) pan(PAN_PIXELS * right, PAN_PIXELS * down);
    else goTo(Math.max(0, focused));
  } else if (event.shiftKey) {
    nodeMover(selected)(NUDGE * right, NUDGE * down);
    keepMove();
  } else if (right) stepAside(right);
  else stepAlong(down < 0 ? uppers : lowers);
}

// What a key does, unless it belongs to the browser, to the focused control or to the page around this one.
function actionOf(event) {
  const { key, target, shiftKey } = event;
  if (event.altKey || target.matches("input:not([type=checkbox])") || !nodes.length) return undefined;
  if (event.ctrlKey && key === "y") return redo;
  if (event.ctrlKey || event.metaKey) return { z: shiftKey ? redo : undo }[key.toLowerCase()];
  const focused = drawing.groups.indexOf(target);
  if (key in DIRECTIONS) {
    const scrolls = target.matches(".scroll") || (isEmbedded && selected === null && !shiftKey);
    return scrolls ? undefined : () => arrow(DIRECTIONS[key], event, focused);
  }
  if (key === "Enter" || key === " ") return focused < 0 || focused === selected ? undefined : () => goTo(focused);
  const zoomIn = () => zoom(ZOOM_STEP);
  return { "+": zoomIn, "=": zoomIn, "-": () => zoom(1 / ZOOM_STEP), 0: fit, Escape: () => select(null) }[key];
}

document.addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (!action) return;
  action();
  event.preventDefault();
});
