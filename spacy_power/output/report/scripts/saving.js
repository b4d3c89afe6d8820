// Taking tables and charts away: the clipboard, CSV, SVG and PNG.
const SAVED_WIDTH = 760;
const PNG_SCALE = 3;
const LONGEST_PNG = 16000; // Browsers refuse a larger canvas.

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A spreadsheet would run text that starts like a formula, so that gets an apostrophe, as in the study's CSV files.
function delimited(rows, separator) {
  const cell = (value) => {
    if (typeof value !== "string") return value == null ? "" : String(+value.toFixed(6));
    const safe = /^(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value;
    return /["\r\n]/.test(safe) || safe.includes(separator) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  return rows.map((row) => `${row.map(cell).join(separator)}\r\n`).join("");
}

// A chart that can stand alone: with its title, its key and any filter, in the light colours.
function standalone({ title, chart, series = [], notes }) {
  const MARGIN = 20;
  const width = SAVED_WIDTH - 2 * MARGIN;
  const filters = [...document.querySelectorAll(".filter")].map((node) => `${node.textContent}.`);
  let y = 0;
  const paragraph = (words, size, paint) =>
    wrapped(words, width, size + 1).map((line) => text(0, (y += 1.45 * size) - size, line, { "font-size": size, ...paint }));
  const parts = [paragraph(title, 16, { "font-weight": 600 })];
  let x = 0;
  for (const [number, subject] of series.entries()) {
    const name = clipped(labelOf(subject), 80);
    if (!x || x + widthOf(name) + 16 > width) [x, y] = [0, y + 20];
    parts.push(marker(number, x + 5, y - 8, 4, true), text(x + 16, y - 8, name));
    x += widthOf(name) + 36;
  }
  const drawn = chart(width);
  parts.push(svg("g", { transform: `translate(0 ${y + 8})` }, [...drawn.children].slice(1)));
  y += Number(drawn.getAttribute("height")) + 20;
  parts.push(paragraph([notes, ...filters, `${document.title}, by spacy_power.`].join(" "), 11, QUIET));
  const height = Math.ceil(y + 2 * MARGIN);
  const paper = svg("rect", { width: SAVED_WIDTH, height, fill: "var(--paper)" });
  const whole = picture(SAVED_WIDTH, height, title, paper, svg("g", { transform: `translate(${MARGIN} ${MARGIN})` }, parts));
  const light = getComputedStyle($("#toast"));
  for (const node of whole.querySelectorAll("*")) {
    for (const paint of ["fill", "stroke"]) {
      const variable = node.getAttribute(paint)?.match(/^var\((.*)\)$/);
      if (variable) node.setAttribute(paint, light.getPropertyValue(variable[1]).trim());
    }
  }
  return new XMLSerializer().serializeToString(whole);
}

async function asPng(source) {
  const image = el("img", { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_PNG / image.naturalHeight);
  const canvas = el("canvas", { width: Math.round(image.naturalWidth * scale), height: Math.round(image.naturalHeight * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// A table that leaves the page says what it was narrowed to, in a last column.
function withScope([headings, ...rows], node) {
  const searched = { entities: view("search"), pairs: view("pair") }[node.closest("section")?.id]?.trim();
  const inPanel = panel.contains(node) && [$("#panel-title"), $("#panel .part > span")];
  const scope = present([present([inPanel, ...document.querySelectorAll(".filter")]).map((each) => each.textContent), searched && `Names that match “${searched}”`]).join("; ");
  return scope ? [[...headings, "narrowed_to"], ...rows.map((row) => [...row, scope])] : [headings, ...rows];
}

// `table` gives all the rows of a table, the headings first, and `figure` the arguments of `standalone`.
function savers(name, { table, figure }) {
  const file = name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80);
  const tool = (title, purpose, act) => {
    const node = button(`${title}:${name}`, null, act, title);
    node.title = node.ariaLabel = `${purpose}: ${name}`;
    return node;
  };
  const copy = ({ target }) =>
    navigator.clipboard.writeText(delimited(withScope(table(), target), "\t")).then(
      () => toast("Copied. Paste it into a spreadsheet."),
      () => toast("The browser refused to copy. Save the table as CSV instead."),
    );
  // The byte-order mark tells Excel that this is UTF-8.
  const saveCsv = ({ target }) => download(new Blob(["\ufeff", delimited(withScope(table(), target), ",")], { type: "text/csv" }), `${file}.csv`);
  const saveSvg = () => download(new Blob([standalone(figure())], { type: "image/svg+xml" }), `${file}.svg`);
  const savePng = async () => download(await asPng(standalone(figure())), `${file}.png`);
  return el("div", { class: "tools" },
    table && [tool("Copy", "Copy the table", copy), tool("CSV", "Save the table as CSV", saveCsv)],
    figure && [tool("SVG", "Save the chart as SVG", saveSvg), tool("PNG", "Save the chart as PNG", savePng)],
  );
}
