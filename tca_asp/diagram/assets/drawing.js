// Puts the nodes and labels of an SVG diagram where an arrangement says.
// An arrangement has `{x, y, labels, bends}` for each node. A label is its offset `[dx, dy]`, and
// `bends` has the points `[x, y]` of each bent edge that leads up, under the node that it leads to.
const LABELS = ["attributes", "objects", "caption", "tag"];
const rounded = (value) => Math.round(value * 10) / 10;
const labelOf = (shape) => shape.dataset.label ?? LABELS.find((name) => shape.classList.contains(name));

function boxAround(shapes) {
  const boxes = shapes.map((shape) => shape.getBBox()).filter(({ width, height }) => width || height);
  if (!boxes.length) return { x: 0, y: 0, width: 0, height: 0 };
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.x + box.width)), Math.max(...boxes.map((box) => box.y + box.height))];
  return { x, y, width: right - x, height: bottom - y };
}

// A function that puts a shape so far from where it stands now.
function shifter(shape) {
  const names = shape.matches("circle") ? ["cx", "cy"] : ["x", "y"];
  const start = names.map((name) => Number(shape.getAttribute(name)));
  return (...shift) => names.forEach((name, axis) => shape.setAttribute(name, rounded(start[axis] + shift[axis])));
}

function setAttributes(shape, values) {
  Object.entries(values).forEach(([name, value]) => shape.setAttribute(name, value));
}

function display(shape, isShown) {
  if (isShown) shape.removeAttribute("display");
  else shape.setAttribute("display", "none");
}

function addShape(group, tag, className, values) {
  const shape = group.appendChild(document.createElementNS(svg.namespaceURI, tag));
  setAttributes(shape, { class: className, ...values });
  return shape;
}

function placeOf(group) {
  const [x, y] = ["cx", "cy"].map((name) => Number(group.querySelector(".dot").getAttribute(name)));
  const texts = LABELS.map((name) => [name, group.querySelector(`text.${name}`)]).filter(([, text]) => text);
  return { x, y, labels: Object.fromEntries(texts.map(([name, { dataset }]) => [name, [Number(dataset.dx), Number(dataset.dy)]])) };
}

function edgePath(arrangement, [lower, upper]) {
  const [start, end] = [lower, upper].map((node) => [arrangement[node].x, arrangement[node].y]);
  return [start, ...(arrangement[lower].bends[upper] ?? []), end];
}

// Its SVG must be in the document, where text can be measured.
class Drawing {
  constructor(root) {
    this.root = root;
    this.groups = [...root.querySelectorAll(".node")];
    this.edges = [...root.querySelectorAll(".edge")];
    this.original = this.shown = this.settled = this.groups.map((group) => ({ ...placeOf(group), bends: {} }));
    covers.forEach(([lower, upper], at) => {
      const bends = this.edges[at].getAttribute("points").split(" ").slice(1, -1);
      if (bends.length) this.original[lower].bends[upper] = bends.map((bend) => bend.split(",").map(Number));
    });
    this.shapes = this.groups.map((group) =>
      [...group.querySelectorAll("circle, text, rect")].map((shape) => ({ shape, label: labelOf(shape), shift: shifter(shape) })));
    this.paper = root.querySelector(":scope > rect.paper");
    this.originalBottom = this.bottom();
    this.legendShift = 0;
    this.legend = [...root.querySelectorAll(":scope > text, :scope > circle")].map(shifter);
  }

  // An arrangement is never changed in place, so an entry that is the same object has not moved.
  show(arrangement) {
    const changed = (node) => arrangement[node] !== this.shown[node];
    nodes.filter(changed).forEach((node) => this.placeNode(node, arrangement[node]));
    covers.forEach((ends, at) => {
      if (ends.some(changed)) this.edges[at].setAttribute("points", edgePath(arrangement, ends).join(" "));
    });
    this.shown = arrangement;
  }

  placeNode(node, place) {
    const [first, { x, y }] = [this.original[node], place];
    for (const { shape, label, shift } of this.shapes[node]) {
      if (!label) {
        shift(x - first.x, y - first.y);
        continue;
      }
      const [now, before] = [place, first].map((each) => labelAt(node, label, each));
      const [dx, dy] = now.offset;
      const isText = shape.matches("text");
      const spare = now.half[0] - (isText ? 0 : shape.getAttribute("width") / 2);
      const flush = (flushSide(now) - flushSide(before)) * spare;
      shift(x - first.x + dx - before.offset[0] + flush, y - first.y + dy - before.offset[1]);
      if (isText) setAttributes(shape, { "data-dx": dx, "data-dy": dy, "text-anchor": ["start", "middle", "end"][flushSide(now) + 1] });
    }
    for (const leader of this.groups[node].querySelectorAll(".leader")) {
      const end = leaderEnd(labelAt(node, leader.dataset.label, place));
      display(leader, end);
      if (end) setAttributes(leader, { x1: x, y1: y, x2: rounded(x + end[0]), y2: rounded(y + end[1]) });
    }
  }

  bottom() {
    const box = boxAround(this.shapes.flat().map(({ shape }) => shape).filter((shape) => shape.matches("text:not(.mark), .dot")));
    return box.y + box.height;
  }

  // What waits for the end of a move: paper behind labels that lie on edges, and the legend's place.
  settle() {
    if (this.settled === this.shown) return;
    this.settled = this.shown;
    const segments = covers.flatMap((ends) => edgePath(this.shown, ends).flatMap((point, at, path) => (at ? [[...path[at - 1], ...point]] : [])));
    this.shown.forEach((place, node) => Object.keys(place.labels).forEach((name) => {
      const isBacked = needsBacking(labelAt(node, name, place), place, segments);
      this.backings(node, name).forEach((backing) => display(backing, isBacked));
    }));
    this.legendShift = Math.round(this.bottom() - this.originalBottom);
    this.legend.forEach((shift) => shift(0, this.legendShift));
  }

  backings(node, name) {
    return this.groups[node].querySelectorAll(`rect[data-label="${name}"]`);
  }

  bounds() {
    return boxAround([...this.root.children].filter((shape) => shape !== this.paper));
  }
}

// Pictures are saved from this copy, which never gets the page's marks.
const pristine = svg.cloneNode(true);
for (const group of svg.querySelectorAll(".node")) {
  const { x, y } = placeOf(group);
  group.prepend(addShape(group, "circle", "reach", { cx: x, cy: y, r: 13 }));
  addShape(group, "text", "mark", { x, y });
}
const drawing = new Drawing(svg);
drawing.paper.remove();

function markNodes(className, isMarked) {
  drawing.groups.forEach((group, node) => group.classList.toggle(className, isMarked(node)));
}
