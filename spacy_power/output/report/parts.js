// The data, and the small pieces that tables and the panel are made of. Text reaches the page only as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
data.lines.forEach((line, number) => (line.verbs = data.verbs[number] ?? {}));
const BETWEEN = "power_between_people";

function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}
const span = (className, ...children) => el("span", { className }, ...children);

const whole = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const spoken = (measure) => measure.replaceAll("_", " ");

function signed(x) {
  if (x == null) return "–";
  const digits = Math.abs(x).toFixed(2);
  return digits === "0.00" ? digits : (x < 0 ? "−" : "+") + digits;
}

// A lexicon's own dimensions may run past 1.
const reach = Object.fromEntries(
  data.dimensions.map((name) => [name, Math.ceil(Math.max(1, ...data.lines.map((line) => Math.abs(line[name] ?? 0))))]),
);

function placed(className, dimension, from, to = from) {
  const percent = (x) => Math.min(Math.max(50 + (50 * x) / reach[dimension], 0), 100);
  const node = span(className);
  node.style.left = `${percent(from)}%`;
  if (to !== from) node.style.width = `${percent(to) - percent(from)}%`;
  return node;
}

function chart(line, dimension) {
  const [score, low, high] = [line[dimension], line[`${dimension}_low`], line[`${dimension}_high`]];
  const baseline = data.baselines[dimension];
  const node = span(
    "chart",
    placed("zero", dimension, 0),
    baseline != null && placed("baseline", dimension, baseline),
    low != null && placed("interval", dimension, low, high),
    score != null && placed(low == null ? "dot hollow" : "dot", dimension, score),
  );
  node.title = low == null ? "Too little data for an interval" : `95% interval: ${signed(low)} to ${signed(high)}`;
  return node;
}

function axis(dimension) {
  const end = reach[dimension];
  return span("axis", span("", `−${end} less`), span("", "0"), span("", `more +${end}`));
}
