"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
// The file holds each tooltip, formula and plot only once.
const tooltips = new Map();
for (const link of all("a[title]")) {
  const key = link.className + link.hash;
  if (!tooltips.has(key)) tooltips.set(key, link.title);
  link.title ||= tooltips.get(key);
}
for (const link of all("a.repeat")) link.replaceWith(...byId(link.hash.slice(1)).cloneNode(true).childNodes);
const [search, clear, expand, count, filtered] = ["search", "clear", "expand", "count", "filtered"].map(byId);
const toolbar = document.querySelector(".toolbar");
const fields = [search, ...all("select", toolbar)];
const [results, errata, claims, folds, graphs] = [".result", ".erratum", ".claim", "details", ".graph"].map((each) => all(each));
const { spellings, divisions } = JSON.parse(toolbar.dataset.places);

// Folds case, accents and the italic letters of formulas, so that a reader finds what they see.
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const texts = new Map();

function textOf(entry) {
  if (!texts.has(entry)) {
    // Links to other claims are left out, or a claim would be found by its neighbours' names.
    const copy = entry.cloneNode(true);
    all(".ref, dt, .permalink, svg, .grounds, .faults, .result > details", copy).forEach((part) => part.remove());
    all("p, dd, li, div, h4, h5", copy).forEach((block) => block.append(" "));
    texts.set(entry, folded(copy.textContent));
  }
  return texts.get(entry);
}

// A place, however it is spelt, finds the entries at just that place. A section holds its subsections.
function placeTest(kind, number) {
  const wanted = folded(kind === "Equation" ? `${kind} (${number})` : `${kind} ${number}`);
  const fits = (place) => place === wanted || (divisions.includes(kind) && place.startsWith(`${wanted}.`));
  return (entry) => folded(entry.dataset.places).split("|").some(fits);
}

// A number is found only whole: 5.2 is not in 5.20 or 15.2.
function wordTest(term) {
  const literal = term.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const pattern = new RegExp(`${/^\d/.test(term) ? "(?<![\\d.])" : ""}${literal}${/\d$/.test(term) ? "(?!\\.?\\d)" : ""}`);
  return (entry) => pattern.test(textOf(entry));
}

function query() {
  const places = [];
  let rest = folded(search.value);
  for (const [kind, spelling] of Object.entries(spellings)) {
    const number = "(?:[a-z]\\.?)?\\d+(?:\\.\\d+)*[a-z]?'?|[a-z]|[ivx]+";
    const place = new RegExp(`(?<!\\w)(?:${spelling})(?![a-z])\\.?[\\s~]*\\(?(${number})\\)?(?!\\w|\\.\\d)[.,]?`, "g");
    rest = rest.replace(place, (_, found) => (places.push(placeTest(kind, found)), " "));
  }
  // A number stays with the word before it: "erratum 5" is one term.
  const words = rest.trim().replace(/\s+/g, " ").split(/ (?![(\d])/).filter(Boolean).map(wordTest);
  const menus = fields.slice(1).filter((menu) => menu.value);
  const chosen = menus.map((menu) => (entry) => entry.dataset[menu.name].split("|").includes(menu.value));
  return [...places, ...words, ...chosen];
}

function filter() {
  const tests = query();
  const active = tests.length > 0;
  const fits = (entry) => tests.every((test) => test(entry));
  for (const entry of [...claims, ...errata]) entry.hidden = !fits(entry);
  for (const result of results) {
    // A result that is found itself stays one closed row. Otherwise it opens on the claims that were found.
    const [isFound, holdsOne] = [fits(result), result.querySelector(".claim:not([hidden])")];
    result.hidden = !isFound && !holdsOne;
    const fold = result.querySelector("details");
    if (fold && (active || fold.dataset.searched)) {
      fold.open = active && !isFound && Boolean(holdsOne);
      fold.dataset.searched = active ? "yes" : "";
    }
  }
  for (const group of all(".group")) {
    group.hidden = active && !group.querySelector(":is(.claim, .erratum, .result):not([hidden])");
  }
  all(".overview").forEach((part) => (part.hidden = active));
  const share = (entries, name) => `${entries.filter((entry) => !entry.hidden).length} of ${entries.length} ${name}`;
  const kinds = [[results, "results"], [errata, "errata"], [claims, "claims"]].filter(([entries]) => entries.length);
  count.value = active ? kinds.map((kind) => share(...kind)).join(", ") : "";
  const asked = fields.filter((field) => field.value).map((field) => field.selectedOptions?.[0].text ?? `“${field.value}”`);
  filtered.textContent = `This is not the whole report. It is filtered by ${asked.join(", ")}, and shows ${count.value}.`;
  clear.hidden = filtered.hidden = !active;
}

function clearFilters() {
  fields.forEach((field) => (field.value = ""));
  filter();
}

function reveal(hash) {
  const target = byId(decodeURIComponent(hash.slice(1)));
  if (!target) return;
  if (target.closest("[hidden]")) clearFilters();
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target.scrollIntoView();
}

// The boxes that can be reached from one along the arrows, nearest first, and those arrows.
function reach(graph, box, from, to) {
  const [names, arrows] = [new Set(box ? [box.dataset.claim] : []), all("path", graph)];
  for (const name of names) arrows.forEach((arrow) => arrow.dataset[from] === name && names.add(arrow.dataset[to]));
  return { names, arrows: arrows.filter((arrow) => names.has(arrow.dataset[from])) };
}

// Lights up all that a result rests on, and all that rests on it. That stays until another box is chosen.
function trace(graph, box) {
  const [below, above] = [reach(graph, box, "user", "used"), reach(graph, box, "used", "user")];
  const lit = new Set([...below.arrows, ...above.arrows]);
  graph.classList.toggle("tracing", Boolean(box));
  all("path", graph).forEach((arrow) => arrow.classList.toggle("lit", lit.has(arrow)));
  for (const each of all("a", graph)) {
    each.classList.toggle("lit", below.names.has(each.dataset.claim) || above.names.has(each.dataset.claim));
  }
  return [...below.names].slice(1);
}

function pin(graph, name) {
  const boxes = new Map(all("a", graph).map((box) => [box.dataset.claim, box]));
  const link = (each) =>
    Object.assign(document.createElement("a"), { href: boxes.get(each).getAttribute("href"), text: boxes.get(each).dataset.name });
  const grounds = trace(graph, boxes.get(name));
  const panel = graph.nextElementSibling;
  graph.dataset.pinned = name;
  all("a", graph).forEach((box) => box.classList.toggle("pinned", box.dataset.claim === name));
  panel.hidden = !name;
  const listed = grounds.flatMap((each, index) => [index ? "; " : " rests on ", link(each)]);
  panel.lastElementChild.replaceChildren(...(name ? [link(name), ...(grounds.length ? listed : [" rests on nothing"]), "."] : []));
}

for (const graph of graphs) {
  let pointer = "";
  const point = (box) => box && !graph.dataset.pinned && trace(graph, box);
  graph.addEventListener("pointermove", (event) => {
    // Scrolling brings other boxes under a pointer that has not moved.
    if (pointer !== (pointer = `${event.screenX} ${event.screenY}`)) point(event.target.closest("a"));
  });
  graph.addEventListener("focusin", (event) => point(event.target.closest("a")));
  graph.addEventListener("click", (event) => {
    const name = event.target.closest("a")?.dataset.claim ?? "";
    event.preventDefault();
    pin(graph, name === graph.dataset.pinned ? "" : name);
  });
  graph.nextElementSibling.firstElementChild.addEventListener("click", () => pin(graph, ""));
}
addEventListener("keydown", (event) => event.key === "Escape" && graphs.forEach((graph) => pin(graph, "")));

// Each entry of the history keeps the view that was left: filters, open folds, pins and place.
function remember() {
  const open = folds.flatMap((fold, index) => (fold.open ? [index] : []));
  const pins = graphs.map((graph) => graph.dataset.pinned ?? "");
  history.replaceState({ values: fields.map((field) => field.value), open, pins, top: scrollY }, "");
}

function arrive() {
  const view = history.state;
  if (view) fields.forEach((field, index) => (field.value = view.values[index]));
  filter();
  if (!view) return reveal(location.hash);
  const open = new Set(view.open);
  folds.forEach((fold, index) => (fold.open = open.has(index)));
  graphs.forEach((graph, index) => pin(graph, view.pins[index] ?? ""));
  scrollTo(0, view.top);
}

for (const field of fields) {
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
  folds.forEach((fold) => (fold.open = opening));
  expand.textContent = opening ? "Collapse all" : "Expand all";
});
addEventListener("click", (event) => {
  const hash = event.target.closest("a")?.getAttribute("href");
  if (!hash || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  remember();
  // Following the same link twice changes no hash, and so would be neither recorded nor revealed.
  if (new URL(hash, location).hash === location.hash) {
    event.preventDefault();
    history.pushState(null, "");
    reveal(location.hash);
  }
});
let pause;
for (const type of ["scroll", "input", "toggle"]) {
  addEventListener(type, () => (clearTimeout(pause), (pause = setTimeout(remember, 400))), true);
}
addEventListener("popstate", () => (clearTimeout(pause), arrive()));
history.scrollRestoration = "manual";
toolbar.hidden = false;
arrive();
