// Puts the nodes and labels of an SVG diagram where an arrangement says.
// An arrangement has `{x, y, labels}` for each node, and a label is its offset `[dx, dy]`.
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

// Its SVG must be in the document, where text can be measured.
class Drawing {
  constructor(root) {
    this.root = root;
    this.groups = [...root.querySelectorAll(".node")];
    this.edges = [...root.querySelectorAll(".edge")];
    this.routes = this.edges.map((edge) => edge.getAttribute("points"));
    this.original = this.shown = this.groups.map(placeOf);
    this.shapes = this.groups.map((group) =>
      [...group.querySelectorAll("circle, text, rect")].map((shape) => ({ shape, label: labelOf(shape), shift: shifter(shape) })));
    this.paper = root.querySelector(":scope > rect.paper");
    this.legend = [...root.querySelectorAll(":scope > text, :scope > circle")].map(shifter);
    this.originalBottom = this.bottom();
  }

  // An arrangement is never changed in place, so an entry that is the same object has not moved.
  show(arrangement) {
    const changed = (node) => arrangement[node] !== this.shown[node];
    nodes.filter(changed).forEach((node) => this.placeNode(node, arrangement[node]));
    covers.forEach((ends, at) => {
      if (!ends.some(changed)) return;
      const straight = ends.map((node) => `${arrangement[node].x},${arrangement[node].y}`).join(" ");
      this.edges[at].setAttribute("points", ends.some((node) => this.hasMoved(node, arrangement)) ? straight : this.routes[at]);
    });
    this.shown = arrangement;
  }

  hasMoved(node, arrangement) {
    return arrangement[node].x !== this.original[node].x || arrangement[node].y !== this.original[node].y;
  }

  placeNode(node, { x, y, labels }) {
    const first = this.original[node];
    for (const { shape, label, shift } of this.shapes[node]) {
      const [dx, dy] = labels[label] ?? [0, 0];
      const [firstDx, firstDy] = first.labels[label] ?? [0, 0];
      shift(x - first.x + dx - firstDx, y - first.y + dy - firstDy);
      if (label && shape.matches("text")) Object.assign(shape.dataset, { dx, dy });
    }
    for (const leader of this.groups[node].querySelectorAll(".leader")) {
      const box = boxAround([...this.groups[node].querySelectorAll(`text.${leader.dataset.label}`)]);
      const [x2, y2] = [clamp(x, box.x, box.x + box.width), clamp(y, box.y, box.y + box.height)].map(rounded);
      setAttributes(leader, { x1: x, y1: y, x2, y2 });
    }
  }

  bottom() {
    const box = boxAround(this.shapes.flat().map(({ shape }) => shape).filter((shape) => shape.matches("text:not(.mark), .dot")));
    return box.y + box.height;
  }

  // Keeps the legend under the diagram.
  placeLegend() {
    this.legendShift = Math.round(this.bottom() - this.originalBottom);
    this.legend.forEach((shift) => shift(0, this.legendShift));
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
