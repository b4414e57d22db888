// Saves and prints the diagram as it is arranged, without the page's marks.
const MARGIN = 8;
const PNG_SCALE = 3;
const LARGEST_PNG_PIXELS = 8000;
const TEX_WIDENING = 1.05; // TeX's letters may be wider than the browser's.

// A clean copy of the diagram, cropped to what it shows.
function picture() {
  const root = document.body.appendChild(pristine.cloneNode(true));
  const copy = new Drawing(root);
  if (drawing.shown !== drawing.original) copy.show(drawing.shown);
  copy.settle();
  root.querySelectorAll("[display=none]").forEach((unneeded) => unneeded.remove());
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

const tikzPair = (...values) => values.map((value) => value.toFixed(1)).join(",");

function tikzLabel(node, name, text) {
  const [label, backings] = [labelAt(node, name, drawing.shown[node]), drawing.backings(node, name)];
  const style = [name];
  if (backings.length > 1) style.push(`align=${["left", "center", "right"][flushSide(label) + 1]}`);
  if (!backings[0].hasAttribute("display")) style.push("backed");
  const leader = leaderEnd(label) ? `\n\\draw[leader] (n${node}) -- (n${node}-${name});` : "";
  return `\\node[${style.join(", ")}] (n${node}-${name}) at ([shift={(${tikzPair(...label.offset)})}]n${node}.center) ${text}${leader}`;
}

function tikzEdge(lower, upper) {
  const bends = (drawing.shown[lower].bends[upper] ?? []).map((bend) => `(${tikzPair(...bend)})`);
  return [`(n${lower})`, ...bends, `(n${upper})`].join(" -- ");
}

// The text that tikz.py wrote, for this arrangement.
function tikz() {
  if (drawing.shown === drawing.original) return data.tikz;
  const unit = Number(data.tikz.match(/\[x=([\d.]+)pt/)[1]);
  const points = (pixels) => Math.ceil((pixels * TEX_WIDENING + 2 * MARGIN) * unit);
  const { width, height } = picture();
  return data.tikz
    .replace(/^(\\node\[[^\]]*\] \(n(\d+)\) at \()[^)]*/gm,
      (_, start, node) => start + tikzPair(drawing.shown[node].x, drawing.shown[node].y))
    .replace(/^\\node\[[^\]]*\] \(n(\d+)-(\w+)\) at \S+ (.*)(?:\n\\draw\[leader\].*)?/gm,
      (_, node, name, text) => tikzLabel(node, name, text))
    .replace(/^(\\draw\[[^\]]*\] )\(n(\d+)\) .* \(n(\d+)\);$/gm,
      (_, start, lower, upper) => `${start}${tikzEdge(lower, upper)};`)
    .replace(/^(\\node\[[^\]]*\] at \()([^,]*),([^)]*)/gm,
      (_, start, x, y) => start + tikzPair(Number(x), Number(y) + drawing.legendShift))
    .replace(/paperwidth=\d+pt,paperheight=\d+pt/, `paperwidth=${points(width)}pt,paperheight=${points(height)}pt`);
}

function download(suffix, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: data.stem + suffix }).click();
}

byId("save-svg").onclick = () => download(".svg", "image/svg+xml", markupOf(picture().root));
byId("save-png").onclick = async () => download(".png", "image/png", await png());
byId("save-tikz").onclick = () => download(".tex", "application/x-tex", tikz());
byId("save-layout").onclick = () => download(".layout.json", "application/json", layoutText(drawing.shown, data.keys));
byId("print").onclick = () => window.print();

// In a shadow tree the page's colours do not reach the picture.
const printed = byId("printed").attachShadow({ mode: "open" });
window.addEventListener("beforeprint", () => {
  const { root } = picture();
  root.style.cssText = "display: block; margin: auto; max-width: 100%; max-height: 98vh; height: auto";
  printed.replaceChildren(root);
});
window.addEventListener("afterprint", () => printed.replaceChildren());
