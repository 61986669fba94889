"use strict";
// Plots. Plotly is 5 MB, so it is loaded when the first one is shown.

const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "star"];
const COLOURS = 8;

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
// Plotly reads tags in its labels.
const literal = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function plot(description, height, traces, { x, y, ...layout }) {
  const box = h("div", { class: "plot", role: "img", "aria-label": description, style: `height:${height}px` });
  const axis = ({ title, ...rest }) => ({
    title: { text: title, standoff: 8 }, automargin: true, gridcolor: colour("line"), zerolinecolor: colour("muted"), exponentformat: "e", ...rest,
  });
  const full = {
    height, margin: { l: 10, r: 14, t: 10, b: 10 }, paper_bgcolor: "transparent", plot_bgcolor: "transparent",
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("ink") },
    showlegend: false, dragmode: false, hovermode: "closest", xaxis: axis(x), yaxis: axis(y), ...layout,
  };
  loadScript("plotly.min.js").then(async () => {
    if (!box.isConnected) return;
    await Plotly.newPlot(box, traces, full, { displayModeBar: false, responsive: true });
    box.on?.("plotly_click", ({ points }) => points[0].customdata != null && go({ row: rowKey(data.rows[points[0].customdata]) }));
  }, (error) => box.replaceWith(nothing(error.message)));
  return box;
}

// Plotly listens to the window for as long as a plot is not purged.
function refill(element, ...children) {
  element.querySelectorAll(".js-plotly-plot").forEach((box) => Plotly.purge(box));
  element.replaceChildren(...present(children));
}

// Round values that span `values`, for a logarithmic axis.
function logAxis(title, values, words = whole) {
  const powers = values.map(Math.log10);
  const [low, high] = [Math.floor(powers.reduce((a, b) => Math.min(a, b))), Math.ceil(powers.reduce((a, b) => Math.max(a, b)))];
  const steps = high - low <= 2 ? [1, 2, 5] : high - low <= 4 ? [1, 3] : [1];
  const tickvals = Array.from({ length: high - low + 1 }, (_, i) => steps.map((step) => step * 10 ** (low + i))).flat();
  return { title, type: "log", tickvals, ticktext: tickvals.map(words) };
}

function speedPlot(methods) {
  const rows = methods.flatMap((each) => each.rows);
  const place = new Map(methods.map((each, index) => [each.method, index]));
  const trace = (kept, name, symbol) => ({
    type: "scatter", mode: "markers", hoverinfo: "text", x: kept.map((row) => row.ratio), y: kept.map((row) => place.get(row.line.method)),
    customdata: kept.map((row) => row.index), marker: { color: colour(name), symbol, size: 11, opacity: 0.85 },
    text: kept.map((row) => literal(`${row.line.label}, ${row.column.label}: ${speedWords(row.ratio)} than ${data.rows[row.line.rival].column.label}`)),
  });
  const ratios = [0.5, 2, ...rows.map((row) => row.ratio)];
  const level = { type: "line", x0: 1, x1: 1, yref: "paper", y0: 0, y1: 1, line: { color: colour("ink"), width: 1.5 } };
  const narrow = innerWidth < 700;
  const steps = narrow ? [10, 100, 1000] : [3, 10, 30, 100, 300, 1000];
  const ticks = { tickvals: [1, ...steps, ...steps.map((step) => 1 / step)], ticktext: ["level", ...[...steps, ...steps].map((step) => `${step}×`)] };
  const label = ({ method: { name } }) => literal(narrow && name.length > 17 ? `…${name.slice(-16)}` : name);
  const range = [Math.log10(ratios.reduce((a, b) => Math.min(a, b))) - 0.15, Math.log10(ratios.reduce((a, b) => Math.max(a, b))) + 0.15];
  return plot(
    "Time over that of the fastest external library, by method. The table below has the figures.",
    80 + 22 * methods.length,
    [trace(rows.filter((row) => row.ratio <= 1), "series-0", "triangle-left"), trace(rows.filter((row) => row.ratio > 1), "series-1", "triangle-right")],
    {
      x: { title: "◀ faster · slower ▶", type: "log", ...ticks, side: "top", range },
      y: { tickvals: methods.map((_, index) => index), ticktext: methods.map(label), range: [methods.length - 0.5, -0.5], zeroline: false },
      shapes: [level],
    },
  );
}

// `along` gives a row's place on the x axis.
function curvesPlot(rows, along, title) {
  const sound = (row) => ["pass", "qualitative", "gate_1", "comparator"].includes(row.state);
  const curves = [...Map.groupBy(rows, (row) => data.columns.indexOf(row.column))].sort(([a], [b]) => a - b);
  const traces = curves.map(([index, points], place) => {
    points.sort((a, b) => along(a) - along(b));
    const { label, side } = data.columns[index];
    // The library's rows keep their look from plot to plot; external libraries are too many for that.
    const look = side === 2 ? place : index;
    const [color, symbol] = [colour(`series-${look % COLOURS}`), SYMBOLS[look % SYMBOLS.length]];
    return {
      type: "scatter", mode: "lines+markers", name: literal(label), hoverinfo: "text", x: points.map(along), y: points.map((row) => row.ms),
      customdata: points.map((row) => row.index), text: points.map((row) => literal(`${label}, ${row.line.label}: ${time(row)}, ${row.words}`)),
      line: { color, width: 1.6, dash: ["solid", "dot", "dash"][side] },
      marker: { color, size: 8, symbol: points.map((row) => (sound(row) ? symbol : "x-thin-open")), line: { width: points.map((row) => (sound(row) ? 0 : 2)) } },
    };
  });
  const places = [...new Set(rows.map(along))];
  const x = title === "threads" ? { title, type: "log", tickvals: places, ticktext: places.map(whole) } : logAxis(title, places);
  return plot(`Median time against ${title}. The matrix has the figures.`, 320 + (innerWidth < 700 ? 19 : 8) * curves.length, traces, {
    x, y: logAxis("median ms", rows.map((row) => row.ms), figure),
    showlegend: true, legend: { orientation: "h", y: 1.02, yanchor: "bottom", font: { size: 11 } },
  });
}

function barsPlot(description, values, x, y) {
  const trace = { type: "bar", x: values.map((_, index) => index + 1), y: values, hoverinfo: "y", marker: { color: colour("series-0") } };
  return plot(description, 170, [trace], { x: { title: x, showgrid: false, dtick: Math.ceil(values.length / 12) }, y: { title: y } });
}
