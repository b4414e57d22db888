// Saves and prints the diagram as it is arranged, without the page's marks.
const MARGIN = 8;
const PNG_SCALE = 3;
const LARGEST_PNG_PIXELS = 8000;
const TEX_WIDENING = 1.05; // TeX's letters may be wider than the browser's.

// A clean copy of the diagram, cropped to what it shows.
function picture() {
  const root = document.body.appendChild(pristine.cloneNode(true));
  const copy = new Drawing(root);
  copy.show(drawing.shown.map((place, node) => (place === drawing.original[node] ? copy.original[node] : place)));
  copy.placeLegend();
  const box = copy.bounds();
  root.remove();
  const [x, y] = [box.x, box.y].map((start) => Math.floor(start - MARGIN));
  const [width, height] = [box.width, box.height].map((size) => Math.ceil(size + 2 * MARGIN));
  setAttributes(root, { width, height, viewBox: [x, y, width, height].join(" ") });
  setAttributes(copy.paper, { x, y, width, height });
  return { root, width, height };
}

const markupOf = (root) => new XMLSerializer().serializeToString(root) + "\n";

async function png() {
  const { root, width, height } = picture();
  const image = new Image();
  image.src = "data:image/svg+xml," + encodeURIComponent(markupOf(root));
  await image.decode();
  const scale = Math.min(PNG_SCALE, LARGEST_PNG_PIXELS / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  // `toBlob` waits for an idle moment, which can take seconds.
  return Uint8Array.from(atob(canvas.toDataURL().split(",")[1]), (letter) => letter.charCodeAt(0));
}

// The text that tikz.py wrote, with the numbers of this arrangement.
function tikz() {
  if (drawing.shown === drawing.original) return data.tikz;
  const pair = (...values) => values.map((value) => value.toFixed(1)).join(",");
  const isStraight = (...ends) => ends.some((node) => drawing.hasMoved(node, drawing.shown));
  const unit = Number(data.tikz.match(/\[x=([\d.]+)pt/)[1]);
  const points = (pixels) => Math.ceil((pixels * TEX_WIDENING + 2 * MARGIN) * unit);
  const { width, height } = picture();
  return data.tikz
    .replace(/^(\\node\[[^\]]*\] \(n(\d+)\) at \()[^)]*/gm,
      (_, start, node) => start + pair(drawing.shown[node].x, drawing.shown[node].y))
    .replace(/^(\\node\[[^\]]*\] \(n(\d+)-(\w+)\) at \(\[shift=\{\()[^)]*/gm,
      (_, start, node, label) => start + pair(...drawing.shown[node].labels[label]))
    .replace(/^(\\draw\[[^\]]*\] \(n(\d+)\)) -- .* -- \(n(\d+)\);$/gm,
      (bent, start, lower, upper) => (isStraight(lower, upper) ? `${start} -- (n${upper});` : bent))
    .replace(/^(\\node\[[^\]]*\] at \()([^,]*),([^)]*)/gm,
      (_, start, x, y) => start + pair(Number(x), Number(y) + drawing.legendShift))
    .replace(/paperwidth=\d+pt,paperheight=\d+pt/, `paperwidth=${points(width)}pt,paperheight=${points(height)}pt`);
}

function layout() {
  const entries = drawing.shown.map((place, node) => JSON.stringify({ concept: data.keys[node], ...place }));
  return `{"format": "tca-layout", "version": 1, "nodes": [\n${entries.join(",\n")}\n]}\n`;
}

function download(suffix, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: data.stem + suffix }).click();
}

byId("save-svg").onclick = () => download(".svg", "image/svg+xml", markupOf(picture().root));
byId("save-png").onclick = async () => download(".png", "image/png", await png());
byId("save-tikz").onclick = () => download(".tex", "application/x-tex", tikz());
byId("save-layout").onclick = () => download(".layout.json", "application/json", layout());
byId("print").onclick = () => window.print();

// In a shadow tree the page's colours do not reach the picture.
const printed = byId("printed").attachShadow({ mode: "open" });
window.addEventListener("beforeprint", () => {
  const { root } = picture();
  root.style.cssText = "display: block; margin: auto; max-width: 100%; max-height: 98vh; height: auto";
  printed.replaceChildren(root);
});
window.addEventListener("afterprint", () => printed.replaceChildren());
