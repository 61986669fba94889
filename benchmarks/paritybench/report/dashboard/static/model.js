"use strict";
// The data, the state that the URL holds, and the filter.

let data;

const FILTERS = ["q", "failures", "state", "method", "family", "backend", "dataset", "threads", "build", "host"];

function unpack(columns) {
  const entries = Object.entries(columns);
  const records = entries[0][1][1].map(() => ({}));
  for (const [name, [values, codes]] of entries) {
    records.forEach((record, index) => { record[name] = values[codes[index]]; });
  }
  return records;
}

function link(packed) {
  const methods = new Map(packed.methods.map((method) => [method.name, method]));
  const rows = unpack(packed.rows);
  const lines = unpack(packed.lines);
  let next = 0;
  for (const line of lines) {
    line.method = methods.get(line.method);
    line.text = `${line.method.name} ${line.label} ${line.method.about.family}`.toLowerCase();
    line.rows = rows.slice(next, next + line.count);
    for (const row of line.rows) {
      row.index = next++;
      row.line = line;
      row.column = packed.columns[row.column];
    }
  }
  return { ...packed, rows, lines, changes: packed.changes && unpack(packed.changes) };
}

const address = () => new URLSearchParams(location.hash.slice(1));
const param = (name) => address().get(name) ?? "";

function hashWith(changes) {
  const params = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  return `#${params}`;
}

// A row is named by what it is, so that a link to it outlives the next render.
const lineKey = (line) => [line.method.name, line.label, `t${line.threads}`, ...(data.hosts.length > 1 ? [line.host] : [])].join("/");
const rowKey = (row) => `${lineKey(row.line)}/${row.column.label}`;

function rowNamed(key) {
  const lines = data.lines.filter((line) => key.startsWith(lineKey(line)));
  return lines.flatMap((line) => line.rows).find((row) => rowKey(row) === key);
}

const isFailure = (row) => data.states[row.state].total === "failures";
const searchTerms = () => param("q").toLowerCase().split(/\s+/).filter(Boolean);

function memo(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

const lowered = memo((text) => text.toLowerCase());

// The rows that pass every filter, in order.
function matching() {
  const want = Object.fromEntries(FILTERS.map((name) => [name, param(name)]));
  const allows = (name, value) => !want[name] || want[name] === String(value);
  const columns = new Set(data.columns.filter((c) => allows("backend", c.name) && (c.side === 2 || allows("build", c.build))));
  const states = new Set(Object.keys(data.states).filter((state) => allows("state", state) && (!want.failures || isFailure({ state }))));
  const terms = searchTerms();
  const found = [];
  for (const line of data.lines) {
    if (!(allows("method", line.method.name) && allows("family", line.method.about.family))) continue;
    if (!(allows("dataset", line.dataset) && allows("threads", line.threads) && allows("host", line.host))) continue;
    const left = terms.filter((term) => !line.text.includes(term));
    for (const row of line.rows) {
      if (!states.has(row.state) || !columns.has(row.column)) continue;
      const holds = (term) => lowered(row.column.label).includes(term) || lowered(row.words).includes(term) || lowered(row.reason).includes(term);
      if (left.every(holds)) found.push(row);
    }
  }
  return found;
}

const loadScript = memo((source) => new Promise((resolve, reject) => {
  const onerror = () => reject(new Error(`${source} is missing from the dashboard's folder.`));
  document.head.append(Object.assign(document.createElement("script"), { src: source, onload: resolve, onerror }));
}));

const details = new Map();

// Called by the scripts in details/.
function addDetails(number, packed) {
  details.set(number, unpack(packed));
}

async function detailsOf(row) {
  const number = Math.floor(row.index / data.rowsPerFile);
  await loadScript(`details/${number}.js`);
  return details.get(number)[row.index % data.rowsPerFile];
}
