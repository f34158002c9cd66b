// Sorts and filters the grid. The page is whole without it.

const grid = /** @type {HTMLTableElement} */ (document.getElementById("grid"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const verdict = /** @type {HTMLSelectElement} */ (document.getElementById("verdict"));
const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
const headings = [...grid.rows[0].cells];
const rows = [...grid.tBodies[0].rows];
const collator = new Intl.Collator(undefined, { numeric: true });

/** @param {string} text */
function fold(text) {
  return text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
}

/** @param {HTMLTableRowElement} row */
function nameOf(row) {
  return row.querySelector("a")?.textContent ?? "";
}

function filter() {
  const wanted = fold(search.value);
  for (const row of rows) {
    const hasVerdict = !verdict.value || row.querySelector(`.mark.${verdict.value}`) !== null;
    row.hidden = !(hasVerdict && fold(nameOf(row)).includes(wanted));
  }
  const count = rows.filter((row) => !row.hidden).length;
  shown.value = count === rows.length ? "" : `${count} of ${rows.length}`;
}

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const first = heading.dataset.first ?? "descending";
  const reversed = first === "ascending" ? "descending" : "ascending";
  const direction = heading.getAttribute("aria-sort") === first ? reversed : first;
  for (const other of headings) {
    other.removeAttribute("aria-sort");
  }
  heading.setAttribute("aria-sort", direction);

  const sign = direction === "ascending" ? 1 : -1;
  const column = heading.cellIndex;
  const keyed = rows.map((row) => ({ row, order: row.cells[column].dataset.order, name: nameOf(row) }));
  keyed.sort((a, b) => sign * (a.order ? Number(a.order) - Number(b.order) : collator.compare(a.name, b.name)));
  // Emptied first, as taking thousands of rows out one by one is slow.
  grid.tBodies[0].replaceChildren();
  grid.tBodies[0].append(...keyed.map(({ row }) => row));
}

for (const heading of headings) {
  heading.addEventListener("click", () => sortBy(heading));
}
search.addEventListener("input", filter);
verdict.addEventListener("change", filter);
// A browser restores the controls' values on the way back from a student's page.
window.addEventListener("pageshow", filter);
document.getElementById("tools")?.removeAttribute("hidden");
