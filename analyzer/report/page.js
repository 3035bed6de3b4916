// Shows why a cell of the map works or breaks, for the pointer and for the keyboard.
"use strict";

function enliven(grid) {
  const rows = [...grid.tBodies[0].rows].map((row) => [...row.querySelectorAll("td")]);
  const byId = (id) => document.getElementById(id);
  let tabStop = rows[0][0];

  function show(cell) {
    for (const lit of grid.querySelectorAll("[data-lit]")) delete lit.dataset.lit;
    const headers = grid.tHead ? [cell.parentElement.cells[0], grid.tHead.rows[0].cells[cell.cellIndex]] : [];
    for (const lit of [cell, ...headers]) lit.dataset.lit = "";

    const { sizes, reason, place = "", finding } = cell.dataset;
    byId("readout").dataset.outcome = byId("outcome").textContent = cell.className;
    byId("sizes").textContent = sizes;
    byId("reason").textContent = reason ?? (cell.className === "works" ? "Every check passes at these sizes." : "");
    byId("place").textContent = place;
    if (finding) byId("place").href = `#${finding}`;
    else byId("place").removeAttribute("href");
  }

  function neighbour(cell, key) {
    const row = cell.parentElement.sectionRowIndex;
    const cells = rows[row];
    const column = cells.indexOf(cell);
    // A map of one dim is a single row that wraps.
    const wrap = cells.filter((other) => other.offsetTop === cells[0].offsetTop).length;
    const vertical = (step) => (grid.tHead ? rows[row + step]?.[column] : cells[column + step * wrap]) ?? cell;
    return {
      ArrowLeft: cells[column - 1] ?? cell,
      ArrowRight: cells[column + 1] ?? cell,
      ArrowUp: vertical(-1),
      ArrowDown: vertical(1),
      Home: cells[0],
      End: cells.at(-1),
    }[key];
  }

  for (const cell of rows.flat()) {
    cell.tabIndex = cell === tabStop ? 0 : -1;
    // The title is for a page whose script does not run.
    cell.setAttribute("aria-label", cell.title);
    cell.removeAttribute("title");
    cell.addEventListener("pointerenter", () => show(cell));
    cell.addEventListener("focus", () => {
      tabStop.tabIndex = -1;
      tabStop = cell;
      cell.tabIndex = 0;
      show(cell);
      // The chosen cell's finding comes up to where it can be read beside the map.
      if (cell.dataset.finding) grid.closest("section").after(byId(cell.dataset.finding));
    });
  }
  // A cell that was clicked stays shown while the pointer goes to its link.
  grid.addEventListener("pointerleave", () => {
    if (document.activeElement === tabStop) show(tabStop);
  });
  grid.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") return byId("place").click();
    const next = neighbour(event.target, event.key);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  byId("readout").hidden = false;
}

document.querySelectorAll("[role=grid]").forEach(enliven);
