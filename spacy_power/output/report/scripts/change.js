// Arcs and timelines.
function changeNotes(axis, width) {
  return present([
    isSmoothed(axis) ? "Lines are running averages, and marks the single scores." : "Bars are 95% intervals.",
    "Hollow marks have no interval, and the dashed line is the corpus average.",
    `A score from fewer than ${FEW_FOR_A_POINT} events is drawn only for someone who has little else.`,
    width && "Choose a mark to read its sentences.",
  ]).join(" ");
}

function changeSavers(chosen, axis, measure) {
  const lines = () => chosen.flatMap((subject) => cellsOf(subject, axis).map((row) => ({ row, keys: [subject.name, axis.labels[row.cell]] })));
  const title = `${fullName(measure)} by ${axis.title}`;
  return savers(chosen.length === 1 ? `${title}, ${shortLabel(chosen[0])}` : title, {
    table: () => scoreRows(lines(), ["entity", axis.title]),
    figure: () => ({ title, series: chosen, chart: (width) => lineChart(chosen, axis, measure, width, 340), notes: changeNotes(axis) }),
  });
}

function changeTable(chosen, axis, measure) {
  const rows = chosen.map((subject) => new Map(cellsOf(subject, axis).map((row) => [row.cell, row])));
  const entry = (cell) => (subject, number) => {
    const row = rows[number].get(cell);
    if (row?.[measure] == null) return el("td", { class: "thin" }, "–");
    const details = joined([intervalOf(row, measure), counted(row[`n_${measure}`], "event")], ", ");
    const score = link(`change:${subject.name}:${cell}`, pointAtCell(subject, axis, cell), signed(row[measure]));
    return el("td", { class: hasEnough(row, measure) ? null : "thin" }, score, " ", span("place", details));
  };
  const row = (label, cell) => rows.some((each) => each.has(cell)) && el("tr", {}, el("th", { scope: "row" }, isolated(label)), chosen.map(entry(cell)));
  const head = [capital(axis.title), ...chosen.map(nameOf)].map((title) => el("th", { scope: "col" }, title));
  return el("div", { class: "scrolls" }, el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, axis.labels.map(row))));
}

const chosenAxis = () => orderedAxes.find((axis) => axis.key === view("axis")) ?? orderedAxes[0];

function chosenSeries() {
  const named = present(address.getAll("series").map((key) => subjectsByKey.get(key)));
  return (named.length ? named : mainSubjects(3).slice(0, 4)).slice(0, SERIES);
}

const withSeries = (subject) => ({ series: [...new Set([...chosenSeries(), subject])].slice(-SERIES).map(keyOf) });

function drawChange() {
  const [axis, chosen, measure, width] = [chosenAxis(), chosenSeries(), dimension(), pageWidth()];
  const chip = (subject, number) => {
    const key = svg("svg", { width: 14, height: 14, "aria-hidden": "true" }, marker(number, 7, 7, 4, true));
    const without = () => {
      go({ series: chosen.filter((other) => other !== subject).map(keyOf) });
      $("#change select").focus();
    };
    const remove = button(`remove:${subject.name}`, "remove", without, "×");
    remove.ariaLabel = `Take ${labelOf(subject)} off the chart`;
    return span("chip", key, link(`series:${subject.name}`, pointAt(subject), isolated(labelOf(subject))), chosen.length > 1 && remove);
  };
  const click = (event) => (event.preventDefault(), go({ numbers: view("numbers") ? null : "yes" }, { amend: true }));
  fill("#change .body",
    el("div", { class: "controls" },
      orderedAxes.length > 1 && choice("Along", orderedAxes.map((each) => [`By ${each.title}`, each === axis, () => go({ axis: each.key })])),
      menu("Add someone to the chart", "Add someone…", subjectOptions(), (key) => go(withSeries(subjectsByKey.get(key)))),
    ),
    el("figure", {},
      el("figcaption", {}, `${fullName(measure)} by ${axis.title}`),
      el("p", { class: "chips" }, chosen.map(chip)),
      lineChart(chosen, axis, measure, width, width < 500 ? 260 : 320),
      el("div", { class: "under" }, aside(changeNotes(axis, !isPrinting)), changeSavers(chosen, axis, measure)),
    ),
    el("details", { open: view("numbers") || isPrinting ? "" : null }, el("summary", { "data-key": "numbers", click }, "The numbers"), changeTable(chosen, axis, measure)),
  );
}
