// The whole view lives in the address, so that reloading, Back and a sent link all show the same thing.
const PANEL_KEYS = ["group", "entity", "versus", "doc", "along", "cell", "only"];
// What is unfolded in the panel: its open verbs, its open passages and the lengths of its lists.
const UNFOLDED = { verb: null, read: null, rows: null };
const CLOSED = { ...Object.fromEntries(PANEL_KEYS.map((key) => [key, null])), ...UNFOLDED, in: null };
let address = new URLSearchParams(location.hash.slice(1));

const view = (key) => address.get(key) ?? "";
const dimension = () => (data.dimensions.includes(view("score")) ? view("score") : data.leading[0]);

function changed(changes, from = address) {
  const next = new URLSearchParams(from);
  for (const [key, values] of Object.entries(changes)) {
    next.delete(key);
    for (const value of [values ?? []].flat()) next.append(key, value);
  }
  return next;
}

// Typing, scrolling and unfolding amend the view, and all else is a step that Back undoes.
function go(changes, { amend = false } = {}) {
  const next = changed(changes);
  if (String(next) === String(address)) return;
  address = next;
  history[amend ? "replaceState" : "pushState"](null, "", `#${address}`);
  draw();
}

// Some keys hold a number for each of several things, as "25:everyone".
const numberFor = (key, name) => parseInt(address.getAll(key).find((entry) => entry.replace(/^\d+:/, "") === String(name))) || 0;
const withNumber = (key, name, number) => ({
  [key]: present([address.getAll(key).filter((entry) => entry.replace(/^\d+:/, "") !== String(name)), number > 0 && `${number}:${name}`]),
});

const openPanel = (changes) => go({ ...CLOSED, ...changes });
const pointAt = (subject) => ({ [subject.isGroup ? "group" : "entity"]: subject.name });
const pointAtCell = (subject, axis, cell) => ({ ...pointAt(subject), along: axis.key, cell: axis.labels[cell] });
const keyOf = (subject) => `${subject.isGroup ? "group" : "entity"}:${subject.name}`;
const subjectsByKey = new Map([...subjects.values()].map((subject) => [keyOf(subject), subject]));
