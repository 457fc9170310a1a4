// A network to explore: search it, zoom, and click a word or an edge for its sentences.

import { columnOf, subjectColumns } from "./cells.js";
import { Details } from "./details.js";
import { box, button, element, FONT, fill, note, penOf, saveCanvas, tool } from "./dom.js";
import { layOut } from "./graph_layout.js";
import { counted, formatNumber } from "./wording.js";

const COLOURS = "#2563c9 #d9622b #1f8a5b #b03fa0 #b8860b #0e8c9e #cf3a56 #6a55d1 #5f8a1e #8a5a3c #47708f #c2568a".split(
  " ",
);
const MOST_NODES = 3000;
const PANS = new Map(
  Object.entries({ ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }),
);

function graphOf(words, links) {
  const [clusters, sizes] = ["cluster", "frequency"].map((name) => columnOf(words, name)?.values);
  const nodes = subjectColumns(words)[0]
    .values.slice(0, MOST_NODES)
    .map((word, row) => {
      const cluster = clusters?.[row] ?? 1;
      return {
        word,
        row,
        cluster,
        colour: COLOURS[(cluster - 1) % COLOURS.length],
        size: Math.sqrt(sizes[row] / sizes[0]),
        edges: [],
      };
    });
  const named = new Map(nodes.map((node) => [node.word, node]));
  const [sources, targets] = subjectColumns(links).map(({ values }) => values);
  const drawn = sources
    .map((source, row) => ({ row, from: named.get(source), to: named.get(targets[row]) }))
    .filter(({ from, to }) => from && to);
  for (const edge of drawn) for (const end of [edge.from, edge.to]) end.edges.push(edge);
  if (nodes.length) layOut(nodes, drawn);
  return { nodes, edges: drawn };
}

const shareOf = ({ length }, { total }, noun) =>
  `${length < total ? `${formatNumber(length)} of ` : ""}${counted(total, noun)}`;

const overlap = (one, other) =>
  Math.abs(one.x - other.x) * 2 < one.width + other.width && Math.abs(one.y - other.y) * 2 < one.height + other.height;

function distanceToLine([x, y], [x1, y1], [x2, y2]) {
  const along = Math.max(
    0,
    Math.min(1, ((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2)),
  );
  return Math.hypot(x - x1 - along * (x2 - x1), y - y1 - along * (y2 - y1));
}

export class Graph {
  labels = [];
  pointers = new Map();

  constructor(section, { address, source }) {
    const [words, links] = section.graph.map((title) => section.tables.find((table) => table.title === title));
    section.drawn ??= graphOf(words, links);
    Object.assign(this, { section, address, words, links, details: new Details(source) }, section.drawn);
    const ariaLabel = "The word network. Arrow keys move it, and + and - zoom. Search for a word to list its links.";
    this.canvas = element("canvas", { role: "img", ariaLabel, tabIndex: 0 });
    this.search = element("input", {
      type: "search",
      placeholder: "Find a word",
      ariaLabel: "Find a word",
      oninput: () => this.find(),
    });
    this.count = element("span", { className: "count", role: "status" });
    const tools = [
      tool("plus", "Zoom in", () => this.zoom(1.5)),
      tool("minus", "Zoom out", () => this.zoom(1 / 1.5)),
      tool("fit", "Show all", () => this.pick(null, true)),
      tool("download", "Save picture", () => saveCanvas(this.canvas, "network")),
    ];
    const toolbar = box("toolbar", box("search", this.search), this.count, box("tools", tools));
    this.node = box(
      "panes",
      box("listing", toolbar, element("figure", { className: "graph" }, this.canvas)),
      this.details.node,
    );
    this.listen();
  }

  open() {
    const among = (all, name) => all.find(({ row }) => String(row) === this.address.get(name));
    this.pick(among(this.nodes, "word") ?? among(this.edges, "edge") ?? null, true);
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  listen() {
    const { canvas, pointers } = this;
    const spot = (event) => [event.offsetX, event.offsetY];
    const spread = () =>
      Math.hypot(...[0, 1].map((axis) => [...pointers.values()].map((one) => one[axis]).reduce((a, b) => a - b)));
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, spot(event));
      this.dragged = 0;
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      const before = pointers.get(event.pointerId);
      if (!before) return canvas.classList.toggle("pointing", Boolean(this.at(spot(event))));
      const [apart, x, y] = [spread(), event.offsetX - before[0], event.offsetY - before[1]];
      pointers.set(event.pointerId, spot(event));
      this.dragged += Math.hypot(x, y);
      if (pointers.size > 1) this.zoom(spread() / apart);
      else this.pan(x, y);
    };
    canvas.onclick = (event) => this.dragged < 5 && this.pick(this.at(spot(event)) ?? null);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400), spot(event));
    };
  }

  press({ key, target }) {
    if (target.matches("input") || (PANS.has(key) && target !== this.canvas)) return false;
    if (PANS.has(key)) this.pan(...PANS.get(key));
    else if (key === "+" || key === "-") this.zoom(key === "+" ? 1.5 : 1 / 1.5);
    else if (key === "/") this.search.focus();
    else return false;
    return true;
  }

  find() {
    const query = this.search.value.trim();
    const rows = this.nodes.map(({ row }) => row);
    const matches = (text) => this.section.search.filter(rows, text, subjectColumns(this.words));
    const [row] = query ? [...matches(query), ...matches(`${query}*`)] : [];
    this.pick(this.nodes[row] ?? null, true);
    if (query && row === undefined) fill(this.count, "No such word in the network");
  }

  /** Select a node, an edge or nothing. */
  pick(chosen, moves = false) {
    const isEdge = Boolean(chosen?.from);
    this.lit = isEdge ? [chosen] : (chosen?.edges ?? []);
    this.near = chosen && new Set([...(isEdge ? [] : [chosen]), ...this.lit.flatMap(({ from, to }) => [from, to])]);
    this.chosen = chosen;
    this.address.set({ word: chosen && !isEdge ? chosen.row : "", edge: isEdge ? chosen.row : "" });
    fill(this.count, shareOf(this.nodes, this.words, "word"), ", ", shareOf(this.edges, this.links, "edge"));
    if (chosen) this.details.show(isEdge ? this.links : this.words, chosen.row, this.onward(chosen, isEdge));
    else fill(this.details.node, this.legend());
    if (moves) this.frame(this.near ? [...this.near] : this.nodes);
    this.draw();
  }

  chip(node, goal) {
    const chip = button(node.word, () => this.pick(goal, true), { className: "chip" });
    chip.style.color = node.colour;
    return chip;
  }

  onward(chosen, isEdge) {
    const ends = () => [chosen.from, chosen.to].map((node) => this.chip(node, node));
    const chips = isEdge
      ? ends()
      : chosen.edges.map((edge) => this.chip(edge.from === chosen ? edge.to : edge.from, edge));
    return element("section", {}, element("h4", {}, isEdge ? "Words" : "Links"), box("chips", chips));
  }

  legend() {
    const clusters = [...Map.groupBy(this.nodes, (node) => node.cluster)].sort(([a], [b]) => a - b).slice(0, 30);
    const entry = ([cluster, nodes]) => [
      element("h4", {}, `Cluster ${cluster}, ${counted(nodes.length, "word")}`),
      box(
        "chips",
        nodes.slice(0, 6).map((node) => this.chip(node, node)),
      ),
    ];
    return [
      element("h3", {}, "Clusters"),
      note("Click a word or an edge for its sentences. Drag to move, and scroll to zoom."),
      clusters.map(entry),
    ];
  }

  frame(nodes) {
    const extent = (axis) => [Math.min, Math.max].map((pick) => pick(...nodes.map((node) => node[axis])));
    const [[left, right], [top, bottom]] = [extent("x"), extent("y")];
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const scale = Math.max(0.02, Math.min(1.5, (width - 90) / (right - left + 1), (height - 50) / (bottom - top + 1)));
    this.view = { scale, x: (left + right) / 2, y: (top + bottom) / 2 };
  }

  pan(x, y) {
    this.view.x -= x / this.view.scale;
    this.view.y -= y / this.view.scale;
    this.draw();
  }

  /** Zoom around a spot of the canvas, or around its middle. */
  zoom(factor, [x, y] = this.middle) {
    const scale = Math.max(0.02, Math.min(6, this.view.scale * factor));
    const kept = 1 - scale / this.view.scale;
    this.view.scale = scale;
    this.pan((x - this.middle[0]) * kept, (y - this.middle[1]) * kept);
  }

  spot = ({ x, y }) => [
    this.middle[0] + (x - this.view.x) * this.view.scale,
    this.middle[1] + (y - this.view.y) * this.view.scale,
  ];

  /** What a click would select: a word before an edge, and an edge of the selected word before any other. */
  at([x, y]) {
    const label = this.labels.find(
      (one) => Math.abs(one.x - x) < one.width / 2 && Math.abs(one.y - y) < one.height / 2,
    );
    const nearest = (all, distance, reach) =>
      all
        .map((one) => [distance(one), one])
        .filter(([far]) => far < reach)
        .sort(([a], [b]) => a - b)[0]?.[1];
    const toNode = (node) => Math.hypot(this.spot(node)[0] - x, this.spot(node)[1] - y);
    const toEdge = ({ from, to }) => distanceToLine([x, y], this.spot(from), this.spot(to));
    return (
      label?.node ??
      nearest(this.lit, toEdge, 5) ??
      nearest(this.nodes, toNode, 6) ??
      (this.chosen ? null : nearest(this.edges, toEdge, 3))
    );
  }

  draw() {
    if (!this.canvas.clientWidth) return;
    this.middle = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    const pen = penOf(this.canvas);
    const isDim = (node) => this.near && !this.near.has(node);
    const stroke = (edges, strokeStyle, globalAlpha, lineWidth) => {
      Object.assign(pen, { strokeStyle, globalAlpha, lineWidth }).beginPath();
      for (const { from, to } of edges) {
        pen.moveTo(...this.spot(from));
        pen.lineTo(...this.spot(to));
      }
      pen.stroke();
    };
    const strength = (this.chosen ? 0.4 : 1) * Math.min(3, Math.max(1, 12 / Math.sqrt(this.edges.length)));
    for (const [colour, edges] of Map.groupBy(this.edges, ({ from, to }) =>
      from.cluster === to.cluster ? from.colour : null,
    )) {
      stroke(edges, colour ?? "#8793a3", strength * (colour ? 0.2 : 0.05), 0.5);
    }
    stroke(this.lit, "#1b2430", 0.55, this.lit.length > 1 ? 1 : 2.5);
    for (const node of this.nodes) {
      Object.assign(pen, { fillStyle: node.colour, globalAlpha: isDim(node) ? 0.15 : 0.55 }).beginPath();
      pen.arc(...this.spot(node), (2.4 + 5 * node.size) * Math.min(1, 0.25 + this.view.scale), 0, 2 * Math.PI);
      pen.fill();
    }
    this.drawLabels(pen, isDim);
  }

  /** Label the commoner words first, and the others where there is room. So zooming in shows more of them. */
  drawLabels(pen, isDim) {
    Object.assign(pen, { textAlign: "center", strokeStyle: "#fff", lineWidth: 3.5, lineJoin: "round" });
    this.labels = [];
    for (const node of new Set([...(this.near ?? []), ...this.nodes])) {
      const [x, y] = this.spot(node);
      if (Math.abs(x - this.middle[0]) > this.middle[0] + 40 || Math.abs(y - this.middle[1]) > this.middle[1] + 10)
        continue;
      const size = Math.round(node === this.chosen ? 19 : 11 + 7 * node.size);
      pen.font = `${node.size > 0.45 || this.near?.has(node) ? 600 : 400} ${size}px ${FONT}`;
      const [width, height] = [pen.measureText(node.word).width + 7, size + 4];
      // The selected word's neighbours step aside rather than go without a label.
      const lines = this.near?.has(node) ? [0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2, 3, -3] : [0];
      const places = lines.map((line) => ({ node, x, y: y + line * height, width, height }));
      const label = places.find((place) => !this.labels.some((other) => overlap(place, other)));
      if (!label) continue;
      this.labels.push(label);
      Object.assign(pen, { fillStyle: node.colour, globalAlpha: isDim(node) ? 0.25 : 1 });
      pen.strokeText(node.word, x, label.y);
      pen.fillText(node.word, x, label.y);
    }
  }
}
