"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const [search, clear, expand, count] = ["search", "clear", "expand", "count"].map(byId);
const menus = all(".toolbar select");
const claims = all(".claim");
const entries = [...claims, ...all(".erratum")];

// Folds case, accents and the italic letters of formulas, so that a reader finds what they see.
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const texts = new Map();

function textOf(entry) {
  if (!texts.has(entry)) {
    // Links to other claims are left out, or a claim would be found by its neighbours' names.
    const copy = entry.cloneNode(true);
    all(".ref, dt, .permalink, svg", copy).forEach((part) => part.remove());
    all("p, dd, li, div, h4", copy).forEach((block) => block.append(" "));
    texts.set(entry, folded(copy.textContent));
  }
  return texts.get(entry);
}

function filter() {
  // A number stays with the word before it: "lemma 5" is one term.
  const terms = folded(search.value).trim().replace(/\s+/g, " ").split(/ (?![(\d])/).filter(Boolean);
  const chosen = menus.filter((menu) => menu.value);
  const active = terms.length + chosen.length > 0;
  for (const entry of entries) {
    const fits = chosen.every((menu) => entry.dataset[menu.name] === menu.value);
    entry.hidden = !(fits && terms.every((term) => textOf(entry).includes(term)));
  }
  for (const group of all(".group")) {
    group.hidden = active && !group.querySelector(".claim:not([hidden]), .erratum:not([hidden])");
  }
  all(".overview").forEach((part) => (part.hidden = active));
  clear.hidden = !active;
  count.value = active ? `${claims.filter((claim) => !claim.hidden).length} of ${claims.length} claims` : "";
}

function clearFilters() {
  [search, ...menus].forEach((field) => (field.value = ""));
  filter();
}

function reveal(hash) {
  const target = byId(decodeURIComponent(hash.slice(1)));
  if (!target) return;
  if (target.closest("[hidden]")) clearFilters();
  if (target.matches("details")) target.open = true;
  target.scrollIntoView();
}

// Lights up all that a result rests on, and all that rests on it.
function trace(graph, box) {
  const arrows = all("path", graph);
  const [names, lit] = [new Set(box ? [box.dataset.claim] : []), new Set()];
  for (const [from, to] of box ? [["used", "user"], ["user", "used"]] : []) {
    const reached = new Set([box.dataset.claim]);
    for (const name of reached) {
      names.add(name);
      for (const arrow of arrows.filter((each) => each.dataset[from] === name)) {
        lit.add(arrow);
        reached.add(arrow.dataset[to]);
      }
    }
  }
  graph.classList.toggle("tracing", Boolean(box));
  arrows.forEach((arrow) => arrow.classList.toggle("lit", lit.has(arrow)));
  all("a", graph).forEach((each) => each.classList.toggle("lit", names.has(each.dataset.claim)));
}

for (const graph of all(".graph")) {
  for (const type of ["pointerover", "focusin"]) {
    graph.addEventListener(type, (event) => trace(graph, event.target.closest("a")));
  }
  for (const type of ["pointerleave", "focusout"]) graph.addEventListener(type, () => trace(graph, null));
}

for (const field of [search, ...menus]) {
  field.addEventListener("input", () => {
    filter();
    scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
  });
}
clear.addEventListener("click", () => {
  clearFilters();
  search.focus();
});
expand.addEventListener("click", () => {
  const opening = expand.classList.toggle("on");
  all("details").forEach((part) => (part.open = opening));
  expand.textContent = opening ? "Collapse all" : "Expand all";
});
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", (event) => {
  // Following the same link twice changes no hash.
  const hash = event.target.closest("a")?.getAttribute("href");
  if (hash && new URL(hash, location).hash === location.hash) reveal(location.hash);
});
document.querySelector(".toolbar").hidden = false;
filter();
reveal(location.hash);
