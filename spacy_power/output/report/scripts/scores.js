// The tables of scores: the groups, their breakdown, and everyone.
// A table is made of lines, each with a `row` of numbers, a `label`, a `name` to show and the `target` that it opens.
const lineOf = (subject) => ({ row: subject, subject, label: labelOf(subject), name: () => nameOf(subject), target: pointAt(subject) });
const MARKS = "Bars are 95% intervals, hollow marks have too little data for one, and the dashed line is the corpus average.";

function placed(className, scale, from, to = from) {
  const width = to === from ? "" : `${100 * (scale.share(to) - scale.share(from))}%`;
  return el("span", { class: className, style: { left: `${100 * scale.share(from)}%`, width } });
}

function strip(row, measure, scale) {
  const [score, low, high] = reachOf(row, measure);
  return span("strip",
    scale.ticks.map((tick) => placed(tick ? "tick" : "tick zero", scale, tick)),
    baseline(measure) != null && placed("baseline", scale, baseline(measure)),
    low != null && placed("interval", scale, low, high),
    score != null && placed(hasEnough(row, measure) ? "dot" : "dot hollow", scale, score),
  );
}

function legend(measure) {
  return el("p", { class: "legend" },
    data.dimensions.includes(measure) && span("", span("key", span("interval"), span("dot")), "score and 95% interval"),
    span("", span("key", span("dot hollow")), "too little data to rank or test"),
    baseline(measure) != null && span("", span("key", span("baseline")), `corpus average, ${signed(baseline(measure))}`),
  );
}

// The measures that stand beside one: the other of its kind, and those that come from the roles.
function companions(measure, lines) {
  const kind = kindOf(data.dimensions.includes(measure) ? measure : dimension());
  const ofRoles = lines[0]?.subject ? [!data.graded.includes(dimension()) && BETWEEN, SHARE] : [];
  return present([kind?.dimensions ?? [], ofRoles]).filter((name) => name !== measure);
}

function scoreTable(key, lines, measure, sorting) {
  const scale = scaleFor([baseline(measure), ...lines.flatMap((line) => reachOf(line.row, measure))]);
  const titleOf = (name) => (name === SHARE ? "As doer" : capital(plainName(name)));
  const score = (name, className) => ({
    sort: name, title: titleOf(name), className,
    cell: ({ row, target, label }) => {
      if (row[name] == null || name === SHARE) return formatted(row[name], name);
      const opens = name === BETWEEN ? { only: "between", score: "power" } : { score: name };
      return link(`${key}:${label}:${name}`, { ...target, ...opens }, signed(row[name]));
    },
    isThin: ({ row }) => !hasEnough(row, name),
  });
  const isOdd = (at) => scale.ticks.length > 3 && (at - scale.ticks.indexOf(0)) % 2 !== 0;
  const ticks = scale.ticks.map((tick, at) =>
    el("span", { class: isOdd(at) ? "odd" : null, "data-tick": scale.name(tick, measure), style: { left: `${100 * scale.share(tick)}%` } }));
  const columns = present([
    { title: [span("unseen", "Chart"), span("ticks", ticks)], className: "plot", cell: ({ row }) => strip(row, measure, scale) },
    score(measure, "main"),
    data.dimensions.includes(measure) && { title: "95% interval", className: "range", cell: ({ row }) => intervalOf(row, measure) },
    { sort: "events", title: "Events", className: "count", cell: ({ row }) => whole(row[`n_${measure}`]) },
    !isOneDocument && { sort: "documents", title: "Docs", className: "count", cell: ({ row }) => whole(row[`n_${measure}_documents`]) },
    companions(measure, lines).map((name) => score(name, "minor")),
  ]);
  const heading = ({ sort, title, className }) =>
    el("th", { scope: "col", class: className, "aria-sort": sort && sorting?.key === sort ? sorting.direction : null },
      sorting && sort ? button(`sort:${sort}`, null, () => sorting.choose(sort), title) : title);
  const cell = (line) => (column) =>
    el("td", { class: `${column.className}${column.isThin?.(line) ? " thin" : ""}`, "data-title": typeof column.title === "string" ? column.title : null }, column.cell(line));
  const row = (line) =>
    el("tr", { class: present([!hasEnough(line.row, measure) && "thin", line.heading && "first"]).join(" ") },
      el("th", { scope: "row" }, link(`${key}:${line.label}`, { ...line.target, only: measure === BETWEEN ? "between" : null }, line.name())), columns.map(cell(line)));
  return el("table", { class: sorting ? "scores sortable" : "scores" },
    el("caption", {}, fullName(measure)),
    el("thead", {}, el("tr", {}, [{ sort: "name", title: "Name" }, ...columns].map(heading))),
    el("tbody", { "data-list": key }, lines.map(row)),
  );
}

// Every dimension's numbers under the names that the study's CSV files give them.
function scoreRows(lines, titles = ["entity"]) {
  const ofRoles = lines[0]?.subject ? [BETWEEN, `n_${BETWEEN}`, SHARE, "n_documents"] : [];
  const columns = [...data.dimensions.flatMap((name) => [name, `${name}_low`, `${name}_high`, `n_${name}`, `n_${name}_documents`]), ...ofRoles, "n_events"];
  return [[...titles, ...columns], ...lines.map((line) => [...(line.keys ?? [line.subject.name]), ...columns.map((name) => line.row[name])])];
}

function scoreBlock(title, lines, measure, { first, sorting, titles, note = "" }) {
  const { shown, more } = limited(title, lines, first);
  const figure = () => ({ title: `${fullName(measure)}: ${title}`, chart: (width) => dotChart(shown, measure, width), notes: `${MARKS} ${note}` });
  return [
    scoreTable(title, shown, measure, sorting),
    more,
    el("div", { class: "under" }, legend(measure), savers(`${title}, ${fullName(measure)}`, { table: () => scoreRows(lines, titles), figure })),
  ];
}

// Paper has no switch, so it gets every dimension.
const dimensionsShown = () => (isPrinting ? [...new Set([dimension(), ...data.leading, ...data.dimensions])] : [dimension()]);

function drawGroups() {
  const block = (measure) => scoreBlock("groups", groups.map(lineOf), measure, { first: isPrinting ? Infinity : 30 });
  fill("#groups .body", dimensionsShown().map(block));
}

function drawBreakdown() {
  const axis = axisNamed("by");
  const linesOf = (subject) =>
    cellsOf(subject, axis).map((row, at) => ({
      row,
      heading: at === 0,
      keys: [subject.name, axis.labels[row.cell]],
      label: `${labelOf(subject)}: ${axis.labels[row.cell]}`,
      name: () => [span("whose", nameOf(subject), ": "), isolated(axis.labels[row.cell])],
      target: pointAtCell(subject, axis, row.cell),
    }));
  const all = mainSubjects(SERIES).flatMap(linesOf);
  const isShort = all.length <= 24 || isPrinting;
  const chosen = subjectsByKey.get(view("of")) ?? (isShort ? null : mainSubjects(1)[0]);
  const options = [...(isShort ? [["main", groups.length ? "All groups" : "The main entities"]] : []), ...subjectOptions(chosen)];
  const block = (measure) =>
    scoreBlock(`by ${axis.title}`, chosen ? linesOf(chosen) : all, measure, { first: isPrinting ? Infinity : 25, titles: ["entity", axis.title] });
  fill("#by .body",
    el("p", { class: "controls" }, menu("Whom to break down", "", options, (of) => go({ of }), chosen && keyOf(chosen))),
    dimensionsShown().map(block),
  );
}

// The groups and the commonest entities, for a menu. Anyone else is reached through the search.
function subjectOptions(chosen) {
  const named = entities.filter((entity) => !entity.unnamed && entity.n_events);
  const common = named.filter((entity, at) => at < MAIN_ENTITIES || entity.n_events >= MIN_EVENTS).slice(0, 300);
  common.sort((a, b) => a.name.localeCompare(b.name));
  const title = (subject) => labelOf(subject) + (subject.isGroup ? " (group)" : "");
  return [...new Set(present([groups, chosen, common]))].map((subject) => [keyOf(subject), title(subject)]);
}

function entitySorting() {
  const measure = [BETWEEN, SHARE].includes(view("measure")) ? view("measure") : dimension();
  const key = ["name", "events", "documents"].includes(view("sort")) ? view("sort") : measure;
  const direction = (key === "name") !== Boolean(view("reversed")) ? "ascending" : "descending";
  const choose = (next) => {
    if (next === key) return go({ reversed: view("reversed") ? null : "yes" });
    if (data.dimensions.includes(next)) return go({ score: next, measure: null, sort: null, reversed: null });
    go([BETWEEN, SHARE].includes(next) ? { measure: next, sort: null, reversed: null } : { sort: next, reversed: null });
  };
  const column = { events: `n_${measure}`, documents: `n_${measure}_documents` }[key] ?? key;
  const sign = direction === "ascending" ? 1 : -1;
  const byEvents = (a, b) => b[`n_${measure}`] - a[`n_${measure}`];
  // One lucky event must not top a ranking, so thin scores come last, by their number of events.
  const isThin = (row) => key === measure && !hasEnough(row, measure);
  const byName = new Intl.Collator("en").compare;
  const compare = (a, b) => {
    if (key === "name") return sign * byName(a.name, b.name);
    return isThin(a) - isThin(b) || (isThin(a) ? 0 : sign * (a[column] - b[column])) || byEvents(a, b);
  };
  return { measure, key, direction, choose, compare };
}

function searchOutcome(query, found, hidden) {
  const words = wordsOf(query);
  if (!words.length) return hidden ? `${counted(found, "entity", "entities")}, without the ${whole(hidden)} that have no name.` : `${counted(found, "entity", "entities")}.`;
  data.unlistedFolded ??= data.unlisted.map(folded);
  const rare = data.unlisted.filter((_, at) => words.every((word) => data.unlistedFolded[at].includes(word)));
  const isSearchWhole = entities.length + data.unlisted.length === data.totals.entities;
  return present([
    found > 0 && `${counted(found, "match", "matches")} for “${query}”.`,
    rare.length > 0 && `Too rare for this page, but in entities.csv: ${rare.slice(0, 10).join("; ")}${rare.length > 10 ? ` and ${whole(rare.length - 10)} more` : ""}.`,
    !found && !rare.length && (isSearchWhole ? `Nobody found for “${query}”.` : `“${query}” is not in this page. Look in entities.csv, which has rarer names.`),
  ]).join(" ");
}

function drawEntities() {
  const [query, sorting] = [view("search").trim(), entitySorting()];
  const words = wordsOf(query);
  const withUnnamed = Boolean(view("unnamed")) || entities.every((entity) => entity.unnamed);
  const found = entities.filter(words.length ? goingBy(words) : (entity) => withUnnamed || !entity.unnamed);
  found.sort((a, b) => (withUnnamed ? 0 : a.unnamed - b.unnamed) || sorting.compare(a, b));
  const ranked = found.filter((entity) => hasEnough(entity, sorting.measure)).length;
  const first = isPrinting ? Math.max(sorting.key === sorting.measure ? ranked : 0, 25) : Math.min(Math.max(ranked, 15), 40);
  const note = query ? `Only names that match “${query}”.` : "";
  $("#unnamed").checked = withUnnamed;
  fill("#found", searchOutcome(query, found.length, entities.length - found.length));
  fill("#entities .body",
    found.length > 0 && scoreBlock("everyone", found.map(lineOf), sorting.measure, { first, sorting, note }),
  );
}
