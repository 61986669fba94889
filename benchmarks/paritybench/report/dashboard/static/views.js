"use strict";
// Each view turns the rows that pass the filters into elements.

const MOST_COLUMNS = 10;

const manyHosts = () => data.hosts.length > 1;
const ran = (row) => row.state !== "not_available" && row.state !== "not_run";
const breakable = (name) => name.split(/(?<=[._+])/).map((part) => [part, h("wbr")]);

function methodCell(method, span) {
  const remark = method.evidence !== "strict" && method.evidence;
  return h("th", { scope: "rowgroup", rowspan: span, title: method.about.summary }, breakable(method.name), remark && h("small", null, remark));
}

function matrixView(rows) {
  const [lines, pager] = paged([...Map.groupBy(rows, (row) => row.line)], 50, "Lines");
  const shown = lines.flatMap(([, found]) => found);
  // Backends that never ran are named in one last column, and so are external libraries where they are many.
  const active = [...new Set(shown.filter(ran).map((row) => row.column))];
  const busy = new Set(active.filter((column) => column.side < 2 || active.length <= MOST_COLUMNS));
  const columns = data.columns.filter((column) => busy.has(column));
  const rest = shown.filter((row) => !busy.has(row.column));
  const restTitle = !rest.some(ran) ? "Absent backends" : rest.every((row) => row.column.side === 2) ? data.sides[2] : "External libraries and absent backends";
  const sides = [...Map.groupBy(columns, (column) => column.side)];
  const head = h(
    "thead", null,
    h("tr", { class: "sides" }, h("td", { colspan: 2 }), sides.map(([side, found]) => h("th", { scope: "colgroup", colspan: found.length }, data.sides[side])), rest.length > 0 && h("td")),
    h("tr", null, ["Method", "Cell", ...columns.map((column) => breakable(column.label)), ...(rest.length ? [restTitle] : [])].map((name) => h("th", { scope: "col" }, name))),
  );
  const cell = (line, found, column) => {
    const row = found.find((each) => each.column === column);
    const filtered = line.rows.some((each) => each.column === column);
    return h("td", null, row ? chip(row) : !filtered && h("span", { class: "absent", title: "Not scheduled", role: "img", "aria-label": "not scheduled" }, "·"));
  };
  const bodies = [...Map.groupBy(lines, ([line]) => line.method)].map(([method, own]) => h("tbody", null, own.map(([line, found], index) => h(
    "tr", null,
    index === 0 && methodCell(method, own.length),
    h("th", { scope: "row", class: "cell" }, breakable(line.label), h("small", null, counted(line.threads, "thread"), manyHosts() && ` · ${line.host}`)),
    columns.map((column) => cell(line, found, column)),
    rest.length > 0 && h("td", { class: "others" }, h("div", null, found.filter((row) => !busy.has(row.column)).map((row) => chip(row, true)))),
  ))));
  return [
    pager,
    h("div", { class: "scroll" }, h("table", { id: "matrix" }, head, bodies)),
    muted("A core or external cell shows Gate 2, against the oracle; a binding's shows Gate 1, against the core. ★ fastest among the passing rows and their comparator. ~ noisy time. · not scheduled. Arrow keys move; Enter opens a row."),
    Object.entries(data.standIns).map(([note, names]) => muted(`† ${names.join(", ")}: ${note || "written for this suite, not by the library's authors"}.`)),
  ];
}

function findingsView(rows) {
  const kept = new Set(rows.filter(isFailure).map((row) => row.index));
  const found = data.findings.filter((finding) => finding.rows.some((index) => kept.has(index)));
  if (!found.length) return nothing("None of these rows failed.");
  const [shown, pager] = paged(found.sort((a, b) => Boolean(a.review) - Boolean(b.review)), 20, "Findings");
  return [pager, shown.map((finding) => h(
    "article", { class: `card finding ${finding.review ? "known" : "new"}` },
    h("h2", null, finding.title, " ", finding.review ? badge("reviewed", "reviewed") : badge("failed", "not reviewed")),
    finding.review && h("p", null, h("b", null, finding.review, ". "), finding.explanation),
    table(["Cell", "Backends", "Size", "Detail"], finding.cases.map(([cell, backends, size, index]) => [cell, backends.join(", "), size, chip(data.rows[index])])),
    finding.commands.map(command),
  ))];
}

function speedView(rows) {
  const chosen = param("backend") || param("build") ? (row) => param("backend") || row.column.side === 0 : (row) => row.index === row.line.best;
  const methods = [...Map.groupBy(rows.filter((row) => row.ratio && chosen(row)), (row) => row.line.method)].map(([method, all]) => {
    const threads = all.reduce((least, row) => Math.min(least, row.line.threads), Infinity);
    const own = all.filter((row) => row.line.threads === threads).sort((a, b) => a.ratio - b.ratio);
    return { method, threads, rows: own, mean: Math.exp(own.reduce((sum, row) => sum + Math.log(row.ratio), 0) / own.length) };
  });
  if (!methods.length) return nothing("No line here has both a passing row of the library and a passing external library or oracle, timed on one host.");
  const [shown, pager] = paged(methods.sort((a, b) => b.mean - a.mean), 30, "Methods");
  const score = (found) => `${found.filter((each) => each.mean < 1).length} of ${counted(found.length, "method")}`;
  const rivalKind = ({ line }) => line.method.about.references.find((each) => each.backend === data.rows[line.rival].column.name)?.kind;
  const contested = methods.filter((each) => each.rows.every((row) => rivalKind(row) === "third_party"));
  const summary = ({ method, threads, rows: own, mean }) => {
    const worst = own.at(-1);
    return [breakable(method.name), threads, own.length, h("b", null, speedWords(mean)), `${worst.line.label}: ${speedWords(worst.ratio)}`, chip(worst, true), chip(data.rows[worst.line.rival], true), rivalKind(worst)];
  };
  return [
    h("h2", null, `Faster than the fastest external row in ${score(methods)}`),
    contested.length < methods.length && h("p", null, `Where that is a third party's own implementation: ${score(contested)}. Other references were written to be right, not fast.`),
    muted(`${param("backend") || "The library's own fastest passing row"} against the fastest passing external library or oracle, on the same cell and host, at each method's fewest threads. Rows that did not pass are left out.`),
    pager,
    h("div", { class: "card" }, speedPlot(shown)),
    table(["Method", "Threads", "Cells", "Geometric mean", "Worst cell", "Its row", "Fastest external", "Its kind"], shown.map(summary)),
  ];
}

function scalingView(rows) {
  const threaded = param("axis") === "threads";
  const along = threaded ? (row) => row.line.threads : (row) => row.line.size;
  const title = memo((line) => present([line.method.name, threaded ? line.label : [`${line.dataset} data`, counted(line.threads, "thread")], manyHosts() && line.host]).join(" · "));
  const groups = [...Map.groupBy(rows.filter((row) => row.ms > 0 && along(row) > 0), (row) => title(row.line))];
  const [shown, pager] = paged(groups.filter(([, found]) => found.some((row) => along(row) !== along(found[0]))), 4, "Plots");
  const choice = (axis, name) => h("button", { type: "button", id: `by-${axis || "size"}`, "aria-pressed": String(threaded === Boolean(axis)), onclick: () => go({ axis, page: "" }) }, name);
  const card = ([name, found]) => h("section", { class: "card" }, h("h2", null, name), curvesPlot(found, along, threaded ? "threads" : "values in the input (n × p)"));
  return [
    h("div", { class: "choices" }, choice("", "By size"), choice("threads", "By threads"), pager),
    shown.length
      ? [h("div", { class: "plots" }, shown.map(card)), muted("Solid: the library's own. Dotted: stand-in bindings. Dashed: external libraries. A cross marks a row that did not pass.")]
      : nothing(`No method here was timed at two ${threaded ? "thread counts" : "sizes"} on one host. Run with `, h("code", null, threaded ? "--threads 1 2 4" : "--sizes 100x50 500x500"), "."),
  ];
}

function changesView(rows) {
  if (!data.changes) return nothing("There is nothing earlier to compare with. Render with ", h("code", null, "--baseline OLD.csv"), ".");
  const kept = new Set(rows.map((row) => row.index));
  const terms = searchTerms();
  // A removed row has nothing for the other filters to look at.
  const sought = (change) => terms.every((term) => `${change.method} ${change.cell} ${change.backend}`.toLowerCase().includes(term));
  const found = data.changes.filter((change) => (change.after == null ? sought(change) : kept.has(change.after)));
  if (!found.length) return nothing("None of these rows differs from the earlier ones.");
  const kinds = Map.groupBy(found, (change) => change.kind);
  const [shown, pager] = paged(found, 50, "Changes");
  return [
    h("h2", null, [...kinds].map(([kind, alike]) => `${whole(alike.length)} ${kind}`).join(", ")),
    muted("A time has changed if the same work on the same host, with five samples or more, moved by 10 % and the medians' intervals are apart."),
    pager,
    table(["Change", "Method", "Cell", "Threads", "Backend", "Before", "After"], shown.map((change) => [
      h("b", null, change.ratio ? speedWords(change.ratio) : change.kind), breakable(change.method), change.cell, change.threads, change.backend,
      change.state ? badge(change.state, present([change.words, time(change)]).join(", ")) : "no row",
      change.after == null ? "no row" : chip(data.rows[change.after]),
    ])),
  ];
}

function aboutView() {
  const counts = Object.values(data.denominators);
  const states = Object.entries(data.states).filter(([name]) => data.denominators.All[name]);
  const totals = { rows: "Selected", executed: "Executed", passes: "Passed", failures: "Failed", skips: "Skipped" };
  const lines = Object.entries(totals).flatMap(([key, name]) => [
    [h("b", null, name), ...counts.map((side) => h("b", null, whole(side[key]))), ""],
    ...states.filter(([, state]) => state.total === key).map(([id, state]) => [badge(id, state.label), ...counts.map((side) => whole(side[id])), state.meaning]),
  ]);
  const evidence = Map.groupBy(data.methods, (method) => method.evidence);
  const standIns = Object.entries(data.standIns);
  return [
    h("h2", null, "Denominators"),
    table(["Rows", ...Object.keys(data.denominators), "Meaning"], lines),
    standIns.length > 0 && [
      h("h2", null, "Stand-in bindings (†)"),
      h("p", null, "They were written for this suite, and are not the library's own. They are counted apart."),
      table(["Backends", "Note"], standIns.map(([note, names]) => [names.join(", "), note])),
    ],
    h("h2", null, "Methods, by Gate 2 rule"),
    table(["Rule", "Methods", "Names"], [...evidence].map(([kind, found]) => [kind, found.length, found.map((method) => method.name).join(", ")])),
    h("h2", null, "Hosts and versions"),
    manyHosts() && h("p", null, "Rows from different hosts are never ranked against each other."),
    table(["Host", "Backend", "Versions"], data.setups),
  ];
}

const VIEWS = {
  matrix: { name: "Matrix", draw: matrixView },
  findings: { name: "Findings", draw: findingsView, count: () => data.findings.length },
  speed: { name: "Speed", draw: speedView },
  scaling: { name: "Scaling", draw: scalingView },
  changes: { name: "Changes", draw: changesView, count: () => data.changes?.length, drawsAlone: true },
  about: { name: "Coverage and versions", draw: aboutView, drawsAlone: true, unfiltered: true },
};
