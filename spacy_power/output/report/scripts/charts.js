// Charts as SVG. Each takes its width, so that the same code draws it for a phone, for a desk and for a file.
const FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";
const SERIES = 6;
const colourOf = (number) => `var(--series${number})`;
const ruler = document.createElement("canvas").getContext("2d");

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value);
  }
  // XML has no way to write these characters, and one of them would spoil a saved file.
  const forbidden = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff\p{Surrogate}]/gu;
  node.append(...present(children).map((child) => (typeof child === "string" ? child.replace(forbidden, "\ufffd") : child)));
  return node;
}

const picture = (width, height, description, ...children) =>
  svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "font-family": FONT, "font-size": 12 }, svg("title", {}, description), children);
const text = (x, y, words, attributes) => svg("text", { x, y, dy: "0.35em", fill: "var(--ink)", ...attributes }, words);
const rule = (x1, y1, x2, y2, attributes) => svg("line", { x1, y1, x2, y2, stroke: "var(--rule)", ...attributes });
const QUIET = { fill: "var(--quiet)" };
const AVERAGE = { stroke: "var(--quiet)", "stroke-dasharray": "4 3" };

function widthOf(words, size = 12) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(words).width;
}

function wrapped(words, width, size = 12) {
  const lines = [];
  const halves = (word, letters = [...word]) =>
    letters.length > 1 && widthOf(word, size) > width ? [letters.slice(0, letters.length / 2), letters.slice(letters.length / 2)].flatMap((half) => halves(half.join(""))) : [word];
  for (const word of words.split(/\s+/).flatMap((each) => halves(each))) {
    const longer = `${lines.at(-1)} ${word}`;
    lines.length && widthOf(longer, size) <= width ? (lines[lines.length - 1] = longer) : lines.push(word);
  }
  return lines;
}

// A label of at most so many lines, centred on y.
function caption(x, y, words, width, attributes, most = 2) {
  const all = wrapped(clipped(words, 120), width);
  const lines = all.length > most ? [...all.slice(0, most - 1), `${all[most - 1]}…`] : all;
  return lines.map((line, at) => text(x, y + 14 * (at - (lines.length - 1) / 2), line, attributes));
}

// A range that takes in zero and the values and ends on round numbers, with about `count` ticks.
function scaleFor(values, count = 4) {
  const known = [0, ...values.filter((value) => value != null)];
  const [least, most] = [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
  const rough = Math.max(most - least, 0.1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(least / step + 1e-9);
  const last = Math.max(Math.ceil(most / step - 1e-9), first + 1);
  const ticks = Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step);
  const decimals = Math.max(-Math.floor(Math.log10(step)), 0);
  const share = (value) => Math.min(Math.max((value / step - first) / (last - first), 0), 1);
  return { ticks, share, name: (tick, measure) => (measure === SHARE ? percent(tick) : tick ? signed(tick, decimals) : "0") };
}

const reachOf = (row, measure) => [row[measure], row[`${measure}_low`], row[`${measure}_high`]];

// Series differ in shape as well as colour, for print and for colour-blind readers.
function marker(number, x, y, radius, isSolid) {
  const paint = { fill: isSolid ? colourOf(number) : "var(--paper)", stroke: colourOf(number), "stroke-width": 1.4 };
  if (number === 0) return svg("circle", { cx: x, cy: y, r: radius, ...paint });
  const [corners, turn] = [[4, 0.5], [4, 0], [3, 0], [3, 0.5], [5, 0]][number - 1];
  const corner = (_, at) => {
    const angle = (2 * Math.PI * (at + turn)) / corners;
    return `${(x + 1.25 * radius * Math.sin(angle)).toFixed(1)},${(y - 1.25 * radius * Math.cos(angle)).toFixed(1)}`;
  };
  return svg("polygon", { points: Array.from({ length: corners }, corner).join(" "), ...paint });
}

// A score table's chart with its names and numbers, for saving. `lines` have a `label` and a `row`.
function dotChart(lines, measure, width) {
  const [ROW, TOP, NUMBERS] = [30, 24, 250];
  const left = Math.min(Math.max(...lines.map((line) => widthOf(line.label)), 40), 220) + 20;
  const scale = scaleFor([baseline(measure), ...lines.flatMap((line) => reachOf(line.row, measure))]);
  const x = (value) => left + scale.share(value) * (width - NUMBERS - left);
  const bottom = TOP + ROW * lines.length;
  const columns = [width - 190, width - 60, width];
  const numbers = (y, values, paint) => values.map((value, at) => text(columns[at], y, value, { "text-anchor": "end", ...paint }));
  const drawLine = ({ label, row }, at) => {
    const y = TOP + ROW * (at + 0.5);
    const [score, low, high] = reachOf(row, measure);
    const paint = hasEnough(row, measure) ? {} : QUIET;
    return [
      caption(0, y, label, left - 19, paint),
      low != null && rule(x(low), y, x(high), y, { stroke: "var(--band)", "stroke-width": 6, "stroke-linecap": "round" }),
      score != null && marker(0, x(score), y, 4.5, hasEnough(row, measure)),
      numbers(y, [formatted(score, measure), intervalOf(row, measure), whole(row[`n_${measure}`])], paint),
    ];
  };
  return picture(width, bottom + 4, fullName(measure),
    scale.ticks.map((tick) => [rule(x(tick), TOP, x(tick), bottom), text(x(tick), 10, scale.name(tick, measure), { "text-anchor": "middle", ...QUIET })]),
    baseline(measure) != null && rule(x(baseline(measure)), TOP, x(baseline(measure)), bottom, AVERAGE),
    numbers(10, ["Score", "95% interval", "Events"], QUIET),
    lines.map(drawLine),
  );
}

const FEW_FOR_A_POINT = 5;
const isSmoothed = (axis) => axis.labels.length > 24;

// Each point's score averaged with its neighbours', by their events and their nearness.
function runningMean(points, axis, measure) {
  const spread = axis.labels.length / 24;
  return points.map((point) => {
    const weights = points.map((other) => other[`n_${measure}`] * Math.exp(-0.5 * ((other.cell - point.cell) / spread) ** 2));
    return sum(points.map((other, at) => weights[at] * other[measure])) / sum(weights);
  });
}

function pointsOf(subject, axis, measure) {
  const points = cellsOf(subject, axis).filter((row) => row[measure] != null && axis.x[row.cell] != null);
  const fair = points.filter((row) => row[`n_${measure}`] >= FEW_FOR_A_POINT);
  return fair.length > 1 ? fair : points;
}

// As many of an axis's labels as have room, at even steps.
function axisLabels(axis, x, y, width) {
  const cells = axis.labels.map((_, cell) => cell).filter((cell) => axis.x[cell] != null);
  const name = (cell) => (axis.key === "chapter" ? String(axis.x[cell]) : clipped(axis.labels[cell], 20));
  const room = Math.max(...cells.map((cell) => widthOf(name(cell), 11))) + 14;
  let reached = -Infinity;
  return cells.map((cell) => {
    const half = widthOf(name(cell), 11) / 2;
    const centre = Math.min(Math.max(x(cell), half), width - half);
    if (centre - reached < room) return null;
    reached = centre;
    return [rule(x(cell), y, x(cell), y + 4, { stroke: "var(--quiet)" }), text(centre, y + 14, name(cell), { "text-anchor": "middle", "font-size": 11, ...QUIET })];
  });
}

function lineChart(chosen, axis, measure, width, height) {
  const [LEFT, TOP, MARGIN] = [40, 10, 16];
  const bottom = height - 42;
  const series = chosen.map((subject) => pointsOf(subject, axis, measure));
  const scale = scaleFor([baseline(measure), ...series.flat().flatMap((row) => reachOf(row, measure))], 6);
  const places = axis.x.filter((place) => place != null);
  const [first, extent] = [Math.min(...places), Math.max(...places) - Math.min(...places) || 1];
  const x = (cell) => LEFT + MARGIN + ((axis.x[cell] - first) / extent) * (width - LEFT - 2 * MARGIN);
  const y = (value) => bottom - scale.share(value) * (bottom - TOP);
  // Marks lie close, so a click means the nearest, and not whichever is on top.
  const marks = [];
  const choose = ({ clientX, clientY }) => {
    const distance = ({ node }) => {
      const box = node.getBoundingClientRect();
      return Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY);
    };
    openPanel(marks.reduce((best, mark) => (distance(mark) < distance(best) ? mark : best)).target);
  };
  const drawSeries = (points, number) => {
    // Side by side, so that one interval does not hide another.
    const nudge = Math.min(5, Math.max(width / places.length / 8, 1)) * (number - (series.length - 1) / 2);
    const heights = isSmoothed(axis) ? runningMean(points, axis, measure) : points.map((row) => row[measure]);
    const segment = (row, at) => {
      const before = points[at - 1];
      const isFirm = isSmoothed(axis) ? row.cell - before?.cell <= axis.labels.length / 12 : before && hasEnough(row, measure) && hasEnough(before, measure);
      const paint = { stroke: colourOf(number), "stroke-width": isFirm ? 2.2 : 1.2, "stroke-linecap": "round", "stroke-dasharray": isFirm ? null : "2 4" };
      return before && rule(x(before.cell) + nudge, y(heights[at - 1]), x(row.cell) + nudge, y(heights[at]), paint);
    };
    const point = (row) => {
      const [score, low, high] = reachOf(row, measure);
      const at = x(row.cell) + nudge;
      const about = `${labelOf(chosen[number])}, ${axis.labels[row.cell]}: ${signed(score)} from ${counted(row[`n_${measure}`], "event")}`;
      const node = svg("g", { class: "point", click: choose },
        svg("title", {}, about),
        svg("circle", { cx: at, cy: y(score), r: 8, "fill-opacity": 0 }),
        svg("g", { opacity: isSmoothed(axis) ? 0.5 : null }, marker(number, at, y(score), isSmoothed(axis) ? 2.3 : 3.8, low != null)),
      );
      marks.push({ node, target: pointAtCell(chosen[number], axis, row.cell) });
      return [low != null && rule(at, y(low), at, y(high), { stroke: colourOf(number), "stroke-opacity": 0.45, "stroke-width": 2 }), node];
    };
    return [points.map(segment), points.map(point)];
  };
  return picture(width, height, `${fullName(measure)} by ${axis.title}`,
    scale.ticks.map((tick) => [rule(LEFT, y(tick), width, y(tick)), text(LEFT - 5, y(tick), scale.name(tick), { "text-anchor": "end", "font-size": 11, ...QUIET })]),
    baseline(measure) != null && rule(LEFT, y(baseline(measure)), width, y(baseline(measure)), AVERAGE),
    axisLabels(axis, x, bottom, width),
    text((LEFT + width) / 2, height - 8, clipped(capital(axis.title), 40), { "text-anchor": "middle", ...QUIET }),
    series.map(drawSeries),
  );
}

// People round a ring, those who most often have the upper hand at the top, so that most arrows point down.
function networkChart(ties, width) {
  const [ROW, RADIUS] = [width < 500 ? 62 : 58, 6];
  const standing = new Map(ties.flatMap((tie) => [[tie.a, 0], [tie.b, 0]]));
  for (const tie of ties.filter(hasUpperHand)) {
    standing.set(tie.a, standing.get(tie.a) + 1).set(tie.b, standing.get(tie.b) - 1);
  }
  const people = [...standing.keys()].sort((a, b) => standing.get(b) - standing.get(a));
  const rows = Math.ceil(people.length / 2);
  const height = Math.max(rows * ROW, 80);
  const room = Math.min(width * 0.29, 190);
  const reach = Math.min(width / 2 - room - 2 * RADIUS, 210);
  const place = (subject) => {
    const at = people.indexOf(subject);
    const y = ((Math.floor(at / 2) + 0.5) / rows) * height;
    const side = at % 2 ? 1 : -1;
    return { side, y, x: width / 2 + side * reach * Math.sqrt(1 - 0.9 * ((2 * y) / height - 1) ** 2) };
  };
  const most = Math.max(...ties.map((tie) => tie.n));
  const arrow = (tie) => {
    const [from, to] = [place(tie.a), place(tie.b)];
    const bend = { x: (from.x + to.x) / 3 + width / 6, y: (from.y + to.y) / 2 };
    const angle = Math.atan2(to.y - bend.y, to.x - bend.x);
    const back = (distance, turn = 0) => [to.x - distance * Math.cos(angle + turn), to.y - distance * Math.sin(angle + turn)].map(Math.round);
    const thickness = 1 + 3.5 * Math.sqrt(tie.n / most);
    const isDirected = hasUpperHand(tie);
    const colour = hasUpperHand(tie) ? "var(--up)" : "var(--faint)";
    const path = `M${Math.round(from.x)},${Math.round(from.y)}Q${Math.round(bend.x)},${Math.round(bend.y)} ${back(isDirected ? 19 : 0)}`;
    return svg("g", { class: "point", click: () => openPanel(pointAtTie(tie)) },
      svg("title", {}, `${labelOf(tie.a)} ${relationOf(tie)} ${labelOf(tie.b)}: ${counted(tie.n, "event")}`),
      svg("path", { d: path, fill: "none", stroke: colour, "stroke-width": thickness, "stroke-opacity": isDirected ? null : 0.5, "stroke-dasharray": tie.n < FEW_FOR_A_PAIR ? "3 4" : null }),
      isDirected && svg("polygon", { points: [back(RADIUS + 2), back(22, 0.28), back(22, -0.28)].join(" "), fill: colour }),
    );
  };
  const node = (subject) => {
    const { x, y, side } = place(subject);
    return svg("g", { class: "point", click: () => openPanel(pointAt(subject)) },
      svg("title", {}, labelOf(subject)),
      svg("circle", { cx: x, cy: y, r: RADIUS, fill: "var(--ink)", stroke: "var(--paper)", "stroke-width": 2 }),
      caption(x + side * 2 * RADIUS, y, shortLabel(subject), width / 2 - Math.abs(x - width / 2) - 2 * RADIUS, { "text-anchor": side < 0 ? "end" : "start" }, 4),
    );
  };
  const ordered = [...ties].sort((a, b) => hasUpperHand(a) - hasUpperHand(b));
  return picture(width, height, "Who has power over whom. The table below has the same pairs.", ordered.map(arrow), people.map(node));
}
