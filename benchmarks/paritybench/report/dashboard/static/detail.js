"use strict";
// One row in full.

const GAUGE_POWERS = [-17, 1];
const VERDICT_STATES = { exact: "pass", drift: "failed", divergent: "failed", error: "error", comparator: "comparator", not_available: "not_available" };
const UNRULED = { comparator: "The other rows are compared with this one.", not_applicable: "An external library is not a binding of the core." };

const numbersIn = (text) => text.replace(/[[\]]/g, "").split(",").filter(Boolean).map(Number).filter(Number.isFinite);
const scientific = (value) => (value === 0 ? "0" : Number(value.toPrecision(2)).toExponential());

// The error and its tolerance on a logarithmic scale.
function gauge(measure, error, tolerance) {
  if (error == null || !(tolerance > 0)) return null;
  const [low, high] = GAUGE_POWERS;
  const share = (value) => Math.max(1, Math.min(100, (100 * (Math.log10(value) - low)) / (high - low)));
  const over = error > tolerance;
  return [
    h("div", { class: `gauge ${over ? "over" : ""}`, "aria-hidden": "true" }, h("i", { style: `width:${share(error)}%` }), h("b", { style: `left:${share(tolerance)}%` }, h("span", null, "tolerance"))),
    h("p", null, `${measure} ${scientific(error)}, ${over ? "beyond" : "within"} the tolerance of ${scientific(tolerance)}`),
  ];
}

function gate(title, verdict, state, words, against, ...body) {
  return h("section", { class: "card gate" }, h("h3", null, title), badge(state ?? VERDICT_STATES[verdict] ?? "not_run", words.replaceAll("_", " ")), against && muted(`against ${against}`), UNRULED[verdict] && muted(UNRULED[verdict]), body);
}

function gates(row, found) {
  const judged = (verdict) => ["exact", "drift", "divergent"].includes(verdict);
  const loose = found.evidence_strength !== "strict" && judged(found.reference_verdict);
  const { observations, qualitative } = row.line.method.about;
  // Under any other rule, the tolerance is not one on the relative RMSE.
  const relative = !observations.length || observations.some(({ rule }) => rule.startsWith("relative RMSE") && Number(rule.split(" ").at(-1)) === found.reference_parity_tolerance);
  const oracle = found.reference_id && `${found.reference_id} (${present([found.reference_kind, found.reference_source]).join(", ")})`;
  return h(
    "div", { class: "gates" },
    gate(
      "Gate 1: the core", found.binding_verdict, null, found.binding_verdict, judged(found.binding_verdict) && found.binding_baseline,
      gauge("max-abs", found.binding_parity_max_diff, found.binding_parity_tolerance), muted(found.binding_parity_note),
    ),
    gate(
      "Gate 2: the oracle", found.reference_verdict, loose && found.reference_verdict === "exact" ? "qualitative" : null,
      found.reference_verdict + (loose ? " (qualitative)" : ""), judged(found.reference_verdict) && oracle,
      relative && gauge("relative RMSE", found.reference_parity_rmse_rel, found.reference_parity_tolerance), muted(found.reference_parity_note), loose && qualitative && muted(qualitative),
    ),
  );
}

function timing(row, found) {
  if (row.ms == null) return null;
  const samples = numbersIn(found.samples_ms);
  const span = (low, high) => low != null && high != null && `${figure(low)} to ${figure(high)} ms`;
  const rival = data.rows[row.line.rival];
  return [
    h("h3", null, "Time"),
    facts([
      ["Median", `${time(row)} of ${counted(found.n_runs, "sample")}${row.noisy ? ", noisy" : ""}${row.fastest ? ", the fastest of its line" : ""}`],
      ["Range", span(found.min_ms, found.max_ms)],
      [`${Math.round(100 * found.ci_level)} % interval`, span(found.ci_low_ms, found.ci_high_ms)],
      ["Against external", row.ratio && rival !== row && `${speedWords(row.ratio)}, against ${rival.column.label}`],
      ["CPU time", found.cpu_ms != null && `${figure(found.cpu_ms)} ms`],
      ["Peak memory", found.peak_rss_mb != null && `${figure(found.peak_rss_mb)} MB`],
    ]),
    samples.length > 1 && barsPlot(`Samples in ms: ${samples.map(figure).join(", ")}`, samples, "sample", "ms"),
  ];
}

function detailBody(row, found) {
  const { line } = row;
  const residuals = numbersIn(found.residuals);
  const wrong = (verdict) => verdict === "drift" || verdict === "divergent";
  const byCore = wrong(found.binding_verdict) || !(wrong(found.reference_verdict) || found.reference_verdict === "exact");
  const versions = Object.entries(JSON.parse(found.versions_json || "{}"));
  return [
    h("p", null, badge(row.state, row.words), " ", data.states[row.state].meaning),
    found.reason && !found.reason.startsWith("observation:") && h("p", { class: "reason" }, found.reason),
    found.note && h("p", { class: "reason" }, found.note),
    gates(row, found),
    found.review_verdict && h("section", { class: "card finding known" }, h("h3", null, `Review ${found.review_name}`), muted(`${found.review_verdict}, ${found.review_resolution}`), h("p", null, found.review_note)),
    found.command && [h("h3", null, "Reproduce"), command(found.command)],
    residuals.length > 0 && [
      h("h3", null, `Residuals against the ${byCore ? "baseline" : "oracle"}`),
      barsPlot("The largest residual in each run of entries of the worst observation", residuals, "run of entries of the worst observation", "largest residual"),
    ],
    timing(row, found),
    h("h3", null, "Method"),
    facts([["Computes", line.method.about.summary], ["Parameters", line.params], ...line.method.about.observations.map(({ name, rule }) => [name, rule])]),
    h("h3", null, "Versions"),
    facts([["host", line.host], ["build", row.column.build], ...versions.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)])]),
  ];
}

async function drawDetail() {
  const dialog = byId("detail");
  const key = param("row");
  const row = key && rowNamed(key);
  if (!row) {
    dialog.close();
    return;
  }
  const body = await detailsOf(row).then((found) => detailBody(row, found), (error) => nothing(error.message));
  if (param("row") !== key) return;
  const title = h("h2", { id: "detail-title" }, row.line.method.name, " · ", row.column.label, h("small", null, `${row.line.label}, ${counted(row.line.threads, "thread")}`));
  refill(dialog, h("div", null, h("header", null, title, h("button", { type: "button", id: "close", onclick: () => dialog.close() }, "Close")), body));
  dialog.showModal();
  dialog.scrollTop = 0;
}
