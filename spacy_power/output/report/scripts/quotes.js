// An event's sentence, which opens into its passage.
const NEAR = 130; // The characters that a closed quotation shows on each side of its marked words.
const CONTEXT = 500;
const quoteOf = new Map(runningSum(texts.quotes.event).map((event, at) => [event, at]));
const pronounsByPassage = grouped(texts.pronouns.passage.keys(), (at) => texts.pronouns.passage[at]);
const passages = new Map();

function passageOf(number) {
  if (!passages.has(number)) {
    const words = texts.passages.text[number];
    const rows = pronounsByPassage.get(number) ?? [];
    const starts = runningSum(rows.map((at) => texts.pronouns.step[at]));
    passages.set(number, {
      // Offsets count whole characters, and JavaScript's strings count an emoji as two.
      characters: /[\ud800-\udfff]/.test(words) ? [...words] : words,
      pronouns: rows.map((row, at) => ({ start: starts[at], end: starts[at] + texts.pronouns.length[row], name: texts.names[texts.pronouns.name[row]] })),
    });
  }
  return passages.get(number);
}

// The text from `from` to `to`, cut wherever a span starts or ends. A pronoun says who it is when that changes.
function marked({ characters, pronouns }, from, to, spans) {
  const named = pronouns.filter((pronoun) => pronoun.start >= from && pronoun.end <= to);
  const edges = [...Object.values(spans).flat(), ...named.flatMap((pronoun) => [pronoun.start, pronoun.end])];
  const cuts = [...new Set([from, to, ...edges.filter((at) => at > from && at < to)])].sort((a, b) => a - b);
  const meant = new Map();
  const piece = (start, end) => {
    const words = [characters.slice(start, end)].flat().join("");
    const isIn = (name) => spans[name][0] <= start && start < spans[name][1];
    const tag = isIn("verb") ? "strong" : isIn("mention") ? "mark" : "span";
    const lines = words.split(/[^\S\n]*\n\s*\n\s*/).map((line, at) => [at > 0 && span("break"), line]);
    const pronoun = named.find((each) => each.end === end);
    const person = PERSONS[words.toLowerCase()] ?? words;
    const isNews = pronoun && (tag === "mark" || meant.get(person) !== pronoun.name);
    if (pronoun) meant.set(person, pronoun.name);
    return [
      el(tag, { class: isIn("sentence") ? null : "around", title: pronoun?.name }, lines),
      isNews && el("span", { class: "who" }, isolated(clipped(pronoun.name, 60))),
    ];
  };
  return cuts.slice(1).map((end, at) => piece(cuts[at], end));
}

const PERSONS = Object.fromEntries(
  ["i me my mine myself", "we us our ours ourselves", "you your yours yourself", "she her hers herself", "he him his himself", "they them their theirs themselves"]
    .flatMap((forms) => forms.split(" ").map((form) => [form, forms])),
);

function documentLink(doc) {
  const { url } = documents.get(doc);
  const title = isolated(clipped(documentTitle(doc), 140));
  return /^https?:\/\/\S+[^…]$/.test(url ?? "") ? el("a", { href: url, target: "_blank", rel: "noreferrer" }, title) : title;
}

function source(event, at) {
  const [doc, chapters, speaker] = [events.doc[event], axisNamed("chapter"), texts.quotes.speaker[at]];
  const modality = texts.quotes.modality[at];
  const chapter = chapters?.x[chapters.cells[event]] > 0 && chapters.labels[chapters.cells[event]];
  return joined([
    speaker ? span("", "said by ", isolated(speaker)) : texts.quotes.in_quote[at] && "quoted speech",
    texts.quotes.negated[at] && "negated",
    modality !== "actual" && modality,
    (!isOneDocument || !chapter) && documentLink(doc),
    chapter && isolated(chapter),
    documents.get(doc).date,
  ], " · ");
}

function quotation(event, measure, subject) {
  const at = quoteOf.get(event);
  const row = Object.fromEntries(Object.entries(texts.quotes).map(([name, column]) => [name, column[at]]));
  const passage = passageOf(row.passage);
  const { length } = passage.characters;
  const range = (offset, size) => [row.start + offset, row.start + offset + size];
  const spans = { sentence: range(0, row.length), mention: range(row.mention, row.mention_length), verb: range(row.verb, row.verb_length) };
  const [start, end] = spans.sentence;
  const toWord = (place, step, limit) => {
    while (place !== limit && /\S/.test(passage.characters[place] ?? "")) place += step;
    return place;
  };
  const focus = [...spans.verb, ...spans.mention.filter((place) => place >= start && place <= end && Math.abs(place - spans.verb[0]) < 3 * NEAR)];
  const [first, last] = [Math.min(...focus), Math.max(...focus)];
  const near = [first - NEAR > start ? toWord(first - NEAR, 1, first) : start, last + NEAR < end ? toWord(last + NEAR, -1, last) : end];
  const isCut = near[0] > start || near[1] < end;
  const entity = subjects.get(events.entity[event]);
  const reach = numberFor("read", event);
  const [isFirst, isLast] = [start - reach <= 0 && !texts.passages.cut_before[row.passage], end + reach >= length && !texts.passages.cut_after[row.passage]];
  const wide = [isFirst ? 0 : toWord(Math.max(start - reach, 0), 1, start), isLast ? length : toWord(Math.min(end + reach, length - 1), -1, end)];
  const [from, to] = reach ? wide : near;
  // Text comes and goes above the sentence, which must stay where the reader's eye is.
  const resize = (title, next) => {
    const current = () => keyed(`quote:${event}`, panel);
    const height = () => current().querySelector("strong")?.getBoundingClientRect().top ?? 0;
    const click = () => {
      const before = height();
      go(withNumber("read", event, next), { amend: true });
      panel.scrollTop += height() - before;
      current().querySelector("button").focus({ preventScroll: true });
      go({ in: `quote:${event}` }, { amend: true });
      settled = scrolled();
    };
    return button(`read:${event}:${title}`, "plain", click, title);
  };
  const hasMore = reach > 0 && (start - reach > 0 || end + reach < length);
  return el("blockquote", { class: reach ? "open" : null, "data-key": `quote:${event}` },
    el("p", {}, (reach ? !isFirst : from > start) && "… ", marked(passage, from, to, spans), (reach ? !isLast : to < end) && " …"),
    el("div", { class: "source" },
      span("score", signed(scoreOf(event, measure))),
      subject.isGroup && entity && ["for ", link(`who:${event}`, pointAt(entity), isolated(shortLabel(entity))), " · "],
      source(event, at), " ",
      span("resize", hasMore && resize("Read on", 4 * reach), resize(reach ? "Close the passage" : isCut ? "Whole sentence and passage" : "Passage", reach ? 0 : CONTEXT)),
    ),
  );
}
