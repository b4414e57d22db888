// Layout files, as saved_layout.py reads them. `keys` has what the file calls each node.
function demand(isSo, complaint) {
  if (!isSo) throw new Error(complaint);
}

function layoutText(arrangement, keys) {
  const entries = arrangement.map(({ bends, ...place }, node) => {
    const ways = Object.entries(bends).map(([upper, way]) => [keys[upper], way]);
    return JSON.stringify({ concept: keys[node], ...place, bends: ways.length ? Object.fromEntries(ways) : undefined });
  });
  const { format, version } = data.envelope;
  return `{"format": "${format}", "version": ${version}, "nodes": [\n${entries.join(",\n")}\n]}\n`;
}

// Why no layout file may hold this arrangement, if that is so.
function flawIn(arrangement) {
  const standing = new Map();
  for (const [node, { x, y }] of arrangement.entries()) {
    const point = `${x},${y}`;
    if (standing.has(point)) return `${data.keys[standing.get(point)]} and ${data.keys[node]} are at the same point`;
    standing.set(point, node);
  }
  for (const [lower, upper] of covers) {
    if (arrangement[lower].y <= arrangement[upper].y) return `${data.keys[lower]} must be below ${data.keys[upper]}`;
    const falls = edgePath(arrangement, [lower, upper]).some(([, y], at, path) => at && y > path[at - 1][1]);
    if (falls) return `the bends from ${data.keys[lower]} to ${data.keys[upper]} must rise`;
  }
}

function layoutEntries(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw new Error("this is not JSON");
  }
  const { format, version } = data.envelope;
  demand(file?.format === format, "this is not a layout file");
  demand(range(version).some((at) => file.version === at + 1), `this page reads layouts up to version ${version}; one from a newer tca_asp may read this`);
  demand(Array.isArray(file.nodes) && file.nodes.every((entry) => typeof entry?.concept === "string"), '"nodes" must be a list of concepts');
  const entries = new Map(file.nodes.map((entry) => [entry.concept, entry]));
  demand(entries.size === file.nodes.length, "a concept is there twice");
  return entries;
}

// A label that the entry leaves out stays where the diagram first had it.
function savedPlace({ concept, x, y, labels = {}, bends = {} }, node, keys) {
  const check = (isSo, complaint) => demand(isSo, `concept ${concept}: ${complaint}`);
  function pair(values) {
    const isPair = Array.isArray(values) && values.length === 2 && values.every((value) => typeof value === "number" && Math.abs(value) <= data.furthest);
    check(isPair, `a position must be two numbers between -${number(data.furthest)} and ${number(data.furthest)}`);
    return values.map(rounded);
  }
  const isTable = (value) => value instanceof Object && !Array.isArray(value);
  check(isTable(labels) && Object.keys(labels).every((name) => LABELS.includes(name)), `"labels" may only name ${LABELS.join(", ")}`);
  check(isTable(bends) && Object.values(bends).every(Array.isArray), '"bends" must have a list of points for each edge');
  const offsets = Object.entries(drawing.original[node].labels).map(([name, first]) => [name, name in labels ? pair(labels[name]) : first]);
  const ways = uppers[node].filter((upper) => bends[keys[upper]]?.length).map((upper) => [upper, bends[keys[upper]].map(pair)]);
  [x, y] = pair([x, y]);
  return { x, y, labels: Object.fromEntries(offsets), bends: Object.fromEntries(ways) };
}

// The layout of a whole lattice also fits its parts.
function arrangementIn(text, keys) {
  const [entries, known] = [layoutEntries(text), new Set(keys)];
  const unfit = "this is the layout of another lattice";
  for (const key of keys) demand(entries.has(key), `${unfit}: it lacks the concept ${key}`);
  for (const key of entries.keys()) demand(known.has(key) || !data.whole, `${unfit}: ${key} is no concept here`);
  const arrangement = keys.map((key, node) => savedPlace(entries.get(key), node, keys));
  const flaw = flawIn(arrangement);
  demand(!flaw, flaw);
  return arrangement;
}
