// The findings, in sentences. Every comparison is stated, whatever came of it.
const LEVEL = 0.05;
const isTested = (test) => test.p_holm != null;
const isClear = (test) => isTested(test) && test.p_holm < LEVEL;

// For each kind of comparison, its contrasts: two sides, with a test on each dimension.
const contrasts = Object.fromEntries(
  Object.entries(data.comparisons).map(([kind, table]) => {
    const bySides = grouped(rowsOf(table?.rows), (row) => [row.a, row.cell_a, row.b, row.cell_b].join());
    const listed = [...bySides.values()].filter(([row]) => subjects.has(row.a));
    return [kind, listed.map((rows) => ({ kind, ...rows[0], tests: new Map(rows.map((row) => [row.dimension, row])) }))];
  }),
);

function sidesOf(contrast) {
  const axis = contrast.kind === "groups" ? null : axisNamed("by");
  return ["a", "b"].map((letter) => {
    const [subject, cell] = [subjects.get(contrast[letter]), contrast[`cell_${letter}`]];
    const name = contrast.kind === "across" ? axis.labels[cell] : labelOf(subject);
    const row = () => (axis ? (cellsOf(subject, axis).find((each) => each.cell === cell) ?? {}) : subject);
    return { letter, subject, cell, name, row, target: axis ? pointAtCell(subject, axis, cell) : pointAt(subject) };
  });
}

// Say whether it is events or documents that a side lacks.
function shortfall(side, test) {
  const [n, row] = [test[`n_${side.letter}`], side.row()];
  const docs = row[`n_${test.dimension}_documents`] ?? 0;
  const lacksUnits = test.unit === "document" ? docs < MIN_UNITS : n >= MIN_EVENTS && !hasEnough(row, test.dimension);
  const units = test.unit === "document" ? `too few documents (${docs} of the ${MIN_UNITS} needed)` : `events in too few passages (${MIN_UNITS} are needed)`;
  if (!n) return "no scored events";
  if (n < MIN_EVENTS) return `too few events (${n} of the ${MIN_EVENTS} needed)${lacksUnits ? ` and ${units}` : ""}`;
  return lacksUnits && `enough events (${whole(n)}), but ${units}`;
}

function secondOpinion(contrast, test) {
  const other = contrast.tests.get(twinOf(test.dimension));
  if (!other || isPrinting) return null;
  const source = isInContext(other.dimension) ? "The scores in context" : "The verb labels";
  if (!isTested(other)) return `${source} have too little data.`;
  if (!isClear(other)) return `${source} ${isClear(test) ? "show no clear difference" : "agree"}.`;
  if (!isClear(test)) return `${source} do show a difference.`;
  return `${source} ${other.difference > 0 === test.difference > 0 ? "agree" : "say the opposite"}.`;
}

// A test's sides, the one with the higher score first.
const inOrder = (sides, test) => (isTested(test) && test.difference < 0 ? [sides[1], sides[0]] : sides);

function figuresOf(contrast, test, [a, b]) {
  const [gap, low, high] = a.letter === "a" ? [test.difference, test.low, test.high] : [-test.difference, -test.high, -test.low];
  const p = test.p_holm < 0.001 ? "p\u00a0<\u00a00.001" : `p\u00a0=\u00a0${test.p_holm.toFixed(3)}`;
  const scores = `${signed(test[`score_${a.letter}`])} against ${signed(test[`score_${b.letter}`])}`;
  const counts = `${whole(test[`n_${a.letter}`])} and ${whole(test[`n_${b.letter}`])} events`;
  const figures = `${scores}, from ${counts}. Gap ${signed(gap)} (95% interval ${between(low, high)}), corrected ${p}.`;
  return joined([figures, secondOpinion(contrast, test)], " ");
}

// One sentence for some tests of a contrast that came out alike.
function finding(contrast, tests) {
  const [test] = tests;
  const [a, b] = inOrder(sidesOf(contrast), test);
  const what = tests.map((each) => plainName(each.dimension)).join(" or ");
  const by = axisNamed("by");
  const key = [contrast.kind, a.subject.name, a.cell, b.subject.name, b.cell, test.dimension].join();
  const [first, second] = [a, b].map((side) =>
    link(`${key}:${side.letter}`, { ...side.target, score: test.dimension }, isolated(clipped(side.name, 120))));
  const whose = el("b", {}, isolated(labelOf(a.subject)));
  const both = [contrast.kind === "across" ? [" for ", whose] : null, " between ", first, " and ", second];
  const where = contrast.kind === "within" && [` where ${by.title} is `, el("b", {}, isolated(by.labels[a.cell]))];
  const say = (verdict, claim, details) => statement(verdict, [claim, where, "."], details);
  if (!isTested(test)) {
    const fullest = tests.reduce((best, each) => (each.n_a + each.n_b > best.n_a + best.n_b ? each : best));
    const lack = (side) => shortfall(side, fullest) && [contrast.kind === "across" ? `Where ${by.title} is ` : "For ", isolated(side.name), ` there are ${shortfall(side, fullest)}. `];
    return say("untested", [`Too little data to compare ${what}`, both], aside([a, b].map(lack)));
  }
  const details = tests.map((each) => aside(tests.length > 1 && `${capital(plainName(each.dimension))}: `, figuresOf(contrast, each, [a, b])));
  if (!isClear(test)) return say("unclear", [`No clear difference in ${what}`, both], details);
  const claim = contrast.kind === "across"
    ? ["The texts give ", whose, ` more ${what} where ${by.title} is `, first, " than where it is ", second]
    : ["The texts give ", first, ` more ${what} than `, second];
  return say("clear", claim, details);
}

function statement(verdict, claim, details) {
  const said = el("p", { class: "claim" }, claim);
  const key = [...said.textContent].reduce((hash, letter) => (31 * hash + letter.codePointAt(0)) % 2 ** 31, 0).toString(36);
  const own = { ...CLOSED, at: "findings", top: `finding:${key}`, finding: key };
  return el("div", { class: `finding ${verdict}${view("finding") === key ? " linked" : ""}`, "data-key": own.top }, copyLink(key, own), said, details);
}

// The warnings that bear on a test. Those that stand beside the findings are cited by their number.
function cautions(test) {
  let rest = test?.note ?? "";
  const numbers = [...document.querySelectorAll("#warnings li")].map((node, at) => {
    const isCited = rest.includes(node.textContent);
    rest = rest.replace(node.textContent, "");
    return isCited && at + 1;
  });
  const cited = present(numbers);
  const pointer = cited.length > 0 && el("a", { href: "#at=warnings" }, `See warning${cited.length > 1 ? "s" : ""} ${cited.join(", ")}.`);
  return (pointer || rest.trim()) && el("p", { class: "caution small" }, joined([rest.trim(), pointer], " "));
}

function findingsOf(contrast, dimensions) {
  const tests = present(dimensions.map((name) => contrast.tests.get(name)));
  const alike = grouped(tests, (test) => (isClear(test) ? test : isTested(test)));
  return [[...alike.values()].map((some) => finding(contrast, some)), cautions(tests.find(isTested))];
}

function comparisonRows(kind) {
  const numbers = ["score_a", "score_b", "difference", "low", "high", "p_holm", "n_a", "n_b"];
  const shared = { across: "entity", within: axisNamed("by")?.title }[kind];
  const rows = contrasts[kind].flatMap((contrast) => {
    const [a, b] = sidesOf(contrast);
    const common = kind === "across" ? [a.subject.name] : kind === "within" ? [axisNamed("by").labels[a.cell]] : [];
    return [...contrast.tests.values()].map((test) => [test.dimension, ...common, a.name, b.name, ...numbers.map((name) => test[name]), test.note]);
  });
  return [present(["dimension", shared, "a", "b", numbers, "note"]), ...rows];
}

function comparisonBlock(kind, title, dimensions) {
  if (!(kind in contrasts)) return null;
  const heading = title && el("h3", {}, title);
  if (!data.comparisons[kind]) return [heading, aside("There are too many values to test each pair. Use a coarser breakdown, or “spacy-power compare”.")];
  const testsOf = (contrast) => present(dimensions.map((name) => contrast.tests.get(name)));
  const all = contrasts[kind].filter((contrast) => testsOf(contrast).length);
  if (!all.length) return null;
  const first = isPrinting ? Infinity : kind === "groups" ? 10 : 4;
  const leastP = (contrast) => Math.min(...testsOf(contrast).map((test) => test.p_holm ?? Infinity), 2);
  all.sort((a, b) => leastP(a) - leastP(b));
  const [clear, tested] = [isClear, isTested].map((holds) => all.filter((contrast) => testsOf(contrast).some(holds)).length);
  const total = data.comparisons[kind].total;
  const outcomes = [[clear, "a clear difference"], [tested - clear, "no clear difference"], [all.length - tested, "too little data"]];
  const tally = `${counted(all.length, "comparison")}: ${outcomes.filter(([n]) => n).map(([n, outcome]) => `${whole(n)} with ${outcome}`).join(", ")}.`;
  // Hundreds of untested pairs of months would bury a printed report, and the tally covers them.
  const listed = isPrinting && kind !== "groups" && all.length > 30 ? all.slice(0, tested) : all;
  return [
    heading,
    all.length > 3 && aside(tally, total > all.length && ` The other ${whole(total - all.length)} are in the CSV files.`),
    list(`${kind}:${dimensions}`, "findings", listed, first, (contrast) => findingsOf(contrast, dimensions)),
    savers(title || "comparisons of groups", { table: () => comparisonRows(kind) }),
  ];
}

const MAIN_ENTITIES = 10;

// With no groups to compare, say which of the main entities has most and least.
function standing(measure) {
  const pool = groups.length ? groups : entities.filter((entity) => !entity.unnamed);
  const ranked = pool.filter((row) => hasEnough(row, measure)).slice(0, MAIN_ENTITIES).sort((a, b) => b[measure] - a[measure]);
  const what = plainName(measure);
  const who = (row) => link(`standing:${measure}:${row.name}`, { ...pointAt(row), score: measure }, isolated(labelOf(row)));
  const events = (row) => counted(row[`n_${measure}`], "event");
  const figures = (row) => [isolated(shortLabel(row)), `: ${signed(row[measure])} (95% interval ${intervalOf(row, measure)}), from ${events(row)}. `];
  const average = `The corpus average is ${signed(baseline(measure))}. `;
  if (!ranked.length) {
    const most = pool.reduce((best, row) => (row[`n_${measure}`] > (best?.[`n_${measure}`] ?? 0) ? row : best), null);
    const needs = `That takes ${MIN_EVENTS} scored events in ${MIN_UNITS} documents, or passages of one document.`;
    const has = most && [" The most is ", who(most), `, with ${events(most)} in ${counted(most[`n_${measure}_documents`], "document")}.`];
    return statement("untested", `Too little data to rank anyone by ${what}.`, aside(needs, has));
  }
  const [top, bottom] = [ranked[0], ranked.at(-1)];
  if (top === bottom) {
    const side = top[`${measure}_low`] > baseline(measure) ? "above" : top[`${measure}_high`] < baseline(measure) ? "below" : null;
    const claim = [`The ${what} that the texts give `, who(top), ` is ${side ?? "not clearly different from"} the average.`];
    return statement(side ? "clear" : "unclear", claim, aside(figures(top), average));
  }
  const overlap = top[`${measure}_low`] <= bottom[`${measure}_high`];
  const claim = [`Of the ${ranked.length} who appear most and can be ranked, the texts give `, who(top), ` the most ${what} and `, who(bottom), " the least."];
  const doubt = overlap ? "The two intervals overlap, so the order is uncertain." : "A ranking is not a test.";
  return statement(overlap ? "unclear" : "clear", claim, aside(figures(top), figures(bottom), average, doubt));
}

function clearestTie(measure) {
  const tie = ties.get(measure)?.find((each) => hasUpperHand(each) && !each.a.unnamed && !each.b.unnamed);
  if (!tie) return null;
  const side = (subject) => link(`clearest:${subject.name}`, pointAtTie(tie, subject), isolated(labelOf(subject)));
  const figures = `${signed(tie.score)} against ${signed(tie.otherScore)}, from ${counted(tie.n, "event")} between them. No unequal pair meets more often.`;
  return statement("clear", [side(tie.a), " has the upper hand over ", side(tie.b), "."], aside(figures));
}

function standings(dimensions) {
  return [
    el("ul", { class: "findings" }, el("li", {}, dimensions.map(standing), !groups.length && clearestTie(dimensions[0]))),
    !groups.length && aside("To test a difference between kinds of people, write this report again with --groups."),
  ];
}

function drawFindings() {
  const by = axisNamed("by")?.title;
  const block = (dimensions) => [
    el("p", { class: "kicker" }, kindOf(dimensions[0]) ? `By the ${isInContext(dimensions[0]) ? "scores in context" : "verb labels"}` : fullName(dimensions[0])),
    groups.length > 1 ? comparisonBlock("groups", "", dimensions) : standings(dimensions),
    comparisonBlock("across", `From one ${by} to another`, dimensions),
    comparisonBlock("within", `Within each ${by}`, dimensions),
  ];
  const hasTests = Object.values(contrasts).some((some) => some.length);
  fill("#findings .body",
    [...new Set(dimensionsShown().map((name) => kindOf(name)?.dimensions ?? name))].map((each) => block([each].flat())),
    hasTests && aside("“No clear difference” does not show that there is none. Each p is corrected for the number of tests in its list; the intervals are not."),
  );
}
