// The reader's place: the section (`at`), the first thing in sight there (`top`), and the first in the panel (`in`).
// These name things and not pixels, so that a link lands on the same spot on any screen.
const keyed = (key, within) => (key ? within.querySelector(`[data-key="${CSS.escape(key)}"]`) : null);
let settling = null;
let settled = [0, 0];
const scrolled = () => [scrollY, panel.scrollTop];

function firstInSight(within, edge) {
  const isInSight = (node) => !node.closest(".top") && node.checkVisibility() && node.getBoundingClientRect().top >= edge;
  return [...within.querySelectorAll("[data-key]")].find(isInSight)?.dataset.key ?? null;
}

// Only what the reader has scrolled is written down. What the page has scrolled for them is in the address already.
function notePlace() {
  clearTimeout(settling);
  const [pageMoved, panelMoved] = scrolled().map((now, at) => now !== settled[at]);
  const changes = {};
  if (pageMoved) {
    const edge = $("nav").offsetHeight;
    const section = [...document.querySelectorAll("section:not([hidden])")].findLast((node) => node.getBoundingClientRect().top <= edge + 80);
    changes.at = scrollY ? (section?.id ?? null) : null;
    changes.top = section && section.getBoundingClientRect().top < -80 ? firstInSight(section, edge) : null;
  }
  if (panelMoved && !panel.hidden) changes.in = panel.scrollTop ? firstInSight(panel, $("#panel .top").offsetHeight) : null;
  settled = scrolled();
  go(changes, { amend: true });
}

function showPlace() {
  const target = keyed(view("top"), $("main")) ?? document.getElementById(view("at"));
  target ? target.scrollIntoView() : scrollTo(0, 0);
  const inPanel = keyed(view("in"), panel);
  panel.scrollTop += inPanel ? inPanel.getBoundingClientRect().top - $("#panel .top").offsetHeight - 8 : -panel.scrollTop;
  settled = scrolled();
}

function goTo(at, changes = {}) {
  go({ ...changes, at, top: null });
  Object.assign($(`#${at} :is(h2, h3)`), { tabIndex: -1 }).focus({ preventScroll: true });
  showPlace();
}

function copyLink(key, changes = {}) {
  const copy = async () => {
    notePlace();
    try {
      await navigator.clipboard.writeText(new URL(`#${changed(changes)}`, location.href).href);
      toast("Link copied. It works for anyone who has this file at the same address.");
    } catch {
      go(changes);
      toast("The browser refused to copy. The link is in its address bar.");
    }
  };
  return button(`link:${key}`, "plain copy", copy, "Copy link");
}

history.scrollRestoration = "manual";
addEventListener("scroll", () => (clearTimeout(settling), (settling = setTimeout(notePlace, 200))), { capture: true });
