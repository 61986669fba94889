"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const picker = document.getElementById("gene");
const MIN_TIPS = 3;
const MAX_NAMED = 12;
const deleted = new Set();
let chosen = null;

// The same contraction as oracle.py, which the page needs for sets of tips that no gene has.
function contract() {
  const graph = data.parents.map(() => new Map());
  const join = (a, b, edge) => { graph[a].set(b, edge); graph[b].set(a, edge); };
  const cut = (a, b) => { graph[a].delete(b); graph[b].delete(a); };
  data.nodes.forEach((node, branch) => {
    join(node, data.parents[node], { members: [branch], length: data.lengths[branch] ?? NaN });
  });
  const dangling = [...deleted].map((tip) => data.nodes[tip]);
  while (dangling.length) {
    const vertex = dangling.pop();
    const [neighbour] = graph[vertex].keys();
    cut(vertex, neighbour);
    if (graph[neighbour].size === 1) dangling.push(neighbour);
  }
  graph.forEach((edges, vertex) => {
    if (edges.size !== 2) return;
    const [[left, first], [right, second]] = edges;
    cut(vertex, left);
    cut(vertex, right);
    join(left, right, { members: first.members.concat(second.members), length: first.length + second.length });
  });
  const edgeOf = data.nodes.map(() => null);
  for (const edge of new Set(graph.flatMap((edges) => [...edges.values()]))) {
    edge.members.sort((a, b) => a - b);
    for (const branch of edge.members) edgeOf[branch] = edge;
  }
  return edgeOf;
}

const stateOf = (edge) => (!edge ? "NA_struct" : edge.members.length > 1 ? "NA_fuse" : "observed");
const short = (length) => (Number.isNaN(length) ? "NA" : String(Number(length.toPrecision(7))));
const branchName = (branch) => `${data.ids[branch]} ${data.labels[branch]}`.trim();
const listed = (branches, name, separator) => branches.slice(0, MAX_NAMED).map(name).join(separator) +
  (branches.length > MAX_NAMED ? ` and ${branches.length - MAX_NAMED} more` : "");
const announce = (text) => { document.getElementById("status").textContent = text; };

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Nodes are in preorder, so a backward pass meets every child before its parent.
function layOut() {
  const ROW = 36;
  const STEP = 48;
  const depth = [];
  for (const parent of data.parents) depth.push(parent < 0 ? 0 : depth[parent] + 1);
  const spans = data.parents.map(() => [Infinity, -Infinity]);
  data.nodes.slice(0, data.tips).forEach((node, tip) => { spans[node] = [ROW * (tip + 0.7), ROW * (tip + 0.7)]; });
  const y = (node) => (spans[node][0] + spans[node][1]) / 2;
  for (let node = data.parents.length - 1; node > 0; node--) {
    const parent = data.parents[node];
    spans[parent] = [Math.min(spans[parent][0], y(node)), Math.max(spans[parent][1], y(node))];
  }
  // A deep tree gets shorter steps, but a tip's branch always has room for its id.
  const deepest = Math.max(...depth);
  const step = Math.max(10, Math.min(STEP, 480 / deepest));
  const tips = new Set(data.nodes.slice(0, data.tips));
  const x = (node) => 12 + step * depth[node] + (tips.has(node) ? STEP - step : 0);
  return { x, y, right: 12 + step * (deepest - 1) + STEP, bottom: ROW * (data.tips + 0.4) };
}

function drawTree() {
  const svg = document.getElementById("tree");
  const { x, y, right, bottom } = layOut();
  const [halos, edges, texts] = [add(svg, "g"), add(svg, "g"), add(svg, "g")];
  const drawn = data.nodes.map((node, branch) => {
    const parent = data.parents[node];
    const d = `M${x(parent)} ${y(parent)}V${y(node)}H${x(node)}`;
    const halo = add(halos, "path", { d });
    halo.addEventListener("click", () => choose(branch));
    const id = add(texts, "text", { x: x(parent) + 6, y: y(node) - 6, "aria-hidden": "true" });
    const parts = { halo, id, edge: add(edges, "path", { d }) };
    if (branch < data.tips) {
      const place = { x: x(node) + 8, y: y(node) + 4 };
      parts.tip = add(texts, "text", { ...place, role: "checkbox", tabindex: 0, "aria-label": data.labels[branch] });
      parts.tip.addEventListener("click", () => toggle(branch));
      parts.tip.addEventListener("keydown", (event) => {
        if (event.key !== " " && event.key !== "Enter") return;
        event.preventDefault();
        toggle(branch);
      });
    }
    return parts;
  });
  const longest = Math.max(...data.labels.slice(0, data.tips).map((name) => name.length));
  svg.setAttribute("width", right + 40 + 9 * longest);
  svg.setAttribute("height", bottom);
  return drawn;
}

function drawLedger() {
  const columns = ["Branch", "State", "Reference length", "Fused edge"];
  if (data.genes[0].given) columns.push("Given", "Finding");
  const header = add(document.querySelector("#ledger thead"), "tr");
  for (const name of columns) add(header, "th", { scope: "col" }, name);
  const body = document.querySelector("#ledger tbody");
  return data.ids.map((_, branch) => {
    const row = add(body, "tr");
    const button = add(add(row, "th", { scope: "row" }), "button", { type: "button" }, branchName(branch));
    button.addEventListener("click", () => choose(branch));
    return { row, button, cells: columns.slice(1).map(() => add(row, "td")) };
  });
}

function summary(edgeOf) {
  const count = (state) => edgeOf.filter((edge) => stateOf(edge) === state).length;
  const totals = `${data.tips - deleted.size} tips: ${count("observed")} branches intact, ` +
    `${count("NA_fuse")} fused, ${count("NA_struct")} absent.`;
  if (chosen === null) return totals;
  const partners = edgeOf[chosen]?.members.filter((branch) => branch !== chosen);
  let fate = partners ? "is intact" : "is absent";
  if (partners?.length) fate = `fuses with ${listed(partners, branchName, ", ")}`;
  return `${totals} ${branchName(chosen)} ${fate}.`;
}

function update() {
  const edgeOf = contract();
  const gene = data.genes[picker.value];
  edgeOf.forEach((edge, branch) => {
    const state = stateOf(edge);
    const finding = gene?.findings?.[branch] ?? "ok";
    const error = data.errors && finding !== "no ruling";
    const [mark, markClass] = finding === "ok" ? ["", ""] : error ? ["✗ ", "mismatch"] : ["◆ ", "marked"];
    const chosenClass = branch === chosen || (edge && edge === edgeOf[chosen]) ? "chosen" : "";

    const { halo, id, edge: line, tip } = drawn[branch];
    halo.setAttribute("class", `halo ${chosenClass}`);
    line.setAttribute("class", `edge ${state}`);
    id.setAttribute("class", `id ${markClass} ${chosenClass}`);
    id.textContent = mark + data.ids[branch];
    if (tip) {
      tip.setAttribute("aria-checked", !deleted.has(branch));
      tip.textContent = `${deleted.has(branch) ? "☐" : "☑"} ${data.labels[branch]}`;
    }

    const { row, button, cells } = rows[branch];
    const texts = [
      state,
      state === "observed" ? short(edge.length) : "NA",
      state === "NA_fuse" ? `${listed(edge.members, (member) => data.ids[member], "|")} = ${short(edge.length)}` : "",
      gene?.given?.[branch] ?? "",
      mark && mark + finding,
    ];
    const classes = [state, "", "", markClass, markClass];
    cells.forEach((cell, column) => { cell.textContent = texts[column]; cell.className = classes[column]; });
    row.className = chosenClass;
    button.setAttribute("aria-pressed", branch === chosen);
  });
  announce(summary(edgeOf));
}

function toggle(tip) {
  if (!deleted.has(tip) && data.tips - deleted.size === MIN_TIPS) {
    announce("Three tips must remain.");
    return;
  }
  if (!deleted.delete(tip)) deleted.add(tip);
  picker.value = "";
  update();
}

function choose(branch) {
  chosen = chosen === branch ? null : branch;
  update();
}

// An empty value is no gene, and so the full tree.
function showGene(value) {
  picker.value = value;
  deleted.clear();
  data.genes[value]?.states.slice(0, data.tips).forEach((state, tip) => {
    if (state === "NA_struct") deleted.add(tip);
  });
  update();
}

const drawn = drawTree();
const rows = drawLedger();
picker.addEventListener("change", () => showGene(picker.value));
document.getElementById("restore").addEventListener("click", () => showGene(""));
for (const button of document.querySelectorAll("#cells button")) {
  button.addEventListener("click", () => { showGene(button.value); picker.focus(); });
}
const telling = data.genes.findIndex((gene) =>
  gene.findings ? gene.findings.some((finding) => finding !== "ok") : gene.states.includes("NA_fuse"));
showGene(String(Math.max(0, telling)));
