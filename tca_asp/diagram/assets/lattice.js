// The context, the concepts and their order. A node is a position in the listing.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const stage = byId("stage");
const svg = stage.querySelector("svg");
const range = (count) => Array.from({ length: count }, (_, at) => at);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

const nodes = range(data.objects.sets.length);
const covers = [...svg.querySelectorAll(".edge")].map(({ dataset }) => [Number(dataset.lower), Number(dataset.upper)]);
const uppers = nodes.map(() => []);
const lowers = nodes.map(() => []);
for (const [lower, upper] of covers) {
  uppers[lower].push(upper);
  lowers[upper].push(lower);
}

// A node with all those above it (`uppers`) or below it (`lowers`).
function reachable(start, next) {
  const seen = new Set([start]);
  for (const node of seen) next[node].forEach((other) => seen.add(other));
  return seen;
}

// Sets arrive as hexadecimal bit masks.
function hasBit(mask, at) {
  const digit = mask[mask.length - 1 - (at >> 2)];
  return digit !== undefined && ((parseInt(digit, 16) >> (at & 3)) & 1) === 1;
}

const hasUnknown = data.unknown.some((mask) => mask !== "0");
// True, false, or null for an unknown cell.
const cell = (object, attribute) => (hasBit(data.unknown[attribute], object) ? null : hasBit(data.has[attribute], object));

// The extents or the intents. An item is a name's position, plus the number of names for each
// earlier part: on a three-way side, the negated names come after all the plain ones.
class Side {
  constructor(noun, { names, parts, sets }, towardsLabel) {
    Object.assign(this, { noun, names, parts, sets, towardsLabel });
    this.items = range(names.length * parts.length);
    this.positions = new Map(names.map((name, at) => [name, at]));
  }
  position(item) {
    return item % this.names.length;
  }
  part(item) {
    return Math.floor(item / this.names.length);
  }
  has(node, item) {
    return hasBit(this.sets[node], item);
  }
  of(node) {
    return this.items.filter((item) => this.has(node, item));
  }
  // The concept that the items generate: the highest with these attributes, or the lowest with
  // these objects. Undefined if no drawn concept has them all.
  generated(items) {
    const hasAll = (node) => items.every((item) => this.has(node, item));
    let found;
    for (let next = nodes.find(hasAll); next !== undefined; next = this.towardsLabel[next].find(hasAll)) found = next;
    return found;
  }
}
const objects = new Side("object", data.objects, lowers);
const attributes = new Side("attribute", data.attributes, uppers);
