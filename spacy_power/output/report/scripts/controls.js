// The small pieces that the page is made of. Text reaches the page only as text nodes.
const $ = (selector) => document.querySelector(selector);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value != null) node.setAttribute(name, value);
  }
  for (const child of present(children)) node.append(child);
  return node;
}

const span = (className, ...children) => el("span", { class: className }, children);
const aside = (...children) => el("p", { class: "quiet small" }, children);
const fill = (selector, ...children) => $(selector).replaceChildren(...present(children));
// A name may run from right to left, and must not carry its neighbours along.
const isolated = (text) => el("bdi", {}, text);
const joined = (parts, separator) => present(parts).flatMap((part, at) => (at ? [separator, part] : [part]));

// The key lets a button have the focus back after it is drawn again.
const button = (key, className, click, ...children) =>
  el("button", { type: "button", class: className, "data-key": key, click }, children);

const doubtMark = (subject) => subject.doubts && el("span", { class: "doubt", role: "img", "aria-label": "in doubt", title: subject.doubts.join(" ") });
const nameOf = (subject) => [isolated(shortLabel(subject)), doubtMark(subject), placeOf(subject) && [" ", span("place", isolated(clipped(placeOf(subject), 90)))]];

function link(key, changes, ...children) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    notePlace();
    openPanel(changes);
  };
  return el("a", { class: "name", href: `#${changed({ score: view("score") || null, ...changes }, "")}`, "data-key": key, click }, children);
}

function choice(name, options) {
  const item = ([title, isOn, choose]) => {
    const node = button(`${name}:${title}`, null, choose, title);
    node.setAttribute("aria-pressed", isOn);
    return node;
  };
  return el("div", { class: "choice", role: "group", "aria-label": name }, options.map(item));
}

function menu(name, prompt, options, choose, chosen) {
  const option = ([value, title]) => el("option", { value, selected: value === chosen ? "" : null }, clipped(title, 160));
  // In a closed menu each arrow or letter is a change, so the keyboard chooses with Enter or by moving on.
  let isBrowsing = false;
  let isPending = false;
  const commit = ({ target }) => {
    isPending = false;
    if (target.value) choose(target.value);
  };
  const listeners = {
    keydown: (event) => (event.key === "Enter" && isPending ? (event.preventDefault(), commit(event)) : (isBrowsing = !event.altKey && ![" ", "Enter", "F4"].includes(event.key))),
    keyup: () => (isBrowsing = false),
    pointerdown: () => (isBrowsing = false),
    change: (event) => (isBrowsing ? (isPending = true) : commit(event)),
    blur: (event) => isPending && commit(event),
  };
  return el("select", { "aria-label": name, "data-key": name, ...listeners }, prompt && option(["", prompt]), options.map(option));
}

function scoreSwitch() {
  const now = dimension();
  const show = (score) => () => go({ score, measure: null, only: null, ...UNFOLDED, in: null });
  const kind = kindOf(now) ?? KINDS[0];
  const place = Math.max(kind.dimensions.indexOf(now), 0);
  const others = data.dimensions.filter((name) => !kindOf(name)).map((name) => [name, fullName(name)]);
  return [
    choice("Score", kind.dimensions.map((name) => [capital(plainName(name)), name === now, show(name)])),
    hasContext && choice("Kind of score", KINDS.map((each) => [each.title, each === kindOf(now), show(each.dimensions[place])])),
    others.length > 0 && menu("Other scores", "Other scores", others, (name) => show(name)(), now),
  ];
}

let isPrinting = false;

// The first items of a long list, and a button for more. The list's element must have `data-list` set to the key.
function limited(key, items, first, step = 4 * first) {
  const held = key.startsWith("panel:") ? "rows" : "more";
  const count = Math.max(numberFor(held, key), first);
  // A button for a single item would take the room that the item needs.
  if (items.length <= count + 1) return { shown: items, more: null };
  if (isPrinting) return { shown: items.slice(0, count), more: aside(`Not printed: ${whole(items.length - count)} more.`) };
  const click = () => {
    go(withNumber(held, key, count + step), { amend: true });
    const added = $(`[data-list="${CSS.escape(key)}"]`).children[count];
    (added.querySelector("a, button, summary") ?? Object.assign(added, { tabIndex: -1 })).focus();
  };
  const left = items.length - count;
  const text = left <= step + 1 ? `Show the other ${whole(left)}` : `Show ${whole(step)} more of ${whole(left)}`;
  return { shown: items.slice(0, count), more: button(`more:${key}`, "plain more", click, text) };
}

function list(key, className, items, first, render) {
  const { shown, more } = limited(key, items, first);
  return [el("ul", { class: className, "data-list": key }, shown.map((item, at) => el("li", {}, render(item, at)))), more];
}

function toast(message) {
  fill("#toast", span("", message));
}
