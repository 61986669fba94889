"use strict";
// Small pieces of page. Text only ever enters through append and setAttribute, so it stays text.

function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");
const byId = (id) => document.getElementById(id);
const whole = (count) => (count ?? 0).toLocaleString("en");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const figure = (value) => String(value >= 999.5 ? Math.round(value) : Number(value.toPrecision(3)));
const time = (row) => (row.ms == null ? "" : `${row.noisy ? "~" : ""}${figure(row.ms)} ms`);
const muted = (...children) => h("p", { class: "muted" }, children);
const nothing = (...children) => h("p", { class: "nothing" }, children);

function speedWords(ratio) {
  const times = Number(Math.max(ratio, 1 / ratio).toPrecision(2));
  return times === 1 ? "level" : `${times}× ${ratio > 1 ? "slower" : "faster"}`;
}

const glyph = (state) => h("span", { class: "glyph", "aria-hidden": "true" }, data.states[state].glyph);
const badge = (state, words) => h("span", { class: `chip ${state}` }, h("span", null, glyph(state), words));

// A row's cell. It opens the row's detail.
function chip(row, named = false) {
  const { line, column } = row;
  const said = [line.method.name, line.label, counted(line.threads, "thread"), column.label, data.states[row.state].label, row.words, time(row), row.fastest && "fastest"];
  const plain = row.state === "pass" || row.ms == null;
  return h(
    "button",
    { type: "button", class: `chip ${row.state}`, "data-row": row.index, title: row.reason || row.words, "aria-label": present(said).join(", ") },
    h("span", null, glyph(row.state), named && h("span", { class: "who" }, column.label), time(row) || (named && row.state === "not_available" ? "" : row.words), row.fastest && h("span", { class: "star" }, "★")),
    !plain && h("small", null, row.words),
  );
}

function table(header, rows, attributes = {}) {
  const head = h("thead", null, h("tr", null, present(header).map((name) => h("th", { scope: "col" }, name))));
  const body = rows.map((cells) => h("tr", null, cells.filter((cell) => cell !== false).map((cell) => h("td", null, cell))));
  return h("div", { class: "scroll", tabindex: 0 }, h("table", attributes, head, h("tbody", null, body)));
}

function facts(pairs) {
  const known = pairs.filter(([, value]) => value != null && value !== "" && value !== false);
  return h("dl", null, known.map(([name, value]) => [h("dt", null, name), h("dd", null, value)]));
}

function command(text) {
  const copy = ({ target }) => navigator.clipboard.writeText(text).then(() => "Copied", () => "Select it to copy").then((said) => { target.textContent = said; });
  return h("div", { class: "command" }, h("pre", null, h("code", null, text)), h("button", { type: "button", onclick: copy }, "Copy"));
}

// One page of the items, and the buttons that turn it.
function paged(items, size, noun) {
  const pages = Math.ceil(items.length / size);
  const page = Math.max(1, Math.min(pages, Number.parseInt(param("page"), 10) || 1));
  const shown = items.slice((page - 1) * size, page * size);
  const turn = (name, to) => h("button", { type: "button", id: name.toLowerCase(), "aria-disabled": String(to < 1 || to > pages), onclick: () => to >= 1 && to <= pages && go({ page: to }) }, name);
  const range = `${noun} ${whole((page - 1) * size + 1)} to ${whole((page - 1) * size + shown.length)} of ${whole(items.length)}`;
  return [shown, pages > 1 && h("div", { class: "pager" }, turn("Previous", page - 1), h("span", null, range), turn("Next", page + 1))];
}
