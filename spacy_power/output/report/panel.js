// The panel that leads from a score to its verbs and sentences.
const panel = document.getElementById("panel");
const ROLES = { agent: "done by them", theme: "done to them", target: "aimed at them" };
let opener = null;

function closePanel() {
  panel.hidden = true;
  document.body.classList.remove("reading");
  opener?.focus({ preventScroll: true });
}
document.addEventListener("keydown", (event) => event.key === "Escape" && !panel.hidden && closePanel());

function openPanel(line, measure) {
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  const measures = line.other ? [] : [...data.dimensions, BETWEEN];
  const tab = (name) =>
    el("button", { ariaPressed: name === measure, onclick: () => openPanel(line, name) }, capital(spoken(name)));
  const verbs = line.verbs[measure] ?? [];
  const longest = Math.max(...verbs.map((verb) => verb[2]));
  const sides = [
    [`Verbs that raise the score`, "up", verbs.filter((verb) => verb[3] > 0)],
    [`Verbs that lower it`, "down", verbs.filter((verb) => verb[3] < 0)],
    [`Neutral verbs`, "level", verbs.filter((verb) => verb[3] === 0)],
  ];
  const unlisted = (line[`n_${measure}`] ?? 0) - verbs.reduce((sum, verb) => sum + verb[2], 0);
  const title = line.other ? `${line.name} and ${line.other}` : line.cell ? `${line.name}: ${line.cell}` : line.name;
  const parts = [
    el("button", { className: "close", ariaLabel: "Close", onclick: closePanel }, "×"),
    el("h2", {}, title),
    el("div", { className: "tabs" }, measures.map(tab)),
    el("p", { className: "reading-of" }, el("b", {}, signed(line[measure])), " ", explain(line, measure)),
    ...sides.filter((side) => side[2].length).map((side) => verbList(...side, longest)),
    unlisted > 0 && el("p", { className: "quiet" }, `Rarer verbs in ${counted(unlisted, "event")}: see events.csv.`),
    line.definition && el("div", {}, el("h3", {}, "Definition"), el("p", {}, line.definition)),
    chips("Commonest wordings", line.wordings, ([wording]) => wording),
    chips("Commonest events with no power score", line.unscored, ([verb, , reason]) => `${verb} (${reason})`),
  ];
  panel.replaceChildren(...parts.filter(Boolean));
  const first = [...panel.querySelectorAll("details")].find((item) => item.dataset.n === String(longest));
  if (first) first.open = true;
  panel.hidden = false;
  document.body.classList.add("reading");
  panel.scrollTop = 0;
  panel.focus({ preventScroll: true });
}

function explain(line, measure) {
  const n = line[`n_${measure}`] ?? 0;
  if (!n) return `No event has a score for ${spoken(measure)}.`;
  const events = counted(n, "event");
  if (line.other) return `for ${line.name}, from ${events} between the two.`;
  if (measure === BETWEEN) return `from ${events} with a person, group or organisation on the other side.`;
  const average = `The corpus average is ${signed(data.baselines[measure])}.`;
  if (line[`${measure}_low`] == null) return `from ${events}: too little data to rank or test. ${average}`;
  const interval = `${signed(line[`${measure}_low`])} to ${signed(line[`${measure}_high`])}`;
  return `from ${events} (95% interval ${interval}). ${average}`;
}

function verbList(title, side, verbs, longest) {
  const SHOWN = 6;
  const items = verbs.map((verb) => verbItem(verb, longest));
  const more = el("button", { className: "plain" }, `${counted(items.length - SHOWN, "more verb")}`);
  more.onclick = () => more.replaceWith(...items.slice(SHOWN));
  const events = verbs.reduce((sum, verb) => sum + verb[2], 0);
  const heading = el("h3", {}, title, " ", span("quiet", counted(events, "event")));
  return el("div", { className: `verbs ${side}` }, heading, items.slice(0, SHOWN), items.length > SHOWN && more);
}

function verbItem([predicate, role, n, , examples], longest) {
  const bar = span("bar");
  bar.style.width = `${(100 * n) / longest}%`;
  const name = span("verb", predicate, " ", span("quiet", ROLES[role]));
  const item = el("details", {}, el("summary", {}, name, span("track", bar), span("count", whole(n))));
  item.dataset.n = n;
  const fill = () => {
    const SHOWN = 3;
    const quotes = examples.map((number) => quote(data.sentences[number]));
    const rest = quotes.slice(SHOWN);
    if (examples.length < n) rest.push(el("p", { className: "quiet" }, `${whole(n - examples.length)} more in events.csv.`));
    const more = el("button", { className: "plain", onclick: () => more.replaceWith(...rest) }, "More sentences");
    item.append(...quotes.slice(0, SHOWN), ...(quotes.length > SHOWN ? [more] : rest));
  };
  item.addEventListener("toggle", fill, { once: true });
  return item;
}

function quote([doc, flags, ...pieces]) {
  const TAGS = { m: "mark", v: "strong", " ": "span" };
  const [id, title] = data.documents[doc];
  const isLink = /^https?:\/\/\S+[^…]$/.test(id);
  const source = isLink ? el("a", { href: id, target: "_blank", rel: "noreferrer" }, title || id) : title || id;
  const words = pieces.map((piece) => el(TAGS[piece[0]], {}, piece.slice(1)));
  return el("blockquote", {}, words, el("cite", { title: id }, flags && span("flag", flags), source));
}

function chips(title, entries, describe) {
  if (!entries?.length) return null;
  const chip = (entry) => span("chip", describe(entry), " ", span("quiet", whole(entry.at(-1))));
  return el("div", {}, el("h3", {}, title), el("p", { className: "chips" }, entries.map(chip)));
}
