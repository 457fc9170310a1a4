import { cellText, rowName } from "./cells.js";
import { box, element, FONT, fill, penOf, saveCanvas, tool } from "./dom.js";
import { counted } from "./wording.js";

const MARGIN = { left: 56, right: 84, top: 16, bottom: 44 };
const RAMP = [
  [250, 204, 92],
  [236, 122, 66],
  [178, 46, 104],
  [62, 22, 116],
]; // from low lift to high
const MOST_POINTS = 20_000; // the first rows; more would only hide each other
const REACH = 9; // pixels within which the pointer picks a rule

function rampColour(share) {
  const place = Math.max(0, Math.min(share || 0, 0.9999)) * (RAMP.length - 1);
  const [low, high] = [RAMP[Math.floor(place)], RAMP[Math.floor(place) + 1]];
  return `rgb(${low.map((value, channel) => Math.round(value + (high[channel] - value) * (place % 1)))})`;
}

/** Maps a range of values to 0..1, and has round ticks inside the range. */
function scaleOf(all, isLog) {
  const values = all.filter((value) => Number.isFinite(value) && (value > 0 || !isLog));
  const warp = isLog ? Math.log10 : (value) => value;
  const [least, most] = [Math.min, Math.max].map((pick) => warp(values.reduce((a, b) => pick(a, b), values[0] ?? 1)));
  const pad = (most - least) * 0.03 || 0.1;
  const share = (value) => (warp(value) - least + pad) / (most - least + 2 * pad);
  const decades = Array.from({ length: 25 }, (_, power) => 10 ** (power - 12));
  const choices = isLog
    ? [[1], [1, 2, 5], [1, 1.5, 2, 3, 5, 7]].map((steps) => decades.flatMap((ten) => steps.map((step) => step * ten)))
    : [5, 10, 20, 100].map((parts) => Array.from({ length: parts + 1 }, (_, part) => part / parts));
  const inside = choices.map((ticks) => ticks.filter((tick) => share(tick) >= 0 && share(tick) <= 1));
  const ticks = inside.find((some) => some.length >= 4) ?? inside.at(-1);
  return { share, ticks: ticks.length ? ticks : values.slice(0, 1) };
}

const tickText = (value) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 12 });

/** Rows by a measure on a log scale and a share, coloured by a third. It follows the search, and a click selects a row. */
export class ScatterPlot {
  constructor(table, measures, onPick) {
    Object.assign(this, { table, measures, rows: [] });
    [this.x, this.y, this.colour] = measures.map((one, place) => scaleOf(one.values, place !== 1));
    this.canvas = element("canvas", {
      role: "img",
      ariaLabel: `Rows by ${measures.map(({ name }) => name).join(", ")}`,
    });
    this.ring = element("div", { className: "ring", hidden: true });
    this.tip = element("div", { className: "tip", role: "tooltip", hidden: true });
    const save = tool("download", "Save plot", () => saveCanvas(this.canvas, "plot"));
    this.node = element("figure", { className: "plot" }, this.canvas, this.ring, this.tip, box("corner", save));
    this.canvas.onmousemove = (event) => this.hover(this.near(event));
    this.canvas.onmouseleave = () => this.hover([]);
    // Rules often share a spot. Each further click moves on to the next of them.
    this.canvas.onclick = (event) => {
      const rows = this.near(event);
      if (rows.length) onPick(rows[(rows.indexOf(this.selected) + 1) % rows.length]);
    };
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  show(rows) {
    const lift = this.measures[2].values;
    this.rows = rows.slice(0, MOST_POINTS).sort((a, b) => lift[a] - lift[b] || b - a); // the strongest are drawn last, on top
    this.draw();
  }

  select(row) {
    this.selected = row;
    this.ring.hidden = row === null || !this.box;
    if (this.ring.hidden) return;
    const [x, y] = this.place(row);
    Object.assign(this.ring.style, { left: `${x}px`, top: `${y}px` });
  }

  left = (support) => this.box.left + this.x.share(support) * this.box.width;
  top = (confidence) => this.box.top + (1 - this.y.share(confidence)) * this.box.height;
  place = (row) => [this.left(this.measures[0].values[row]), this.top(this.measures[1].values[row])];

  /** The rules at the spot nearest to the pointer, the topmost first. */
  near({ offsetX, offsetY }) {
    const distances = this.rows.map((row) => this.place(row)).map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
    const least = Math.min(REACH, ...distances);
    return this.rows.filter((_, place) => distances[place] === least).reverse();
  }

  hover([row, ...others]) {
    this.tip.hidden = row === undefined;
    this.canvas.classList.toggle("pointing", !this.tip.hidden);
    if (this.tip.hidden) return;
    const values = this.measures.map((column) => `${column.name} ${cellText(column, row)}`).join(", ");
    const more = others.length ? `${counted(others.length, "more rule")} here: click to step through them` : "";
    fill(this.tip, element("b", {}, rowName(this.table, row)), element("span", {}, values), more);
    const [x, y] = this.place(row);
    const left = x + 14 + this.tip.offsetWidth < this.canvas.clientWidth ? x + 14 : x - 14 - this.tip.offsetWidth;
    const top = Math.min(y + 10, this.canvas.clientHeight - this.tip.offsetHeight - 4);
    Object.assign(this.tip.style, { left: `${Math.max(0, left)}px`, top: `${top}px` });
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width) return;
    this.box = { ...MARGIN, width: width - MARGIN.left - MARGIN.right, height: height - MARGIN.top - MARGIN.bottom };
    const pen = Object.assign(penOf(this.canvas), {
      font: `12px ${FONT}`,
      fillStyle: "#5b6675",
      strokeStyle: "#e6e9ee",
    });
    this.drawAxes(pen);
    this.drawLegend(pen);
    pen.globalAlpha = 0.8;
    for (const row of this.rows) {
      pen.fillStyle = rampColour(this.colour.share(this.measures[2].values[row]));
      pen.beginPath();
      pen.arc(...this.place(row), this.rows.length > 1000 ? 3 : 4.5, 0, 2 * Math.PI);
      pen.fill();
    }
    this.select(this.selected ?? null);
  }

  drawAxes(pen) {
    const { left, top, width, height } = this.box;
    pen.textAlign = "right";
    const apart = Math.ceil((14 * this.y.ticks.length) / height);
    for (const tick of this.y.ticks.filter((_, place) => place % apart === 0)) {
      pen.strokeRect(left, Math.round(this.top(tick)) + 0.5, width, 0);
      pen.fillText(tickText(tick), left - 8, this.top(tick));
    }
    pen.textAlign = "center";
    for (const tick of this.x.ticks) {
      pen.strokeRect(Math.round(this.left(tick)) + 0.5, top, 0, height);
      pen.fillText(tickText(tick), this.left(tick), top + height + 13);
    }
    pen.fillText(`${this.measures[0].name} (log scale)`, left + width / 2, top + height + 31);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(this.measures[1].name, -top - height / 2, 15);
    pen.restore();
  }

  drawLegend(pen) {
    const [left, top, height] = [this.box.left + this.box.width + 24, this.box.top + 20, this.box.height - 20];
    pen.textAlign = "left";
    pen.fillText(this.measures[2].name, left, top - 14);
    const every = Math.ceil((18 * this.colour.ticks.length) / height);
    for (const tick of this.colour.ticks.filter((_, place) => place % every === 0)) {
      pen.fillText(tickText(tick), left + 17, top + (1 - this.colour.share(tick)) * height);
    }
    pen.fillStyle = pen.createLinearGradient(0, top + height, 0, top);
    for (const [step, colour] of RAMP.entries()) pen.fillStyle.addColorStop(step / (RAMP.length - 1), `rgb(${colour})`);
    pen.fillRect(left, top, 11, height);
  }
}
