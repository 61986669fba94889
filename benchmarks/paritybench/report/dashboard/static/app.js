"use strict";
// The frame of the page, and the loop from the URL to what is shown.

const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

let drawn;

function go(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", hashWith(changes));
  draw();
}

function drawHeader() {
  const all = data.denominators.All;
  const fresh = (all.failures ?? 0) - (all.reviewed ?? 0);
  const unheard = (all.not_run ?? 0) + (all.unjudged ?? 0);
  const sides = Object.entries(data.denominators).slice(0, -1).map(([name, side]) => `${name.toLowerCase()} ${whole(side.rows)}`);
  byId("scope").textContent = `${counted(data.methods.length, "method")} · ${counted(all.rows, "row")}: ${sides.join(", ")} · ${manyHosts() ? counted(data.hosts.length, "host") : `host ${data.hosts[0]}`}`;
  byId("headline").append(
    h("b", { class: fresh ? "alarm" : null }, fresh ? `✗ ${counted(fresh, "new failure")}` : "No new failure"),
    ` in ${counted(all.executed, "executed row")}. ${whole(all.passes)} passed, and ${whole(all.reviewed)} failed under a review.`,
    unheard ? ` Not run, or with no ruling: ${whole(unheard)}.` : "",
  );
  for (const [name, state] of Object.entries(data.states).filter(([each]) => all[each])) {
    const onclick = () => go({ state: param("state") === name ? "" : name, failures: "", page: "" });
    byId("bar").append(h("i", { class: name, style: `flex:${all[name]}` }));
    byId("tiles").append(h("button", { type: "button", class: `chip ${name}`, "data-state": name, title: state.meaning, onclick }, h("span", null, glyph(name), h("b", null, whole(all[name])), state.label)));
  }
  for (const [id, view] of Object.entries(VIEWS)) {
    const count = view.count?.();
    byId("tabs").append(h("a", { id: `tab-${id}` }, view.name, count != null && h("small", null, whole(count))));
  }
}

function drawFilters() {
  const distinct = (items) => [...new Set(items)].filter((each) => each !== "").sort(new Intl.Collator("en", { numeric: true }).compare);
  const choices = {
    method: ["methods", data.methods.map((method) => method.name)],
    family: ["families", distinct(data.methods.map((method) => method.about.family))],
    backend: ["backends", [...new Set(data.columns.map((column) => column.name))]],
    dataset: ["data", distinct(data.lines.map((line) => line.dataset))],
    threads: ["threads", distinct(data.lines.map((line) => line.threads))],
    build: ["builds", data.builds],
    host: ["hosts", data.hosts],
  };
  const form = byId("filters");
  for (const [name, [plural, values]] of Object.entries(choices).filter(([, [, found]]) => found.length > 1)) {
    const options = values.map((value) => h("option", { value }, name === "threads" ? counted(value, "thread") : value));
    form.append(h("select", { id: name, name, "aria-label": name }, h("option", { value: "" }, `All ${plural}`), options));
  }
  form.append(h("button", { type: "button", id: "clear", onclick: () => go(Object.fromEntries([...FILTERS, "page"].map((name) => [name, ""]))) }, "Clear"));
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = ({ target }) => go({ [target.name]: target.type === "checkbox" ? target.checked && "1" : target.value, page: "" }, { replace: target.name === "q" });
}

function showState(current) {
  for (const field of byId("filters").querySelectorAll("[name]")) {
    if (field.type === "checkbox") field.checked = Boolean(param(field.name));
    else if (field.value !== param(field.name)) field.value = param(field.name);
  }
  for (const tile of byId("tiles").children) tile.setAttribute("aria-pressed", tile.dataset.state === param("state"));
  for (const id of Object.keys(VIEWS)) {
    Object.assign(byId(`tab-${id}`), { href: hashWith({ view: id, page: "", row: "" }), ariaCurrent: id === current ? "page" : null });
  }
}

function drawView() {
  const current = Object.hasOwn(VIEWS, param("view")) ? param("view") : "matrix";
  const view = VIEWS[current];
  const rows = matching();
  const focused = document.activeElement.id;
  showState(current);
  byId("filters").hidden = byId("count").hidden = Boolean(view.unfiltered);
  const state = data.states[param("state")]?.label;
  byId("count").textContent = `${whole(rows.length)} of ${counted(data.rows.length, "row")}${state ? `: ${state}` : ""}`;
  refill(byId("view"), rows.length || view.drawsAlone ? view.draw(rows) : nothing("No row passes these filters."));
  // The matrix is one stop for the Tab key; arrow keys move inside it.
  document.querySelectorAll("#matrix .chip").forEach((each, index) => { each.tabIndex = index ? -1 : 0; });
  if (focused) byId(focused)?.focus();
}

function draw() {
  // Opening or closing a row leaves the view alone, so that the focus returns to its cell.
  const state = hashWith({ row: "" });
  if (state !== drawn) drawView();
  drawn = state;
  drawDetail();
}

function moveInMatrix(event) {
  const from = event.target.closest("#matrix .chip");
  if (!from || !STEPS[event.key] || event.altKey) return;
  const [down, right] = STEPS[event.key];
  const lines = [...document.querySelectorAll("#matrix tbody tr")];
  const chips = [...(lines[lines.indexOf(from.closest("tr")) + down]?.querySelectorAll(".chip") ?? [])];
  const distance = (each) => Math.abs(each.getBoundingClientRect().left - from.getBoundingClientRect().left);
  const to = right ? chips[chips.indexOf(from) + right] : chips.sort((a, b) => distance(a) - distance(b))[0];
  event.preventDefault();
  if (!to) return;
  [from.tabIndex, to.tabIndex] = [-1, 0];
  to.focus();
}

function listen() {
  const dialog = byId("detail");
  addEventListener("hashchange", draw);
  matchMedia("(prefers-color-scheme: dark)").onchange = () => { drawView(); drawDetail(); };
  byId("view").onkeydown = moveInMatrix;
  byId("view").onclick = ({ target }) => {
    const index = target.closest("[data-row]")?.dataset.row;
    if (index) go({ row: rowKey(data.rows[index]) });
  };
  dialog.onclose = () => { if (param("row") && !dialog.open) go({ row: "" }); };
  dialog.onclick = ({ target }) => { if (target === dialog) dialog.close(); };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select") || dialog.open) return;
    event.preventDefault();
    byId("q").focus();
  });
}

// Called by data.js.
function start(packed) {
  data = link(packed);
  drawHeader();
  drawFilters();
  listen();
  draw();
}
