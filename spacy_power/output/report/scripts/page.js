// Draws the page for the view in the address, and draws a part again when what it depends on changes.
const PRINTED_WIDTH = 680;
const pageWidth = () => (isPrinting ? PRINTED_WIDTH : $("#methods").clientWidth);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (view("theme") ? view("theme") === "dark" : prefersDark.matches);
const breakdown = axisNamed("by");
const hasEvents = data.totals.events > 0;

function drawFrame() {
  const theme = button("theme", null, () => go({ theme: isDark() ? "light" : "dark" }, { amend: true }), isDark() ? "Light" : "Dark");
  document.body.dataset.theme = isDark() ? "dark" : "light";
  document.documentElement.style.colorScheme = isDark() && !isPrinting ? "dark" : "light";
  fill("#actions", copyLink("page"), button("print", null, () => print(), "Print"), theme);
  fill("#switch", hasEvents && scoreSwitch());
}

const PARTS = [
  { keys: ["score", "theme"], draw: drawFrame },
  { id: "findings", keys: ["score", "finding"], draw: drawFindings, applies: hasEvents },
  { id: "groups", keys: ["score"], draw: drawGroups, applies: hasEvents && groups.length > 0 },
  { id: "by", keys: ["score", "of"], draw: drawBreakdown, applies: hasEvents && Boolean(breakdown) && !orderedAxes.includes(breakdown) },
  { id: "change", keys: ["score", "axis", "series", "numbers"], draw: drawChange, applies: hasEvents && orderedAxes.length > 0, fits: true },
  { id: "entities", keys: ["score", "measure", "sort", "reversed", "search", "unnamed"], draw: drawEntities, applies: entities.length > 0 },
  { id: "pairs", keys: ["score", "pair", "unnamed"], draw: drawPairs, applies: ties.size > 0, fits: true },
].filter((part) => part.applies ?? true);
const PANEL = { keys: ["score", "axis", ...PANEL_KEYS, ...Object.keys(UNFOLDED)], draw: drawPanel };

function draw({ again = false } = {}) {
  const focused = document.activeElement;
  const wasInPanel = panel.contains(focused);
  // Opening the panel narrows the page. What the reader chose stays where it was on the screen.
  const anchor = wasInPanel ? keyed(opener, $("#page")) : focused;
  const top = anchor?.getBoundingClientRect().top;
  const before = scrolled();
  let returnTo = null;
  for (const part of [PANEL, ...PARTS]) {
    const needs = JSON.stringify([[...part.keys, ...(part.id ? ["more"] : [])].map((key) => (key === "score" ? dimension() : address.getAll(key))), part.fits && pageWidth(), part === PANEL && innerWidth]);
    if (again || needs !== part.drawn) returnTo = part.draw() ?? returnTo;
    part.drawn = needs;
  }
  for (const [id, key] of Object.entries(SEARCHES)) if ($(id).value !== view(key)) $(id).value = view(key);
  const twin = keyed(anchor?.dataset.key, $("main"));
  if (twin) scrollBy(0, twin.getBoundingClientRect().top - top);
  settled = scrolled().map((now, at) => (before[at] === settled[at] ? now : settled[at]));
  if (returnTo) keyed(returnTo, $("#page"))?.focus({ preventScroll: true });
  else if (!focused.isConnected && document.activeElement === document.body) {
    (keyed(focused.dataset.key, wasInPanel ? panel : $("#page")) ?? (wasInPanel ? panel : null))?.focus({ preventScroll: true });
  }
}

// Back undoes steps, and the choice of a theme is none.
function followAddress() {
  const theme = view("theme");
  address = new URLSearchParams(location.hash.slice(1));
  if (theme && theme !== view("theme")) go({ theme }, { amend: true });
  draw();
  showPlace();
}

function omissions() {
  const { totals } = data;
  const [held, quoted] = [events.doc.length, quoteOf.size];
  return present([
    entities.length < totals.entities && `This page lists the ${whole(entities.length)} entities with the most events, of ${whole(totals.entities)}. entities.csv has them all.`,
    held < totals.events && `This page holds ${whole(held)} of the ${whole(totals.events)} events, and says where it counts from a sample. The scores in its tables count every event.`,
    quoted < held && `This page quotes the sentences of ${counted(quoted, "event")}, most of them for the commonest verbs. events.csv has them all.`,
    data.pairs.n.length < totals.pairs && "This page lists only the pairs with the most events. study.pairs() gives them all.",
  ]);
}

const SEARCHES = { "#search": "search", "#pair-search": "pair" };
for (const [id, key] of Object.entries(SEARCHES)) {
  $(id).addEventListener("input", (event) => go({ [key]: event.target.value || null }, { amend: true }));
}
$("#unnamed").addEventListener("change", (event) => go({ unnamed: event.target.checked ? "yes" : null }));
$("#unnamed").parentNode.hidden = !entities.some((entity) => entity.unnamed);
$("#left-out ul").append(...omissions().map((sentence) => el("li", {}, sentence)));
if (breakdown) $("#by").dataset.title = $("#by h2").textContent = `By ${breakdown.title}`;
for (const { id } of PARTS) if (id) $(`#${id}`).hidden = false;
const sections = [...document.querySelectorAll("section:not([hidden])")];
fill("#contents", sections.map((section) => el("a", { href: `#at=${section.id}` }, clipped(section.dataset.title, 24))));

// A link to a section keeps the rest of the view, and takes the keyboard along.
document.addEventListener("click", (event) => {
  const at = event.target.closest("a[href]")?.getAttribute("href").match(/^#at=([\w-]+)$/)?.[1];
  if (!at) return;
  event.preventDefault();
  goTo(at);
});

function setPrinting(value) {
  if (isPrinting === value) return;
  isPrinting = value;
  draw({ again: true });
}

addEventListener("popstate", followAddress);
addEventListener("resize", () => draw());
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
prefersDark.addEventListener("change", drawFrame);
// The bar wraps on a small screen, and headings must land below it.
const clearBar = () => (document.documentElement.style.scrollPaddingTop = `${$("nav").offsetHeight + 12}px`);
new ResizeObserver(clearBar).observe($("nav"));
draw();
clearBar();
showPlace();
document.body.classList.add("ready");
