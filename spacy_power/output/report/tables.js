// The tables and comparisons, drawn again whenever the reader sorts, searches or picks another dimension.
const PAGE = 25;
const state = { dimension: "power", sort: "power", descending: true, query: "", shown: PAGE, subject: null };
const linesOf = (section) => data.lines.filter((line) => line.section === section);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const fill = (selector, ...children) =>
  document.querySelector(selector).replaceChildren(...children.flat().filter(Boolean));

function scoreButton(line, measure) {
  if (line[measure] == null) return span("quiet", "–");
  const button = el("button", { className: "score", onclick: () => openPanel(line, measure) }, signed(line[measure]));
  button.title = `From ${counted(line[`n_${measure}`], "event")}. Click to read them.`;
  button.dataset.measure = measure;
  return button;
}

function columns() {
  const { dimension } = state;
  const score = (key, title, help, className = "") => ({ key, title, help, className, cell: (l) => scoreButton(l, key) });
  const count = (key, title, help) => ({ key, title, help, className: "minor", cell: (line) => whole(line[key]) });
  const other = dimension === "power" ? "agency" : "power";
  const share = (line) => (line.agent_share == null ? "–" : `${Math.round(100 * line.agent_share)}%`);
  return [
    { className: "plot", title: axis(dimension), cell: (line) => chart(line, dimension) },
    score(dimension, capital(spoken(dimension)), "The mean of the scored events", "main"),
    score(other, capital(other), "The mean of the scored events"),
    score(BETWEEN, "Power between people", "Only events with a person, group or organisation on the other side", "minor"),
    { key: "agent_share", title: "As doer", help: "The share of events in which they act", className: "minor", cell: share },
    { ...count(`n_${dimension}`, "Scored events", `Events scored for ${spoken(dimension)}`), className: "" },
    count(`n_${dimension}_documents`, "Docs", "Documents that hold those events"),
  ];
}

function heading({ key, title, help, className }, sortable) {
  const cell = el("th", { className, title: help ?? "", scope: "col" }, title);
  if (!sortable || !key) return cell;
  const sort = () => {
    state.descending = state.sort === key ? !state.descending : key !== "name";
    state.sort = key;
    drawEntities();
    document.querySelector("#entities th[aria-sort] button").focus();
  };
  if (state.sort === key) cell.ariaSort = state.descending ? "descending" : "ascending";
  cell.replaceChildren(el("button", { onclick: sort }, title));
  return cell;
}

function scoreRow(line, name) {
  const open = () => openPanel(line, state.dimension);
  const cells = columns().map(({ className, cell }) => el("td", { className }, cell(line)));
  cells[0].onclick = open;
  const label = el("th", { scope: "row" }, el("button", { className: "name", title: name, onclick: open }, name));
  return el("tr", { className: line[`${state.dimension}_unit`] ? "" : "thin" }, label, cells);
}

function scoreTable(rows, sortable = false) {
  const head = [{ key: "name", title: "Name", className: "" }, ...columns()].map((column) => heading(column, sortable));
  return el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, rows));
}

function drawEntities() {
  const { sort, descending, dimension } = state;
  const query = fold(state.query.trim());
  const names = (line) => [line.name, ...line.wordings.map(([wording]) => wording)];
  const lines = linesOf("entities").filter((line) => !query || names(line).some((name) => fold(name).includes(query)));
  // One lucky event must not top a ranking, so thin scores come last, by their number of events.
  const isScore = sort === BETWEEN || sort === "agent_share" || data.dimensions.includes(sort);
  const basis = data.dimensions.includes(sort) ? sort : dimension;
  const thin = (line) => isScore && (!line[`${basis}_unit`] || line[sort] == null);
  const order = (a, b) => (sort === "name" ? a.name.localeCompare(b.name) : a[sort] - b[sort]) * (descending ? -1 : 1);
  lines.sort((a, b) => thin(a) - thin(b) || (thin(a) ? 0 : order(a, b)) || b[`n_${basis}`] - a[`n_${basis}`]);
  fill("#entities .table", scoreTable(lines.slice(0, state.shown).map((line) => scoreRow(line, line.name)), true));
  fill("#found", lines.length ? `${whole(Math.min(state.shown, lines.length))} of ${whole(lines.length)}` : "Nobody found");
  document.getElementById("more").hidden = lines.length <= state.shown;
}

function drawBreakdown() {
  const all = linesOf("by");
  const names = new Map(all.map((line) => [line.subject, line.name]));
  const oneAtATime = all.length > PAGE && names.size > 1;
  state.subject ??= all[0]?.subject;
  const pick = (subject) => () => {
    state.subject = subject;
    drawBreakdown();
    document.querySelector("#by [aria-pressed=true]").focus();
  };
  const tab = ([subject, name]) => el("button", { ariaPressed: subject === state.subject, onclick: pick(subject) }, name);
  const shown = oneAtATime ? all.filter((line) => line.subject === state.subject) : all;
  const rows = shown.flatMap((line, at, lines) => {
    const title = el("tr", { className: "subject" }, el("th", { colSpan: 8, scope: "rowgroup" }, line.name));
    return [...(oneAtATime || lines[at - 1]?.subject === line.subject ? [] : [title]), scoreRow(line, line.cell)];
  });
  fill("#by .table", oneAtATime && el("div", {}, [...names].map(tab)), scoreTable(rows));
}

function drawPairs(section, title, shown = 10) {
  const titles = [title, "Power of the first", "Upper hand", "Lower hand", "Docs"];
  const row = (line) => {
    const name = el("button", { className: "name", onclick: () => openPanel(line, "power") });
    name.append(line.name, span("quiet", line.power > 0 ? " over " : " level with "), line.other);
    const cells = [scoreButton(line, "power"), line.n_positive, line.n_negative, line.n_documents];
    return el("tr", {}, el("th", { scope: "row" }, name), cells.map((cell) => el("td", {}, cell)));
  };
  const lines = linesOf(section);
  if (!lines.length) return;
  const head = el("thead", {}, el("tr", {}, titles.map((title) => el("th", { scope: "col" }, title))));
  const more = el("button", { className: "plain", onclick: () => drawPairs(section, title, lines.length) }, "Show more");
  const table = el("table", {}, head, el("tbody", {}, lines.slice(0, shown).map(row)));
  fill(`#pairs .${section}`, table, lines.length > shown && el("p", {}, more));
}

function finding(row) {
  const flip = row.difference < 0;
  const [a, b] = flip ? [row.b, row.a] : [row.a, row.b];
  const [low, high] = flip ? [-row.high, -row.low] : [row.low, row.high];
  const clear = row.p_holm < 0.05;
  const bold = (text) => el("b", {}, text);
  const measure = spoken(row.dimension);
  let words = [`${row.cell ? "no" : "No"} clear difference in ${measure} between `, bold(a), " and ", bold(b), "."];
  if (clear) words = [`${row.cell ? "more" : "More"} ${measure} for `, bold(a), " than for ", bold(b), "."];
  if (row.cell) words.unshift(`Where ${data.by} is `, bold(row.cell), ": ");
  if (row.entity) words = [bold(row.entity), `: no clear difference in ${measure} between `, bold(a), " and ", bold(b), "."];
  if (row.entity && clear) {
    words = [`More ${measure} for `, bold(row.entity), ` where ${data.by} is `, bold(a), " than where it is ", bold(b), "."];
  }
  const p = row.p_holm < 0.001 ? "p < 0.001" : `p = ${row.p_holm.toFixed(3)}`;
  const figures = `Gap ${Math.abs(row.difference).toFixed(2)} (95% interval ${signed(low)} to ${signed(high)}), corrected ${p}`;
  return el("li", { className: clear ? "clear" : "" }, span("claim", words), " ", span("quiet", figures));
}

function drawComparisons(selector, title, comparisons) {
  const counts = comparisons?.counts[state.dimension];
  if (!counts) return fill(selector);
  const rows = comparisons.rows.filter((row) => row.dimension === state.dimension);
  const folded = rows.length > 3 ? rows.filter((row) => row.p_holm >= 0.05) : [];
  const list = (some) => el("ul", {}, some.map(finding));
  const untested = counts.size - counts.count;
  const notes = [
    untested > 0 && `${whole(untested)} of ${counted(counts.size, "comparison")} had too little data to test.`,
    counts.count > 1 && `Each p is corrected for making ${counts.count} tests; the intervals are not.`,
    rows.some((row) => row.p_holm >= 0.05) && "“No clear difference” does not show that there is none.",
  ];
  fill(
    selector,
    el("h3", {}, title),
    list(rows.filter((row) => !folded.includes(row))),
    folded.length > 0 &&
      el("details", {}, el("summary", {}, `${counted(folded.length, "comparison")} with no clear difference`), list(folded)),
    el("p", { className: "quiet" }, notes.filter(Boolean).join(" ")),
  );
}

function draw() {
  const pick = (name) => () => {
    state.dimension = state.sort = name;
    state.descending = true;
    draw();
    document.querySelector("#dimensions [aria-pressed=true]").focus();
  };
  const tab = (name) => el("button", { ariaPressed: name === state.dimension, onclick: pick(name) }, capital(spoken(name)));
  fill("#dimensions", data.dimensions.map(tab));
  fill("#groups .table", scoreTable(linesOf("groups").map((line) => scoreRow(line, line.name))));
  drawComparisons("#groups .comparisons", "What the tests say", data.comparisons);
  drawBreakdown();
  drawComparisons("#by .within", `Do the groups differ within each ${data.by}?`, data.comparisonsWithin);
  drawComparisons("#by .across", `Does a score change with ${data.by}?`, data.comparisonsBy);
  drawEntities();
  for (const legend of document.querySelectorAll(".legend")) {
    legend.replaceChildren(
      span("", span("key", span("interval"), span("dot")), "score and 95% interval"),
      span("", span("key", span("dot hollow")), "too little data to rank or test"),
      span("", span("key", span("baseline")), `corpus average, ${signed(data.baselines[state.dimension])}`),
    );
  }
}

for (const section of ["groups", "by", "pairs"]) document.getElementById(section).hidden = !linesOf(section).length;
document.getElementById("by").dataset.title = document.querySelector("#by h2").textContent = `By ${data.by}`;
const sections = [...document.querySelectorAll("section:not([hidden])")];
fill("#contents", sections.map((section) => el("a", { href: `#${section.id}` }, section.dataset.title)));
document.getElementById("search").oninput = (event) => {
  Object.assign(state, { query: event.target.value, shown: PAGE });
  drawEntities();
};
document.getElementById("more").onclick = () => {
  state.shown += 4 * PAGE;
  drawEntities();
};
draw();
drawPairs("groupPairs", "Groups");
drawPairs("pairs", "Everyone");
