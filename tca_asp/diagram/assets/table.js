// The cross table, a page at a time, with the selected concept's rectangle in its corner.
const PAGE_ROWS = 50;
const PAGE_COLUMNS = 40;

// For each name of a node's side, the part that holds it; and all names, with those first.
function gathered(side, node) {
  const parts = new Map(node === null ? [] : side.of(node).map((item) => [side.position(item), side.part(item)]));
  return { parts, order: [...parts.keys(), ...range(side.names.length).filter((at) => !parts.has(at))] };
}

function showTable(node, firstRow = 0, firstColumn = 0) {
  const [rows, columns] = [gathered(objects, node), gathered(attributes, node)];
  const shownRows = rows.order.slice(firstRow, firstRow + PAGE_ROWS);
  const shownColumns = columns.order.slice(firstColumn, firstColumn + PAGE_COLUMNS);
  const heading = (side, { parts }, at) => element("th", parts.has(at) ? "inside" : "", element("span", "", side.names[at]));
  function entry(object, attribute) {
    const value = cell(object, attribute);
    const made = element("td", value === false ? "lacked" : "", { true: "×", false: "", null: "?" }[value]);
    made.classList.toggle("inside", rows.parts.has(object) && columns.parts.has(attribute));
    return made;
  }
  const head = element("tr", "", element("td", ""), shownColumns.map((at) => heading(attributes, columns, at)));
  const body = shownRows.map((at) => element("tr", "", heading(objects, rows, at), shownColumns.map((other) => entry(at, other))));
  byId("table").replaceChildren(element("table", "", element("thead", "", head), element("tbody", "", body)));

  const unknown = hasUnknown ? ", ? that this is unknown" : "";
  byId("table-note").textContent = node === null
    ? `× says that the row's object has the column's attribute${unknown}.`
    : "The concept's rows and columns come first, and its rectangle is coloured.";
  byId("table-rest").replaceChildren(
    ...pager("Rows", firstRow, PAGE_ROWS, rows.order.length, (first) => showTable(node, first, firstColumn)),
    ...pager("Columns", firstColumn, PAGE_COLUMNS, columns.order.length, (first) => showTable(node, firstRow, first)));
}

function pager(what, first, size, total, turnTo) {
  if (total <= size) return [];
  const turn = (words, to) => (to >= 0 && to < total ? [" ", link(() => turnTo(to), words)] : []);
  const shown = `${what} ${number(first + 1)} to ${number(Math.min(total, first + size))} of ${number(total)}.`;
  return [shown, ...turn("Previous", first - size), ...turn("Next", first + size), element("br", "")];
}
