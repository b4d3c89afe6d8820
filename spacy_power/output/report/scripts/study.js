// The study: the data that content.py and passages.py packed, as objects that point at each other.
async function unpack(id) {
  const binary = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function rowsOf(columns) {
  const names = Object.keys(columns ?? {});
  return (columns?.[names[0]] ?? []).map((_, at) => {
    const row = {};
    for (const name of names) row[name] = columns[name][at];
    return row;
  });
}

function runningSum(steps) {
  let sum = 0;
  return (steps ?? []).map((step) => (sum += step));
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.has(key) ? groups.get(key).push(item) : groups.set(key, [item]);
  }
  return groups;
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const [data, texts] = await Promise.all([unpack("tables"), unpack("texts")]);
const BETWEEN = "power_between_people";
const SHARE = "agent_share";
const hasContext = data.in_context.length > 0;
const isOneDocument = data.totals.documents === 1;
const documents = new Map(rowsOf(data.documents).map((row) => [row.doc, row]));
const groups = rowsOf(data.groups).map((row) => ({ ...row, isGroup: true }));
const entities = rowsOf(data.entities);
const subjects = new Map([...groups, ...entities].map((row) => [row.subject, row]));
const admissions = grouped(rowsOf(data.admissions), (row) => row.subject);
const baseline = (measure) => data.baselines[measure]?.[0] ?? null;

// An event is its number in the columns of `events`.
const events = data.events;
const eventsOf = (row) => runningSum(row.events);
const isWhole = (subject) => (subject.events?.length ?? 0) === subject.n_events;

function scoreOf(event, measure) {
  if (measure === BETWEEN) return events.between_people[event] ? scoreOf(event, "power") : null;
  return events[`score:${measure}`][event];
}

// A row like those of the stored score tables, for events too few or too particular to have one.
function averaged(some) {
  const row = { n_events: some.length, isAveraged: true };
  for (const measure of [...data.dimensions, BETWEEN]) {
    const scored = some.filter((event) => scoreOf(event, measure) != null);
    row[measure] = scored.length ? sum(scored.map((event) => scoreOf(event, measure))) / scored.length : null;
    row[`n_${measure}`] = scored.length;
    row[`n_${measure}_documents`] = new Set(scored.map((event) => events.doc[event])).size;
  }
  return row;
}

const hasEnough = (row, measure) => row[`${measure}_low`] != null || Boolean(row[`${measure}_enough`]);

const axes = data.axes.map((axis) => ({ ...axis, scores: grouped(rowsOf(axis.scores), (row) => row.subject) }));
const axisNamed = (key) => axes.find((axis) => axis.key === key);
const orderedAxes = axes.filter((axis) => axis.x && axis.labels.length > 1);

// A subject's row for each cell of an axis in which it has events.
function cellsOf(subject, axis) {
  const rows = new Map((axis.scores.get(subject.subject) ?? []).map((row) => [row.cell, row]));
  for (const [cell, some] of isWhole(subject) ? grouped(eventsOf(subject), (event) => axis.cells[event]) : []) {
    if (!rows.has(cell)) rows.set(cell, { ...averaged(some), cell });
  }
  return [...rows.values()].sort((a, b) => a.cell - b.cell);
}

// The groups, or else the named entities that the texts say most about.
function mainSubjects(count) {
  const named = entities.filter((entity) => !entity.unnamed && entity.n_events);
  return groups.length ? groups : (named.length ? named : entities).slice(0, count);
}
