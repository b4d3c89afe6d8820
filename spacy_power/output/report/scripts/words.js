// How the page writes numbers, scores and names.
const whole = (n) => (n ?? 0).toLocaleString("en");
const counted = (n, noun, plural = `${noun}s`) => `${whole(n)} ${n === 1 ? noun : plural}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const percent = (x) => (x > 0 && x < 0.005 ? "<1%" : `${Math.round(100 * x)}%`);
const clipped = (text, length) => (text.length > length ? `${[...text].slice(0, length - 1).join("")}…` : text);

function signed(x, decimals = 2) {
  if (x == null) return "–";
  const digits = Math.abs(x).toFixed(decimals);
  return Number(digits) ? (x < 0 ? "−" : "+") + digits : digits;
}

const formatted = (x, measure) => (measure === SHARE && x != null ? percent(x) : signed(x));
const between = (low, high) => (low == null ? "" : `${signed(low)} to ${signed(high)}`);
const intervalOf = (row, measure) => between(row[`${measure}_low`], row[`${measure}_high`]);

// The two kinds of score each have a power and an agency. A lexicon may add dimensions of its own.
const KINDS = [
  ...(hasContext ? [{ title: "In context", dimensions: data.in_context }] : []),
  { title: "Verb labels", dimensions: ["power", "agency"] },
];
const kindOf = (dimension) => KINDS.find((kind) => kind.dimensions.includes(dimension));
const twinOf = (dimension) =>
  kindOf(dimension) && KINDS.find((kind) => kind !== kindOf(dimension))?.dimensions[kindOf(dimension).dimensions.indexOf(dimension)];
const isInContext = (measure) => data.in_context.includes(measure);
const plainName = (measure) => (isInContext(measure) ? measure.split("_")[0] : measure.replaceAll("_", " "));

function fullName(measure) {
  if (measure === SHARE) return "Share of events as the doer";
  if (!kindOf(measure) && measure !== BETWEEN) return capital(plainName(measure));
  return `${capital(plainName(measure))} ${isInContext(measure) ? "in context" : "by verb label"}`;
}

const documentTitle = (doc) => documents.get(doc).title || documents.get(doc).id;

// "we [70]" in the tables is “we” in document 70, which the page calls by its title.
function shortLabel(subject) {
  const name = subject.plain_name ?? subject.name;
  if (subject.narrator && (subject.unnamed || /^(I|we)$/i.test(name))) return `“${name}” (narrator)`;
  return subject.unnamed ? `“${name}” (no name)` : name;
}
const placeOf = (subject) => (subject.doc == null ? "" : `in ${documentTitle(subject.doc)}`);
const labelOf = (subject) => `${shortLabel(subject)} ${placeOf(subject)}`.trim();

// Accents, case and the style of apostrophes make no difference to a search.
const LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", "’": "'", "‘": "'" };
const folded = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[øłđðıßæœþ’‘]/g, (letter) => LETTERS[letter]);
const wordsOf = (query) => folded(query).split(/\s+/).filter(Boolean);

function namesOf(subject) {
  return (subject.searched ??= [subject.name, shortLabel(subject), ...(subject.wordings ?? []).map(([wording]) => wording)].map(folded));
}

// Whom some words find: those with a name that has them all or, if nobody has, whose names have them between them.
function goingBy(words) {
  // The id of a document, which may be a whole address, must not make everyone in it a match.
  const isExact = (subject) => words.join(" ").includes("[") && namesOf(subject)[0].includes(words.join(" "));
  const inOne = (subject) => isExact(subject) || namesOf(subject).slice(1).some((name) => words.every((word) => name.includes(word)));
  const inAll = (subject) => words.every((word) => namesOf(subject).slice(1).some((name) => name.includes(word)));
  return entities.some(inOne) ? inOne : inAll;
}
