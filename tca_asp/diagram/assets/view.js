// Which part of the diagram is on screen: the point in the middle, and the pixels for each unit.
const ZOOM_STEP = 1.3;
const LARGEST_SCALE = 6;
const LARGEST_FIT = 1.7;
const BORDER = 24;
const REACH_PIXELS = 17; // A square of 24 pixels, the least that a finger can hit, fits in this radius.
const smallScreen = matchMedia("(max-width: 640px), (pointer: coarse)");
const view = { x: 0, y: 0, scale: 1, fitScale: 1, fitted: true };

// The least shift of the view that brings a point on screen.
function shiftTo(point) {
  const reach = [stage.clientWidth, stage.clientHeight].map((size) => Math.max(0, size / 2 - BORDER) / view.scale);
  return [point.x - view.x, point.y - view.y].map((away, axis) => away - clamp(away, -reach[axis], reach[axis]));
}

// Some node always stays in sight.
function look(x, y, scale = view.scale) {
  Object.assign(view, { x, y, scale, fitted: false });
  const [dx, dy] = drawing.shown.map(shiftTo).sort((a, b) => Math.hypot(...a) - Math.hypot(...b))[0] ?? [0, 0];
  view.x += dx;
  view.y += dy;
  const [width, height] = [stage.clientWidth / scale, stage.clientHeight / scale];
  svg.setAttribute("viewBox", [view.x - width / 2, view.y - height / 2, width, height].join(" "));
}

function fit() {
  const { x, y, width, height } = drawing.bounds();
  const room = (pixels, units) => Math.max(1, pixels - BORDER) / units;
  view.fitScale = Math.min(LARGEST_FIT, room(stage.clientWidth, width), room(stage.clientHeight, height));
  look(x + width / 2, y + height / 2, view.fitScale);
  view.fitted = true;
}

function fromMiddle({ clientX, clientY }) {
  const box = stage.getBoundingClientRect();
  return [clientX - box.x - box.width / 2, clientY - box.y - box.height / 2];
}

// The point of the diagram under a pointer.
function pointAt(pointer) {
  const [right, down] = fromMiddle(pointer);
  return { x: view.x + right / view.scale, y: view.y + down / view.scale };
}

// The node that a pointer means: the nearest within reach, or else the one whose label it is on, or -1.
function nodeAt(pointer) {
  const { x, y } = pointAt(pointer);
  const pixels = drawing.shown.map((place) => Math.hypot(place.x - x, place.y - y) * view.scale);
  const nearest = nodes.reduce((best, node) => (pixels[node] < pixels[best] ? node : best), 0);
  if (pixels[nearest] <= REACH_PIXELS || pointer.target.matches(".node circle")) return nearest;
  return drawing.groups.indexOf(pointer.target.closest(".node"));
}

const allowedScale = (scale) => clamp(scale, view.fitScale / 2, LARGEST_SCALE);

// Brings a point of the diagram under a pointer.
function hold(point, pointer, wantedScale) {
  const [right, down] = fromMiddle(pointer);
  const scale = allowedScale(wantedScale);
  look(point.x - right / scale, point.y - down / scale, scale);
}

const zoom = (factor) => look(view.x, view.y, allowedScale(view.scale * factor));
const pan = (right, down) => look(view.x + right / view.scale, view.y + down / view.scale);

// Brings the selected node into sight, and its explanation too where the panel has little room.
function reveal(node) {
  const [dx, dy] = shiftTo(drawing.shown[node]);
  if ((dx || dy) && !view.fitted) look(drawing.shown[node].x, drawing.shown[node].y);
  if (smallScreen.matches) byId("concept").scrollIntoView({ block: "nearest" });
}

byId("zoom-in").onclick = () => zoom(ZOOM_STEP);
byId("zoom-out").onclick = () => zoom(1 / ZOOM_STEP);
byId("fit").onclick = fit;
new ResizeObserver(() => stage.clientWidth && (view.fitted ? fit() : look(view.x, view.y))).observe(stage);
fit();
