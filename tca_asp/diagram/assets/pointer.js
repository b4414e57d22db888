// Mouse, pen and touch: a click selects, one pointer drags a node, a label or the paper, and two pinch.
const CLICK_PIXELS = 4; // A hand moves this far without meaning to.
const WHEEL_PIXELS = 500; // So much scrolling zooms by a factor of e.
const isEmbedded = window.self !== window.top;
const pointers = new Map();
let gesture = null;

function dragging(down) {
  const node = nodeAt(down);
  const start = pointAt(down);
  if (node < 0) return { down, move: (pointer) => hold(start, pointer, view.scale), click: () => select(null) };
  const label = drawing.groups[node].contains(down.target) && labelOf(down.target.closest("text") ?? down.target);
  const shift = label ? labelMover(node, label) : nodeMover(node);
  const box = stage.getBoundingClientRect();
  function move({ clientX, clientY }) {
    const { x, y } = pointAt({ clientX: clamp(clientX, box.left, box.right), clientY: clamp(clientY, box.top, box.bottom) });
    shift(x - start.x, y - start.y);
  }
  return { down, move, click: () => goTo(node) };
}

const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

function pinching() {
  function fingers() {
    const [a, b] = pointers.values();
    return { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2, apart: Math.max(1, distance(a, b)) };
  }
  const [start, scaleForAPixel] = [pointAt(fingers()), view.scale / fingers().apart];
  return { underWay: true, move: () => hold(start, fingers(), scaleForAPixel * fingers().apart) };
}

stage.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  recall(current); // A second finger calls off what the first was dragging.
  pointers.set(event.pointerId, event);
  stage.setPointerCapture(event.pointerId);
  gesture = pointers.size === 1 ? dragging(event) : pinching();
});
stage.addEventListener("pointermove", (event) => {
  if (!pointers.has(event.pointerId)) return;
  pointers.set(event.pointerId, event);
  if (!gesture) return;
  gesture.underWay ||= distance(event, gesture.down) > CLICK_PIXELS;
  if (gesture.underWay) gesture.move(event);
});
stage.addEventListener("pointerup", (event) => {
  if (!pointers.delete(event.pointerId)) return;
  if (gesture?.underWay) keepMove();
  else gesture?.click();
  gesture = null;
});
stage.addEventListener("pointercancel", (event) => {
  pointers.delete(event.pointerId);
  recall(current);
  gesture = null;
});

// Inside another page, the plain wheel and one finger on the paper scroll that page.
stage.classList.toggle("embedded", isEmbedded);
stage.addEventListener("wheel", (event) => {
  if (isEmbedded && !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  hold(pointAt(event), event, view.scale * Math.exp(-event.deltaY / WHEEL_PIXELS));
}, { passive: false });
stage.addEventListener("touchstart", (event) => {
  if (event.touches.length > 1 || nodeAt(event.touches[0]) >= 0) event.preventDefault();
}, { passive: false });
