import { links } from "./address.js";
import { cellValue, columnOf, isExample, isNumeric, rowName, sortedRows } from "./cells.js";
import { delimited, saveCsv } from "./csv.js";
import { Details } from "./details.js";
import {
  announce,
  box,
  button,
  copyText,
  definitions,
  element,
  fill,
  menu,
  searchBox,
  segmented,
  showDialog,
  tool,
} from "./dom.js";
import { ScatterPlot } from "./plot.js";
import { Review } from "./review.js";
import { Table } from "./table.js";
import { capitalized, counted, formatNumber, spaced } from "./wording.js";

const STATES = Object.entries({ "": "All", undecided: "Undecided", accept: "Accepted", reject: "Rejected" });
const MOVES = new Map(
  Object.entries({ arrowdown: 1, j: 1, arrowup: -1, k: -1, pagedown: 15, pageup: -15, home: -Infinity, end: Infinity }),
);
const MENUS = new Map(Object.entries({ relation: "Any relation", pos: "Any word class", group: "Any group" }));

/** A series has a column for each of its periods in a spreadsheet. */
function spreadOut(column) {
  const period = (name, place) => ({ name, kind: "number", values: column.values.map((series) => series[place]) });
  return column.periods?.map(period) ?? column;
}

/** One table of a section, with its search, its details and its plot. Its state lives in the address. */
export class Listing {
  constructor(section, data, { address, source, decisions }) {
    Object.assign(this, { section, data, address, source });
    data.order ??= [...Array(data.shown).keys()];
    this.columns = data.columns.filter((column) => !isExample(column));
    const isSearched = ({ name, kind }) => data.main.includes(name) && ["text", "list"].includes(kind);
    this.searched = this.columns.filter(isSearched);
    this.review = data.keys && new Review(data, decisions);
    this.details = new Details(source);
    this.table = new Table(data, this.review, {
      onSelect: (row) => this.selected(row),
      onSort: (column) => this.sortBy(column),
    });
    const measures = data.plot.map((name) => columnOf(data, name));
    const isPlotted = data.shown > 0 && measures.length > 0 && measures.every(Boolean);
    this.plot = isPlotted ? new ScatterPlot(data, measures, (row) => this.table.select(row)) : null;
    const list = box("listing", this.toolbar(), this.plot?.node, this.table.node, this.footer());
    this.node = box("panes", list, data.shown > 0 && this.details.node);
  }

  /** Once on the screen: go to the row in the address, or else carry the review on where it was left. */
  open() {
    const asked = this.address.get("row");
    this.place = asked ? Number(asked) : undefined;
    this.showColumns();
    this.filter();
    if (!asked && this.review) this.seekUndecided(0);
    this.table.node.focus({ preventScroll: true });
  }

  showColumns() {
    const showsAll = Boolean(this.address.get("all"));
    const main = this.data.main.map((name) => columnOf(this.data, name));
    this.table.setColumns(showsAll ? this.columns : main.filter((column) => !isExample(column)), !showsAll);
  }

  change(values) {
    this.address.set(values);
    this.filter();
  }

  toolbar() {
    const { address } = this;
    this.search = searchBox(address.get("q"), (q) => this.change({ q }));
    this.count = element("span", { className: "count", role: "status" });
    const places = [["", "in any column"], ...this.searched.map(({ name }) => [name, `in ${spaced(name)}`])];
    const within =
      this.searched.length > 1 && menu("Which column", places, address.get("in"), (name) => this.change({ in: name }));
    const states = this.review && segmented("Show", STATES, address.get("show"), (show) => this.change({ show }));
    this.kinds = this.columns.filter((column) => MENUS.has(column.name) && column.kind === "text");
    return box(
      "toolbar",
      box("search", this.search, within),
      box(
        "filters",
        states,
        this.kinds.map((column) => this.menu(column)),
      ),
    );
  }

  /** A choice among the values of a column, if it has several. */
  menu({ name, values }) {
    const groups = Map.groupBy(values.filter(Boolean), (value) => value);
    const choices = [
      ["", MENUS.get(name)],
      ...[...groups].map(([value, all]) => [value, `${value} (${formatNumber(all.length)})`]),
    ];
    return groups.size > 1 && menu(name, choices, this.address.get(name), (value) => this.change({ [name]: value }));
  }

  footer() {
    const hint = (key, action) => element("span", {}, element("kbd", {}, key), ` ${action}`);
    const verdicts = this.review && [
      hint("A", "accept"),
      hint("R", "reject"),
      hint("U", "undo"),
      this.review.relation && hint("C", "relation"),
    ];
    const tools = [
      this.allColumns(),
      tool("info", "Explain", () => this.explainColumns()),
      tool("copy", "Copy", () => copyText(delimited(this.sheet(), "\t"), counted(this.table.rows.length, "row"))),
      tool("download", "CSV", () =>
        saveCsv(`${this.data.title === "table" ? this.section.command : this.data.title}.csv`, this.sheet()),
      ),
    ];
    const cut = this.data.cut && element("p", { className: "cut" }, this.data.cut);
    return element(
      "footer",
      {},
      this.count,
      box("keys", verdicts || [hint("↑↓", "move"), hint("/", "search")]),
      box("tools", tools),
      cut,
    );
  }

  explainColumns() {
    const meanings = this.data.columns.map(({ name, meaning }) => [spaced(name), meaning]);
    showDialog("What the columns mean", definitions(meanings, "meanings"));
  }

  allColumns() {
    const onchange = ({ target }) => {
      this.address.set({ all: target.checked ? 1 : "" });
      this.showColumns();
      this.table.node.focus();
    };
    const input = element("input", { type: "checkbox", checked: Boolean(this.address.get("all")), onchange });
    return element("label", { className: "check" }, input, "All columns");
  }

  /** Every row that passes the filters, with all its columns, under a header. */
  sheet() {
    const columns = this.data.columns.flatMap(spreadOut);
    const { review } = this;
    const cell = (column, row) =>
      review && column === review.relation ? review.relationOf(row) : cellValue(column, row);
    const line = (row) => [
      ...columns.map((column) => cell(column, row)),
      ...(review ? [review.verdict(row)?.decision] : []),
    ];
    return [[...columns.map(({ name }) => name), ...(review ? ["decision"] : [])], ...this.table.rows.map(line)];
  }

  /** The first click puts the largest numbers or the first letters on top, the second reverses, the third undoes. */
  sortBy(column) {
    const [first, second] = isNumeric(column) ? [`-${column.name}`, column.name] : [column.name, `-${column.name}`];
    const present = this.address.get("sort");
    this.place = undefined;
    this.change({ sort: present === first ? second : present === second ? "" : first });
    this.table.node.scrollTop = 0;
  }

  matching(query = this.search.value) {
    const { address } = this;
    const within = this.searched.filter(({ name }) => name === address.get("in"));
    let rows = this.section.search.filter(this.data.order, query, within.length ? within : this.searched);
    for (const column of this.kinds) {
      const [wanted, isReviewed] = [address.get(column.name), column === this.review?.relation];
      if (wanted)
        rows = rows.filter((row) => (isReviewed ? this.review.relationOf(row) : column.values[row]) === wanted);
    }
    const state = this.review && address.get("show");
    return state ? rows.filter((row) => this.review.state(row) === state) : rows;
  }

  filter() {
    const sort = this.address.get("sort");
    const column = columnOf(this.data, sort.replace(/^-/, ""));
    const order = column ? { column, sign: sort.startsWith("-") ? -1 : 1 } : null;
    const matching = this.matching();
    const rows = order ? sortedRows(matching, column, order.sign) : matching;
    const all = counted(this.data.shown, "row");
    fill(this.count, rows.length < this.data.shown ? `${formatNumber(rows.length)} of ${all}` : capitalized(all));
    if (!rows.length) fill(this.table.empty, this.whyEmpty());
    this.plot?.show(rows);
    this.table.show(rows, order);
    const { place } = this;
    this.table.select(rows.includes(place) ? place : (rows[0] ?? null));
    this.place = place ?? this.place;
  }

  whyEmpty() {
    if (!this.data.total) return "Nothing was found with these settings.";
    const started = `${this.search.value.trim()}*`;
    const found = started.length > 1 ? this.matching(started).length : 0;
    const widen = () => {
      this.search.value = started;
      this.change({ q: started });
    };
    return [
      element("p", {}, "No row matches."),
      found && button(`Search for ${started} (${counted(found, "row")})`, widen),
    ];
  }

  /** `place` is the row to come back to. A search is an excursion, and does not move it. */
  selected(row) {
    if (!this.search.value) this.place = row ?? this.place;
    this.judged = undefined;
    if (!this.isRepeating) this.address.set({ row }); // browsers limit how often the address may change
    this.details.show(this.data, row);
    this.plot?.select(row);
    this.refresh();
  }

  refresh() {
    if (!this.review) return;
    this.table.refresh();
    fill(this.details.verdicts, this.table.selected !== null && this.review.summary(this.table.selected));
  }

  /** Put the rows below the screen in a new order. Whatever the reader can see, or has passed, stays where it is. */
  rerank(best) {
    const { table, data } = this;
    if (this.search.value || table.order || !table.rows.length) return;
    const lastSeen = table.rows[Math.max(table.visible[1], table.rows.indexOf(table.selected))] ?? table.rows.at(-1);
    const passed = data.order.slice(0, data.order.indexOf(lastSeen) + 1);
    data.order = [...new Set([...passed, ...best, ...data.order])];
    const listed = new Set(table.rows);
    table.show(data.order.filter((row) => listed.has(row)));
  }

  print(isPrinting) {
    this.table.print(isPrinting);
  }

  /** Copying the whole table takes the rows that are not drawn too. */
  copy(event) {
    const { firstChild, lastChild } = this.table.body;
    if (!firstChild || ![firstChild, lastChild].every((line) => getSelection().containsNode(line, true))) return;
    if (this.table.rows.length <= this.table.drawn.size) return;
    event.clipboardData.setData("text/plain", delimited(this.sheet(), "\t"));
    event.preventDefault();
    announce(`Copied ${counted(this.table.rows.length, "row")}`);
  }

  release() {
    if (this.isRepeating) this.address.set({ row: this.table.selected });
    this.isRepeating = false;
  }

  /** Act on a key, and say whether it was one of ours. */
  press(event) {
    const key = event.key.toLowerCase();
    if (event.target.matches("input, select, textarea")) {
      if (event.target !== this.search || !["enter", "arrowdown"].includes(key) || event.isComposing) return false;
      this.table.node.focus();
    } else if (key === "/") {
      this.search.select();
      this.search.focus();
    } else if (MOVES.has(key) && !event.target.closest(".details")) {
      this.isRepeating = event.repeat;
      this.table.move(MOVES.get(key));
    } else if (key === "w" && links.word && this.table.selected !== null) {
      location.hash = links.word(rowName(this.data, this.table.selected)[0]);
    } else if (this.review && ["a", "r", "u", "c"].includes(key)) {
      if (!event.repeat) this.judge(key); // a held key must not judge rows that nobody read
    } else {
      return false;
    }
    return true;
  }

  /** A key acts only on a row that is in view. Otherwise it brings the row back, and decides nothing. */
  judge(key) {
    const { table, review, judged } = this;
    // A decision moves on to the next undecided row, so undoing right after it steps back.
    if (key === "u" && judged !== undefined) table.select(judged);
    const row = table.selected;
    if (row === null) return;
    if (!table.isInView(row)) {
      table.reveal();
      return announce("Back at the selected row. Nothing was decided.");
    }
    if (key === "c") return review.chooseRelation(row);
    if (key === "u") return review.decide(row, "");
    const isCorrection = review.state(row) !== "undecided";
    review.decide(row, key === "r" ? "reject" : "accept");
    if (isCorrection) table.move(1);
    else this.seekUndecided(table.rows.indexOf(row));
    this.judged = row;
  }

  seekUndecided(start) {
    const row = this.table.rows.find((one, place) => place >= start && this.review.state(one) === "undecided");
    if (row !== undefined) this.table.select(row);
  }
}
