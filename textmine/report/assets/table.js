import { cellContent, cellText, isNumeric, PASSAGE } from "./cells.js";
import { box, button, element, FONT, fill, isPhone } from "./dom.js";
import { counted, spaced } from "./wording.js";

const DRAWN_WHOLE = 300; // a longer table draws only the rows near the screen
const MARGIN_ROWS = 40;
export const PRINTED_ROWS = 10_000;
const DECISION_WIDTH = 84;
const WIDEST = { left: 300, right: 300, document: 130, variants: 150, reason: 130, evidence: 150 }; // pixels

/** The pixels that suit most of a column's first values. They are fixed, so that columns stay still while scrolling. */
function widthOf(column, isName) {
  if (column.kind === "series" || column.name === "relation") return 132;
  const ruler = element("canvas").getContext("2d");
  ruler.font = `600 14px ${FONT}`;
  const measure = (text) => ruler.measureText(isNumeric(column) ? text.replace(/\d/g, "0") : text).width;
  const padding = (row) => (column.kind === "list" ? 8 * (column.values[row]?.length ?? 0) : 0);
  const sizes = column.values.slice(0, 300).map((_, row) => measure(cellText(column, row).slice(0, 60)) + padding(row));
  const usual =
    sizes.sort((a, b) => a - b)[Math.floor((sizes.length - 1) * (isNumeric(column) ? 1 : isName ? 0.97 : 0.8))] ?? 0;
  const heading = Math.max(...column.name.split("_").map(measure)) * 0.86 + 12;
  return (
    22 +
    Math.max(
      heading,
      isName && column.words && column.name !== "match" ? 110 : 0,
      Math.min(usual, WIDEST[column.name] ?? (column.kind === "list" ? 240 : 165)),
    )
  );
}

/** Rows of equal height, of which one is selected. `review` adds a column of decisions. */
export class Table {
  rows = [];
  drawn = new Map();
  selected = null;

  constructor(data, review, { onSelect, onSort }) {
    Object.assign(this, { data, review, onSelect, onSort });
    [this.widths, this.head, this.body] = ["colgroup", "tr", "tbody"].map((tag) => element(tag));
    this.grid = element("table", {}, this.widths, element("thead", {}, this.head), this.body);
    this.grid.style.setProperty("--joint", JSON.stringify(data.joint.trim()));
    this.empty = box("empty");
    this.sheet = box("sheet", this.grid);
    this.node = element(
      "div",
      { className: "rows", tabIndex: 0, role: "region", ariaLabel: "Rows" },
      this.sheet,
      this.empty,
    );
    this.node.onscroll = () => this.draw();
    this.body.onmousedown = (event) => {
      if (!event.target.closest("button")) return;
      event.preventDefault();
      this.node.focus({ preventScroll: true });
    };
    new ResizeObserver(() => this.node.isConnected && this.resize()).observe(this.node);
  }

  /** With `mustFit`, the last columns give way on a narrow screen, but never those that name the row. */
  setColumns(columns, mustFit) {
    Object.assign(this, { wanted: columns, mustFit, width: undefined });
    this.resize();
  }

  isEssential = (column) => [...this.data.subject, ...PASSAGE, "relation"].includes(column.name);

  resize() {
    if (this.width === this.node.clientWidth || this.isWhole) return this.draw();
    this.width = this.node.clientWidth;
    for (const column of this.wanted) column.width ??= widthOf(column, this.data.subject.includes(column.name));
    const fixed = 24 + (this.review ? DECISION_WIDTH : 0);
    const total = (columns) => columns.reduce((sum, column) => sum + column.width, 0);
    const columns = [...this.wanted];
    const isTooWide = () =>
      isPhone()
        ? columns.filter((one) => !this.isEssential(one)).length > 2
        : fixed + 0.96 * total(columns) > this.width;
    while (this.mustFit && isTooWide() && !columns.every(this.isEssential)) {
      columns.splice(
        columns.findLastIndex((column) => !this.isEssential(column)),
        1,
      );
    }
    const stretchy = columns.filter(
      (column) => !isNumeric(column) && !["pos", "relation", "match"].includes(column.name),
    );
    const spare = this.width - fixed - total(columns);
    const gain = (column) =>
      stretchy.includes(column) && (this.mustFit || spare > 0) ? (spare * column.width) / total(stretchy) : 0;
    const widths = [
      ...(this.review ? [DECISION_WIDTH] : []),
      ...columns.map((column) => Math.max(48, column.width + gain(column))),
    ];
    widths[0] += 12;
    widths[widths.length - 1] += 12;
    const sum = widths.reduce((a, b) => a + b);
    fill(
      this.widths,
      widths.map((width) => Object.assign(element("col"), { width: `${(100 * width) / sum}%` })),
    );
    this.grid.style.minWidth = this.mustFit ? "" : `${sum}px`;
    this.grid.className = this.mustFit ? `fitted${this.review ? " reviewed" : ""}` : "";
    this.columns = columns;
    this.rowHeight = Number.parseFloat(getComputedStyle(this.grid).getPropertyValue("--row"));
    this.drawHead();
    this.drawn.clear();
    this.draw(true);
  }

  classOf(column) {
    const role = this.data.subject.includes(column.name) && "subject";
    return [column.kind, role, [...PASSAGE, "score", "relation"].includes(column.name) && column.name]
      .filter(Boolean)
      .join(" ");
  }

  drawHead() {
    const header = (column) => {
      const sort = button(spaced(column.name), () => this.onSort(column), {
        title: column.meaning,
        ariaDescription: column.meaning,
      });
      const ariaSort = column !== this.order?.column ? null : this.order.sign > 0 ? "ascending" : "descending";
      return element("th", { scope: "col", className: this.classOf(column), ariaSort }, sort);
    };
    const focused = [...this.head.children].findIndex((cell) => cell.contains(document.activeElement));
    fill(
      this.head,
      this.review && element("th", { scope: "col", className: "decision" }, "decision"),
      this.columns.map(header),
    );
    this.head.children[focused]?.firstChild.focus();
  }

  /** Show other rows, or the same in another order, without scrolling. */
  show(rows, order = this.order) {
    Object.assign(this, { rows, order });
    this.grid.ariaRowCount = rows.length + 1;
    this.empty.hidden = rows.length > 0;
    this.drawHead();
    this.draw(true);
  }

  /** The places of the first row on the screen, and of the one after the last. */
  get visible() {
    const { scrollTop, clientHeight } = this.node;
    return [
      Math.floor(scrollTop / this.rowHeight),
      Math.ceil((scrollTop + clientHeight - this.head.offsetHeight) / this.rowHeight),
    ];
  }

  draw(anyway = false) {
    if (!this.columns) return;
    const { length } = this.rows;
    const [top, bottom] = this.visible.map((place) => Math.min(place, length));
    if (!anyway && this.range[0] <= top && bottom <= this.range[1]) return;
    const near = [Math.max(0, top - MARGIN_ROWS), Math.min(length, bottom + MARGIN_ROWS)];
    this.range = this.isWhole || length <= DRAWN_WHOLE ? [0, Math.min(length, PRINTED_ROWS)] : near;
    const [first, end] = this.range;
    this.sheet.style.padding = this.isWhole ? "" : `${first * this.rowHeight}px 0 ${(length - end) * this.rowHeight}px`;
    this.drawn = new Map(this.rows.slice(first, end).map((row) => [row, this.drawn.get(row) ?? this.line(row)]));
    const lines = [...this.drawn.values()];
    for (const [place, line] of lines.entries()) line.ariaRowIndex = first + place + 2;
    // Lines that keep their place are left alone: moving one would swallow a click that has begun on it.
    const kept = lines.findIndex((line, place) => line !== this.body.children[place]);
    for (const line of [...this.body.children].slice(kept < 0 ? lines.length : kept)) line.remove();
    this.body.append(...lines.slice(this.body.children.length));
  }

  /** Paper cannot scroll, so every row is drawn for it. */
  print(isPrinting) {
    this.isWhole = isPrinting;
    this.draw(true);
    this.grid.deleteCaption();
    const left = this.rows.length - PRINTED_ROWS;
    if (isPrinting && left > 0)
      fill(this.grid.createCaption(), `The last ${counted(left, "row")} are not printed. Download them instead.`);
    if (!isPrinting) this.reveal();
  }

  line(row) {
    const cells = this.columns.map((column) =>
      element("td", { className: this.classOf(column) }, box("", cellContent(column, row))),
    );
    for (const [place, column] of this.columns.entries())
      if (isNumeric(column)) cells[place].dataset.name = spaced(column.name);
    const line = element("tr", { ariaCurrent: row === this.selected ? "true" : null });
    line.addEventListener("click", () => this.select(row, false), { capture: true });
    fill(line, this.review && element("td", { className: "decision" }), cells);
    this.mark(line, row);
    return line;
  }

  mark(line, row) {
    if (!this.review) return;
    const [decision, relation] = [
      this.review.verdict(row)?.decision ?? (this.review.subject(row) ? "" : "none"),
      this.review.relationOf(row) ?? "",
    ];
    if (line.dataset.decision === decision && line.dataset.as === relation) return;
    Object.assign(line.dataset, { decision, as: relation });
    fill(line.firstChild, this.review.buttons(row));
    for (const cell of line.querySelectorAll("td.relation > div")) fill(cell, this.review.relationButton(row));
  }

  /** Show the decisions as they stand. Rows stay where they are, so that a slip can be put right. */
  refresh() {
    for (const [row, line] of this.drawn) this.mark(line, row);
  }

  select(row, scroll = true) {
    this.drawn.get(this.selected)?.removeAttribute("aria-current");
    this.selected = row;
    this.drawn.get(row)?.setAttribute("aria-current", "true");
    if (scroll) this.reveal();
    this.onSelect(row);
  }

  /** Scroll the selected row into view, with a row or two to spare on either side. */
  reveal() {
    const top = this.rows.indexOf(this.selected) * this.rowHeight;
    const room = this.node.clientHeight - this.head.offsetHeight - this.rowHeight;
    const spare = Math.max(0, Math.min(2 * this.rowHeight, room / 2));
    const nearest = Math.min(top - spare, Math.max(this.node.scrollTop, top - room + spare));
    this.node.scrollTop = Math.abs(nearest - this.node.scrollTop) > room ? top - room / 3 : nearest;
    this.draw();
  }

  isInView(row) {
    const line = this.drawn.get(row)?.getBoundingClientRect();
    if (!line?.height) return false;
    const [frame, middle] = [this.node.getBoundingClientRect(), line.top + line.height / 2];
    return middle > Math.max(0, frame.top + this.head.offsetHeight) && middle < Math.min(innerHeight, frame.bottom);
  }

  move(steps) {
    const place = Math.max(0, Math.min(this.rows.length - 1, this.rows.indexOf(this.selected) + steps));
    this.select(this.rows[place] ?? null);
  }
}
