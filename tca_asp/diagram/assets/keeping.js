// Keeps the arrangement in the browser. All local files may share one store, so the entry is named
// after the whole diagram, and it calls nodes by number and not by the user's names.
const STORE_ENTRY = `tca-layout ${data.fingerprint}`;
const STORE_KEYS = nodes.map(String);
const isSameArrangement = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

function tellOfLayout(text) {
  byId("layout-note").textContent = text;
}

// A browser may deny the store, as in a sandboxed frame, or find it full.
function storeArrangement(arrangement) {
  const isOriginal = isSameArrangement(arrangement, drawing.original);
  tellOfLayout("");
  try {
    if (isOriginal) localStorage.removeItem(STORE_ENTRY);
    else localStorage.setItem(STORE_ENTRY, layoutText(arrangement, STORE_KEYS));
  } catch {
    if (!isOriginal) tellOfLayout("The browser cannot keep this arrangement. Save the layout before you leave.");
  }
}

function storedArrangement() {
  try {
    return arrangementIn(localStorage.getItem(STORE_ENTRY), STORE_KEYS);
  } catch {
    return drawing.original;
  }
}
