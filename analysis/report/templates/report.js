"use strict";
// Users' text enters the page only as text nodes, never as markup.

function element(tag, attributes, ...children) {
  const isDrawing = ["svg", "line", "polyline", "circle", "text", "title"].includes(tag);
  const made = isDrawing ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Saving a table

function csvField(text, isNumeric = false) {
  text = text.trim();
  if (isNumeric && text === "–") return "";
  if (isNumeric && /^-?(\d{1,3}(,\d{3})*|\d*)\.?\d+%?$/.test(text)) return text.replaceAll(",", "");
  // As in tables/, an apostrophe keeps a spreadsheet from running text as a formula.
  if (/^[=+\-@']/.test(text)) text = `'${text}`;
  return `"${text.replaceAll('"', '""')}"`;
}

function tableAsCsv(table, labels) {
  const headers = [...table.tHead.rows].map((row) =>
    [...row.cells].flatMap((cell) => Array(cell.colSpan).fill(cell.textContent)));
  const names = headers[0].map((_, n) => headers.map((row) => row[n]).filter(Boolean).join(": "));
  const hasSections = table.querySelector(".section") !== null;
  const line = (section, fields, data) =>
    [...(hasSections ? [csvField(section)] : []), ...fields, ...(labels ? [csvField(data)] : [])].join(",");
  const lines = [line("Section", names.map((name) => csvField(name)), "Data")];
  for (const body of table.tBodies) {
    const section = body.querySelector(".section")?.textContent ?? "";
    for (const row of body.querySelectorAll("tr:not(.section)")) {
      const fields = [...row.cells].map((cell) => csvField(cell.textContent, !cell.matches(".words")));
      lines.push(line(section, fields, labels));
    }
  }
  // Excel reads UTF-8 only after a byte-order mark.
  return `\ufeff${lines.join("\r\n")}\r\n`;
}

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.save) return;
  const text = tableAsCsv(target.closest(".table").querySelector("table"), target.dataset.labels);
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  element("a", { href, download: `${target.dataset.save}.csv` }).click();
});

// Printing

let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("main details:not([open], .screen-only)")];
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of unfolded) details.open = false;
});
document.getElementById("print").addEventListener("click", () => print());

// One participant. participant_view.py makes the data.

const TOP = 8, LEFT = 42, RIGHT = 10;

function grouped(points, key) {
  const groups = new Map();
  for (const point of points) groups.set(point[key], [...(groups.get(point[key]) ?? []), point]);
  return [...groups.values()];
}

function pointsOf(task, person) {
  const bytes = atob(person.values ?? "");
  return (task.layouts[person.layout] ?? []).map((place, n) => {
    const [chart, xLabel, yLabel, panel, x] = task.places[place];
    const values = task.sources.map((_, s) => bytes.charCodeAt(n * task.sources.length + s) / task.steps);
    return { chart, xLabel, yLabel, panel, x, values };
  });
}

function lineStyle(source) {
  return { stroke: source.colour, "stroke-dasharray": source.dashes, "stroke-width": 1.8, fill: "none" };
}

// The person, who is source 0, has solid dots, and the models have rings.
function dotStyle(source, s) {
  return s ? { fill: "white", stroke: source.colour, "stroke-width": 1.8 } : { fill: source.colour };
}

function panel(points, sources, leastWidth) {
  const { xLabel, yLabel, panel: title } = points[0];
  const isLine = typeof points[0].x === "number" && points.length > 1;
  const isCrowded = !isLine && points.length > 6;
  const width = Math.max(leastWidth, isLine ? 0 : LEFT + RIGHT + 30 * points.length);
  const bottom = Math.min(0.75 * leastWidth, 220), height = bottom + (isCrowded ? 66 : 36);
  const span = width - LEFT - RIGHT, first = points[0].x, last = points.at(-1).x;
  const across = (n) =>
    LEFT + (isLine ? 6 + ((span - 12) * (points[n].x - first)) / (last - first) : (span * (n + 0.5)) / points.length);
  const up = (value) => bottom - value * (bottom - TOP);
  const label = (x, y, text, more = {}) => element("text", { x, y, "text-anchor": "middle", ...more }, String(text));
  const turned = (x, y) => ({ transform: `rotate(-90 ${x} ${y})` });

  const drawing = element("svg", { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": `${yLabel}, ${title}` });
  for (const value of [0, 0.5, 1]) {
    drawing.append(
      element("line", { x1: LEFT, x2: width - RIGHT, y1: up(value), y2: up(value), class: "rule" }),
      label(LEFT - 5, up(value) + 4, value, { "text-anchor": "end" }));
  }
  drawing.append(label(11, up(0.5), yLabel, turned(11, up(0.5))), label(LEFT + span / 2, height - 4, xLabel));
  const every = isLine ? Math.ceil((points.length * 32) / span) : 1;
  points.forEach(({ x }, n) => {
    const style = isCrowded ? { ...turned(across(n), bottom + 11), "text-anchor": "end" } : {};
    if (n % every === 0) drawing.append(label(across(n), bottom + 15, x, style));
  });

  // The person comes first among the sources, and is drawn last, on top.
  for (const [s, source] of [...sources.entries()].reverse()) {
    if (source.isHidden) continue;
    const aside = isLine ? 0 : (s - (sources.length - 1) / 2) * Math.min(11, (0.7 * span) / points.length / sources.length);
    const spots = points.map(({ values }, n) => [across(n) + aside, up(values[s])]);
    if (isLine && s > 0) {
      drawing.append(element("polyline", { points: spots.join(" "), ...lineStyle(source) }));
      continue;
    }
    spots.forEach(([cx, cy], n) => drawing.append(element(
      "circle", { cx, cy, r: s && isCrowded ? 2 : 3.8, ...dotStyle(source, s), class: s ? "model" : "observed" },
      element("title", {}, `${source.title}: ${points[n].values[s].toFixed(2)}`))));
  }
  return element("div", { class: "panel" }, element("div", {}, title), drawing);
}

function key(sources, hasLines, redraw) {
  return element("p", { class: "key" }, ...sources.map((source, s) => {
    const box = element("input", { type: "checkbox" });
    box.checked = !source.isHidden;
    box.addEventListener("change", () => {
      source.isHidden = !box.checked;
      redraw();
    });
    const sample = s && hasLines
      ? element("line", { x1: 0, x2: 26, y1: 5, y2: 5, ...lineStyle(source), "stroke-width": 2.5 })
      : element("circle", { cx: 13, cy: 5, r: 3.8, ...dotStyle(source, s) });
    return element("label", {}, box, element("svg", { width: 26, height: 10 }, sample), source.title);
  }));
}

function tableOf(name, labels, headers, rows, wordColumns, note) {
  const kind = (n) => (n < wordColumns ? { class: "words" } : {});
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell, n) => element(tag, kind(n), String(cell))));
  const table = element("table", {},
    element("thead", {}, row("th", headers)), element("tbody", {}, ...rows.map((cells) => row("td", cells))));
  const save = element("button", { type: "button", "data-save": name, "data-labels": labels }, "Save as CSV");
  return [element("div", { class: "scroll" }, table), element("p", { class: "note" }, note), element("p", { class: "note tools" }, save)];
}

function showPerson(task, person) {
  const points = pointsOf(task, person), charts = element("div", {});
  const draw = () => charts.replaceChildren(...grouped(points, "chart").flatMap((chart) => {
    const panels = grouped(chart, "panel"), width = [460, 400, 280, 215][panels.length - 1] ?? 180;
    return [
      element("h4", {}, chart[0].chart),
      element("div", { class: "panels" }, ...panels.map((each) => panel(each, task.sources, width))),
    ];
  }));
  draw();
  const isExcluded = person.status === "excluded";
  const parts = [
    element("h3", {}, `${task.title}: ${person.id}${task.labels && ` (${task.labels} data)`}`),
    element("p", { class: isExcluded ? "warning" : "lead" }, `${isExcluded ? "Excluded" : "Included"}. ${person.about}`),
    key(task.sources, points.some(({ x }) => typeof x === "number"), draw),
    charts,
  ];
  if (person.aic.length) {
    const note = "Lower is better. One person’s trials often favour the wrong model.";
    parts.push(element("figure", { class: "table", id: "person-fits" },
      element("figcaption", {}, "Their share of each model’s AIC"),
      ...tableOf("participant_fit", task.labels, ["Participant", ...task.ranked], [[person.id, ...person.aic]], 1, note)));
  }
  const headers = ["Participant", "Chart", "Panel", "Point", ...task.sources.map(({ title }) => title)];
  const rows = points.map((point) =>
    [person.id, point.chart, point.panel, point.x, ...point.values.map((value) => value.toFixed(3))]);
  parts.push(element("details", { class: "table screen-only", id: "person-points" },
    element("summary", {}, "The points as a table"),
    ...tableOf("participant_points", task.labels, headers, rows, 4, `Rounded to the nearest ${1 / task.steps}.`)));
  document.getElementById("person").replaceChildren(...parts);
}

function offerPeople(tasks) {
  const choice = document.getElementById("participant");
  const everyone = tasks.flatMap((task) => task.people.map((person) => [task, person]));
  for (const task of tasks) {
    const group = element("optgroup", { label: task.title });
    for (const { id, status } of task.people) group.append(new Option(status === "excluded" ? `${id} (excluded)` : id));
    choice.append(group);
  }
  const show = () => showPerson(...everyone[choice.selectedIndex]);
  choice.addEventListener("change", show);
  for (const [name, step] of [["previous", -1], ["next", 1]]) {
    document.getElementById(name).addEventListener("click", () => {
      choice.selectedIndex = (choice.selectedIndex + step + everyone.length) % everyone.length;
      show();
    });
  }
  show();
}

const participants = document.getElementById("participant-data");
if (participants) offerPeople(JSON.parse(participants.textContent));
