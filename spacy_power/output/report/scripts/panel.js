// The panel that leads from a score to the people, documents, verbs and sentences behind it.
const panel = $("#panel");
const SCROLLBAR = 16; // Room for one, whether or not the panel has one yet.
const ROLES = { agent: "by them", theme: "to them", target: "at them", owner: "to what is theirs" };

// The things that the address names and this report lacks, as when a link is from another version of it.
function unknowns() {
  const kind = address.has("group") ? "group" : "entity";
  const known = {
    group: ["group", subjectsByKey.has(`group:${view("group")}`)],
    entity: ["entity", subjectsByKey.has(`entity:${view("entity")}`)],
    versus: [kind, subjectsByKey.has(`${kind}:${view("versus")}`)],
    doc: ["document", address.has("doc") && [...documents.values()].some((each) => each.id === view("doc"))],
    cell: ["period or value", axisNamed(view("along"))?.labels.includes(view("cell"))],
  };
  const missing = Object.entries(known).filter(([key, [, isKnown]]) => address.has(key) && !isKnown);
  return missing.map(([key, [what]]) => el("p", { class: "notice" }, `The link asks for the ${what} “`, isolated(clipped(view(key), 200)), "”, which is not in this report."));
}

// What the address asks the panel for: a subject, or a part of its events. The row has that part's numbers.
function inFocus() {
  const [group, entity] = ["group", "entity"].map((key) => address.has(key) && subjectsByKey.get(`${key}:${view(key)}`));
  const subject = group || entity;
  if (!subject) return null;
  const focus = { subject, measure: view("only") === "between" ? BETWEEN : dimension(), events: eventsOf(subject), row: subject };
  const narrowed = (part, holds, stored) => {
    const some = focus.events.filter(holds);
    return { ...focus, ...part, events: some, row: stored ?? averaged(some) };
  };
  const axis = axisNamed(view("along"));
  const cell = axis?.labels.indexOf(view("cell"));
  const doc = address.has("doc") ? [...documents.values()].find((each) => each.id === view("doc"))?.doc : null;
  const other = subjectsByKey.get(`${group ? "group" : "entity"}:${view("versus")}`);
  if (cell >= 0) {
    const stored = axis.scores.get(subject.subject)?.find((row) => row.cell === cell);
    return narrowed({ part: [`${capital(axis.title)}: `, isolated(axis.labels[cell])] }, (event) => axis.cells[event] === cell, stored);
  }
  if (doc != null) return narrowed({ doc, part: ["In ", documentLink(doc)] }, (event) => events.doc[event] === doc);
  if (group && entity) {
    const part = ["Only ", link("member", pointAt(entity), nameOf(entity))];
    return narrowed({ entity, part }, (event) => events.entity[event] === entity.subject);
  }
  if (!other) return focus;
  const tie = tiesShown().find((each) => [each.a, each.b].includes(subject) && [each.a, each.b].includes(other));
  const met = new Set(eventsOf(tie?.sides.find((side) => side.subject === subject.subject) ?? {}));
  return narrowed({ part: ["In events with ", link("other", { ...pointAt(other), versus: subject.name }, nameOf(other))] }, (event) => met.has(event));
}

function headline({ subject, measure, row, events: some }) {
  const [n, docs] = [row[`n_${measure}`], row[`n_${measure}_documents`]];
  const sampled = !isWhole(subject) && aside(
    `This page holds a random ${whole(subject.events?.length)} of their ${whole(subject.n_events)} events. `,
    `${row.isAveraged ? "This score and the" : "The"} counts below are of the ${whole(some.length)} that belong here. events.csv has them all.`,
  );
  if (!n) return [el("p", {}, `No event here has a score for ${fullName(measure).toLowerCase()}.`), sampled];
  const facts = [
    `From ${counted(n, "event")}${isOneDocument ? "" : ` in ${counted(docs, "document")}`}${measure === BETWEEN ? " with someone on the other side" : ""}.`,
    intervalOf(row, measure) && `95% interval ${intervalOf(row, measure)}.`,
    !hasEnough(row, measure) && (!row.isAveraged || n < MIN_EVENTS) && "Too little data to rank or test.",
    baseline(measure) != null && `The corpus average is ${signed(baseline(measure))}.`,
  ];
  return [el("div", { class: "headline" }, el("b", {}, signed(row[measure])), el("p", {}, span("measure", fullName(measure)), joined(facts, " "))), sampled];
}

const block = (title, count, ...children) => el("div", { class: "block" }, el("h3", {}, title, " ", span("quiet", count)), children);
const bar = (share) => span("track", el("span", { class: "bar", style: { width: `${100 * share}%` } }));

function admitted({ admitted_by: wording, before, mention, after, doc, entity }) {
  const who = subjects.get(entity);
  return el("blockquote", { class: "admitted" },
    el("p", {}, before, el("mark", {}, mention), after),
    el("div", { class: "source" }, who && [isolated(shortLabel(who)), ", "], "admitted by “", isolated(wording), "”", !isOneDocument && [" · ", documentLink(doc)]),
  );
}

// The entities or the documents that some events belong to, each with its share and a way in.
function shares({ subject, events: some, measure, part }, kind) {
  const isEntity = kind === "entity";
  const parts = [...grouped(some, (event) => events[kind][event])].sort((a, b) => b[1].length - a[1].length);
  const reasons = grouped(admissions.get(subject.subject) ?? [], (row) => row[kind]);
  const item = ([number, own]) => {
    const entity = isEntity && subjects.get(number);
    const name = !isEntity ? link(`doc:${number}`, { ...pointAt(subject), doc: documents.get(number).id }, isolated(clipped(documentTitle(number), 140)))
      : entity ? link(`member:${number}`, { ...pointAt(subject), entity: entity.name }, nameOf(entity)) : span("", "Someone too rare for this page");
    const share = own.length / some.length;
    const row = averaged(own);
    const scored = row[`n_${measure}`] < own.length ? ` from ${whole(row[`n_${measure}`])} scored` : "";
    const figures = `${percent(share)} · ${counted(own.length, "event")} · ${signed(row[measure])}${scored}`;
    return [el("div", { class: "share" }, name, span("figures", figures), bar(share)), isEntity && reasons.has(number) && admitted(reasons.get(number)[0])];
  };
  const title = isEntity ? "Who is in it" : "Documents";
  const label = (number) => (isEntity ? subjects.get(number)?.name : documents.get(number).id);
  const table = () => [
    [isEntity ? "entity" : "doc_id", "n_events", "share", measure, `n_${measure}`],
    ...parts.map(([number, own]) => [label(number), own.length, own.length / some.length, averaged(own)[measure], averaged(own)[`n_${measure}`]]),
  ];
  // The CSV files also count those who are only mentioned.
  const total = isEntity ? subject.n_members : subject.n_documents;
  const count = !part && total > parts.length ? `${whole(total)}, of which ${whole(parts.length)} have events here` : whole(parts.length);
  return parts.length > 0 && block(title, count, list(`panel:${kind}`, "shares", parts, 3, item), savers(`${title}, ${shortLabel(subject)}`, { table }));
}

function verbs({ subject, measure, events: some }) {
  const band = data.graded.includes(measure) ? NEUTRAL_BAND : 0;
  const sideOf = (event) => (Math.abs(scoreOf(event, measure)) <= band ? "level" : scoreOf(event, measure) > 0 ? "up" : "down");
  const scored = some.filter((event) => scoreOf(event, measure) != null);
  const uses = [...grouped(scored, (event) => `${sideOf(event)} ${events.predicate[event]} ${events.role[event]}`)];
  const weight = (own) => Math.abs(sum(own.map((event) => scoreOf(event, measure))));
  uses.sort(([, a], [, b]) => b.length - a.length || weight(b) - weight(a));
  const telling = uses.find(([, own]) => sideOf(own[0]) !== "level") ?? uses[0];
  const opened = address.has("verb") ? address.getAll("verb") : present([telling?.[0]]);
  const item = ([key, own]) => {
    const [predicate, role] = [events.predicate[own[0]], events.role[own[0]]];
    const name = span("verb", isolated(predicate), " ", span("quiet", role === "agent" && predicate.startsWith("be ") ? "" : ROLES[role]));
    const summary = el("summary", { "data-key": `verb:${key}` }, name, bar(own.length / (sideOf(own[0]) === "level" ? uses[0] : telling)[1].length), span("count", whole(own.length)));
    const quoted = own.filter((event) => quoteOf.has(event));
    const isOpen = opened.includes(key);
    summary.addEventListener("click", (event) => {
      event.preventDefault();
      notePlace();
      const others = opened.filter((other) => other && other !== key);
      go(isOpen ? { verb: others.length ? others : "" } : { verb: [...others, key], in: `verb:${key}` }, { amend: true });
    });
    return el("details", { open: isOpen ? "" : null }, summary, isOpen && [
      list(`panel:${key}`, "quotes", quoted, 2, (event) => quotation(event, measure, subject)),
      quoted.length < own.length && aside(`${counted(own.length - quoted.length, "sentence")} only in events.csv.`),
    ]);
  };
  const titles = { up: "What raises the score", down: "What lowers it", level: "What is neutral" };
  const side = ([name, title]) => {
    const own = uses.filter(([, each]) => sideOf(each[0]) === name);
    const first = Math.max(name === "level" ? 3 : 5, own.findLastIndex(([key]) => opened.includes(key)) + 1);
    return own.length > 0 && block(title, counted(sum(own.map(([, each]) => each.length)), "event"), list(`panel:${name}`, `verbs ${name}`, own, first, item));
  };
  const table = () => [["predicate", "role", "n", measure], ...uses.map(([, own]) => [events.predicate[own[0]], events.role[own[0]], own.length, averaged(own)[measure]])];
  return [Object.entries(titles).map(side), uses.length > 0 && savers(`verbs, ${shortLabel(subject)}`, { table })];
}

function ownChange(subject) {
  const axis = chosenAxis();
  if (!axis || pointsOf(subject, axis, dimension()).length < 2) return null;
  const compare = () => goTo("change", { ...CLOSED, ...withSeries(subject) });
  return block(`By ${axis.title}`, "",
    lineChart([subject], axis, dimension(), panel.offsetWidth - SCROLLBAR - 2 * parseFloat(getComputedStyle(panel).paddingLeft), 200),
    el("div", { class: "under" }, button("compare", "plain", compare, "Compare with others"), changeSavers([subject], axis, dimension())),
  );
}

function ownPairs(subject) {
  const own = tiesShown().filter((tie) => tie.a === subject || tie.b === subject);
  return own.length > 0 && block("Power with others", counted(own.length, "pair"), pairTable("panel:pairs", own, 5), savers(`pairs, ${shortLabel(subject)}`, { table: () => pairRows(own) }));
}

function chips(title, entries) {
  const chip = ([name, n]) => span("chip", isolated(name), span("quiet", whole(n)));
  return entries?.length > 0 && block(title, "", el("p", { class: "chips" }, entries.map(chip)));
}

function describe(subject) {
  if (subject.isGroup) return ["A group, defined by ", isolated(subject.definition)];
  if (subject.unnamed) return ["The text does not say who this is, or the software could not tell. In the CSV files: ", isolated(subject.name)];
  return [`${capital(subject.kind)}, mentioned ${counted(subject.n_mentions, "time")}`, subject.doc != null && [". In the CSV files: ", isolated(subject.name)]];
}

function doubts(subject) {
  return subject.doubts && el("div", { class: "notice" },
    el("b", {}, "Who this is, is in doubt. "), subject.doubts.join(" "),
    aside("To correct it, run ", el("code", {}, "spacy-power doubts"), ", answer its sheet, and give that to ", el("code", {}, "spacy-power reassign"), "."),
  );
}

const panelTop = (title) =>
  el("div", { class: "top" },
    el("h2", { id: "panel-title" }, title),
    copyLink("panel"),
    Object.assign(button("close", "close", () => go(CLOSED), "×"), { ariaLabel: "Close" }),
  );

function panelBody(focus) {
  const { subject, part, entity, doc } = focus;
  const warnings = [...document.querySelectorAll("#warnings li")].filter((node) => subject.isGroup && node.dataset.about === subject.name);
  const reasons = (admissions.get(subject.subject) ?? []).filter((row) => row.entity === entity?.subject || row.doc === doc);
  const members = subject.isGroup && !entity && shares(focus, "entity");
  const places = !isOneDocument && doc == null && subject.doc == null && shares(focus, "doc");
  const unscored = rowsOf(data.unscored).filter((row) => row.subject === subject.subject && focus.measure === "power");
  return [
    panelTop(nameOf(subject)),
    unknowns(),
    part ? el("p", { class: "part" }, span("", part), link("whole", pointAt(subject), "All their events")) : aside(describe(subject)),
    el("div", { class: "switch" }, scoreSwitch()),
    headline(focus),
    doubts(entity ?? subject),
    !part && warnings.map((node) => el("p", { class: "notice" }, node.textContent)),
    entity && reasons.length > 0 && block("Why they are in the group", "", list("panel:reasons", "quotes", reasons, 2, admitted)),
    [verbs(focus), members, places],
    !part && [
      ownChange(subject),
      ownPairs(subject),
      chips("Commonest wordings", subject.wordings),
      chips("Commonest events with no score", unscored.map((row) => [`${row.predicate} (${row.reason})`, row.n])),
    ],
  ];
}

let opener = null;
let shownInPanel = "";

function drawPanel() {
  const focus = inFocus();
  const isOpen = Boolean(focus) || unknowns().length > 0;
  if (isOpen && panel.hidden) opener = document.activeElement.dataset.key;
  panel.hidden = !isOpen; // First, since a chart is drawn to the panel's width.
  const body = isOpen && (focus ? panelBody(focus) : [panelTop("Not found"), unknowns()]);
  const showing = body ? JSON.stringify(PANEL_KEYS.map(view)) : "";
  const isNew = showing !== shownInPanel;
  shownInPanel = showing;
  document.body.classList.toggle("reading", Boolean(body));
  // On a small screen the panel covers the page.
  $("#page").inert = Boolean(body) && panel.offsetWidth >= innerWidth - 20;
  const before = panel.scrollTop;
  fill("#panel", body);
  panel.scrollTop = isNew ? 0 : before;
  if (isNew && body) panel.focus({ preventScroll: true });
  return isNew && !body ? opener : null;
}

document.addEventListener("keydown", (event) => {
  if (panel.hidden) return;
  if (event.key === "Escape") go(CLOSED);
  if (event.key !== "Tab" || !panel.contains(document.activeElement)) return;
  const stops = [...panel.querySelectorAll("a, button, select, summary")].filter((node) => node.checkVisibility());
  const [first, last] = [stops[0], stops.at(-1)];
  if (event.shiftKey ? [first, panel].includes(document.activeElement) : document.activeElement === last) {
    event.preventDefault();
    (event.shiftKey ? last : first).focus();
  }
});
