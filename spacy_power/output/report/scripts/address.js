// The view lives in the address, so that reloading, Back and a sent link all show the same thing.
const PANEL_KEYS = ["group", "entity", "versus", "doc", "along", "cell", "only"];
const CLOSED = Object.fromEntries([...PANEL_KEYS, "verb", "read"].map((key) => [key, null]));
let address = new URLSearchParams(location.hash.slice(1));

const view = (key) => address.get(key) ?? "";
const dimension = () => (data.dimensions.includes(view("score")) ? view("score") : data.leading[0]);

function changed(changes) {
  const next = new URLSearchParams(address);
  for (const [key, values] of Object.entries(changes)) {
    next.delete(key);
    for (const value of [values ?? []].flat()) next.append(key, value);
  }
  return next;
}

// Typing and unfolding amend the view, and all else is a step that Back undoes.
function go(changes, { amend = false } = {}) {
  const next = changed(changes);
  if (String(next) === String(address)) return;
  address = next;
  history[amend ? "replaceState" : "pushState"](null, "", `#${address}`);
  draw();
}

const openPanel = (changes) => go({ ...CLOSED, ...changes });
const pointAt = (subject) => ({ [subject.isGroup ? "group" : "entity"]: subject.name });
const pointAtCell = (subject, axis, cell) => ({ ...pointAt(subject), along: axis.key, cell: axis.labels[cell] });
const keyOf = (subject) => `${subject.isGroup ? "group" : "entity"}:${subject.name}`;
const subjectsByKey = new Map([...subjects.values()].map((subject) => [keyOf(subject), subject]));
