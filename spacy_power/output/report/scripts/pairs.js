// Who has power over whom. A tie is two subjects with the events between them, the stronger one first.
const CLEAR_GAP = 0.25;
const SMALL_GAP = 0.1;
const FEW_FOR_A_PAIR = 5;
const NETWORK_TIES = 24;

function tiesOf(rows) {
  const pairs = grouped(rows, (row) => [row.subject, row.other].sort().join());
  return [...pairs.values()].map((sides) => {
    const [own, other] = sides.sort((a, b) => b.score - a.score);
    // A filter, such as one on the role, can leave only one side's events.
    const gap = other ? own.score - other.score : 0;
    const error = other ? own.error + other.error : Infinity;
    return { error, a: subjects.get(own.subject), b: subjects.get(own.other), sides, gap, score: own.score, otherScore: other?.score, n: own.n, docs: own.n_documents };
  });
}

const ties = new Map([...grouped(rowsOf(data.pairs), (row) => row.dimension)].map(([name, rows]) => [name, tiesOf(rows)]));
const pairDimension = () => (ties.has(dimension()) ? dimension() : (kindOf(dimension())?.dimensions ?? data.leading)[0]);
const tiesShown = () => ties.get(pairDimension()) ?? [];
const hasUpperHand = (tie) => tie.n >= FEW_FOR_A_PAIR && (tie.gap >= CLEAR_GAP || (tie.gap >= SMALL_GAP && tie.gap > 2 * tie.error));
const relationOf = (tie) => (hasUpperHand(tie) ? "over" : tie.n < FEW_FOR_A_PAIR || tie.otherScore == null ? "and" : "level with");
const pointAtTie = (tie, side = tie.a) => ({ ...pointAt(side), versus: (side === tie.a ? tie.b : tie.a).name, score: pairDimension() });
const PAIR_RULE = `One is “over” the other when they share at least ${FEW_FOR_A_PAIR} events and their scores differ by ${CLEAR_GAP}, or by ${SMALL_GAP} and twice the standard error. That describes these texts, and is not a test.`;

function pairTable(key, some, first) {
  const { shown, more } = limited(key, some, first);
  const titles = present(["Pair", ...["first", "second"].map((side) => `${capital(plainName(pairDimension()))} of ${side}`), "Events", !isOneDocument && "Docs"]);
  const row = (tie) => {
    const id = `${key}:${tie.a.name}:${tie.b.name}`;
    const score = (side, value) => (value == null ? "–" : link(`${id}:${side.name}`, pointAtTie(tie, side), signed(value)));
    const isOnePlace = tie.a.doc != null && tie.a.doc === tie.b.doc;
    const name = link(id, pointAtTie(tie), isOnePlace ? isolated(shortLabel(tie.a)) : nameOf(tie.a), " ", span(hasUpperHand(tie) ? "relation over" : "relation", relationOf(tie)), " ", nameOf(tie.b));
    const cells = [score(tie.a, tie.score), score(tie.b, tie.otherScore), whole(tie.n), whole(tie.docs)];
    return el("tr", { class: tie.n < FEW_FOR_A_PAIR ? "thin" : null },
      el("th", { scope: "row" }, name), titles.slice(1).map((title, at) => el("td", { class: title === "Docs" ? "minor" : null }, cells[at])));
  };
  const head = titles.map((title) => el("th", { scope: "col", class: title === "Docs" ? "minor" : null }, title));
  return [el("table", { class: "pairs" }, el("thead", {}, el("tr", {}, head)), el("tbody", { "data-list": key }, shown.map(row))), more];
}

const pairRows = (some) => [
  ["entity", "relation", "other", pairDimension(), `${pairDimension()}_of_other`, "n", "n_documents"],
  ...some.map((tie) => [tie.a.name, relationOf(tie), tie.b.name, tie.score, tie.otherScore, tie.n, tie.docs]),
];

// The first ties among as many people as have room.
function networkOf(some, width) {
  const people = new Set();
  const fits = (tie) => {
    if (new Set([...people, tie.a, tie.b]).size > (width < 500 ? 10 : 14)) return false;
    return people.add(tie.a).add(tie.b);
  };
  const fair = some.filter((tie) => tie.n >= FEW_FOR_A_PAIR);
  return networkChart((fair.length > 2 ? fair : some).filter(fits).slice(0, NETWORK_TIES), width);
}

function drawPairs() {
  const query = view("pair").trim();
  // "Ann and Bob" asks for two people. Words that stand together are one person's.
  const [first, second = () => true] = query.split(/,|&|\s(?:and|over|with)\s/i).map(wordsOf).filter((words) => words.length).map(goingBy);
  const matches = ({ a, b }) => (first(a) && second(b)) || (first(b) && second(a));
  const isUnnamed = (tie) => Boolean(tie.a.unnamed || tie.b.unnamed);
  const found = tiesShown().filter((tie) => (first ? matches(tie) : view("unnamed") || !isUnnamed(tie)));
  found.sort((a, b) => (view("unnamed") ? 0 : isUnnamed(a) - isUnnamed(b)) || hasUpperHand(b) - hasUpperHand(a));
  const [ofGroups, ofEntities] = [true, false].map((isGroup) => found.filter((tie) => Boolean(tie.a.isGroup) === isGroup));
  const title = `Who is over whom: ${fullName(pairDimension()).toLowerCase()}`;
  const key = `An arrow points from the one with the upper hand, and thicker lines have more events. Grey lines are level, and dotted ones have fewer than ${FEW_FOR_A_PAIR} events.`;
  const notes = `The unequal pairs first, then the commonest${query && ` that match “${query}”`}. ${key}`;
  const fair = ofEntities.filter((tie) => tie.n >= FEW_FOR_A_PAIR).length;
  fill("#pairs .lead", `${fullName(pairDimension())}, in events with one of the two on each side. ${PAIR_RULE}`);
  fill("#pairs-found", query ? `${counted(found.length, "pair")} for “${query}”.` : !found.length && "No two people with names meet in a scored event.");
  fill("#pairs .body",
    ofGroups.length > 0 && [el("h3", {}, "Groups"), pairTable("pairs of groups", ofGroups, isPrinting ? Infinity : 10), savers("pairs of groups", { table: () => pairRows(ofGroups) })],
    ofEntities.length > 0 && [
      ofGroups.length > 0 && el("h3", {}, "Everyone"),
      el("figure", {},
        networkOf(ofEntities, pageWidth()),
        el("div", { class: "under" }, aside(notes), savers("network", { figure: () => ({ title, chart: (width) => networkOf(ofEntities, width), notes }) })),
      ),
      pairTable("pairs", ofEntities, isPrinting ? Math.max(fair, 10) : 10),
      savers("pairs", { table: () => pairRows(ofEntities) }),
    ],
  );
}
