const STATES = new Map([["all", "All"], ["", "Undecided"], ["accept", "Accepted"], ["reject", "Rejected"]]);
const MOVES = new Map(Object.entries({ arrowdown: 1, j: 1, arrowup: -1, k: -1, pagedown: 15, pageup: -15 }));
const MENUS = new Map(Object.entries({ relation: "Any relation", pos: "Any word class" }));
const VERDICTS = new Map(Object.entries({ a: "accept", r: "reject", u: "" }));

/** The columns that fit on a screen, with the measure that the user chose. The others are among the row's values. */
function mainColumns(section, columns) {
  const wanted = section.layout.main.length && [...section.layout.subject, ...section.layout.main];
  const chosen = section.facts.filter(([name]) => name === "measure").map(([, value]) => value);
  return wanted && columns.length > 6 ? columns.filter(({ name }) => wanted.includes(name) || chosen.includes(name)) : columns;
}

/** One table of a section, with its search, its details and, for rules, its plot. */
class TableView {
  constructor(section, data, decisions) {
    const isMain = data === section.tables[0];
    const subjects = isMain && section.subjects;
    Object.assign(this, { section, data, state: "all", kinds: new Map() });
    this.places = isMain && section.places;
    this.allColumns = data.columns.filter((column) => !isExample(column));
    this.mainColumns = isMain ? mainColumns(section, this.allColumns) : this.allColumns;
    this.review = subjects && {
      subjects,
      decisionOf: (row) => (subjects[row] ? decisions.of(subjects[row]) : "none"),
      decide: (row, decision) => subjects[row] && decisions.set(subjects[row], decision),
    };
    const details = element("aside", { className: "details", ariaLabel: "The selected row", tabIndex: 0 });
    this.table = new Table(data, this.review, (row) => {
      details.replaceChildren(...detailsOf(section.layout, data, isMain ? section.examples : null, row));
      details.scrollTop = 0;
      this.plot?.select(row);
    });
    this.plot = section.layout.plot.length && data.shown ? new RulePlot(section.layout, data, (row) => this.table.select(row)) : null;
    const list = element("div", { className: "listing" }, this.toolbar(), this.plot?.node, this.table.node, this.footer());
    this.node = element("div", { className: "panes" }, list, data.shown > 0 && details);
    this.showColumns(this.mainColumns);
  }

  showColumns(columns) {
    this.table.setColumns(columns);
    this.texts = null;
    this.filter();
  }

  /** On opening, a review carries on where it was left. */
  resume() {
    if (this.review) this.table.seekUndecided(0);
  }

  toolbar() {
    this.search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search", oninput: () => this.filter() });
    this.count = element("span", { className: "count", role: "status" });
    const choose = (state) => {
      this.state = state;
      this.filter();
    };
    const states = this.review && segmented("Show", STATES, this.state, choose);
    const menus = this.allColumns.filter((column) => MENUS.has(column.name) && column.kind === "text").map((column) => this.menu(column));
    return element("div", { className: "toolbar" }, this.search, states, menus, this.count);
  }

  /** A choice among the values of a column, if it has several. */
  menu(column) {
    const groups = Map.groupBy(column.values.filter(Boolean), (value) => value);
    const choices = [...groups].map(([value, all]) => element("option", { value }, `${value} (${whole.format(all.length)})`));
    const onchange = ({ target }) => {
      this.kinds.set(column, target.value);
      this.filter();
    };
    const any = element("option", { value: "" }, MENUS.get(column.name));
    return groups.size > 1 && element("select", { ariaLabel: column.name, onchange }, any, choices);
  }

  footer() {
    const { shown, total } = this.data;
    const hint = (keys, action) => element("span", {}, keys.map((key) => element("kbd", {}, key)), ` ${action}`);
    const verdicts = this.review ? [hint(["A"], "accept"), hint(["R"], "reject"), hint(["U"], "undo")] : [];
    const keys = element("div", { className: "keys" }, hint(["↑", "↓"], "move"), verdicts, hint(["/"], "search"));
    const rest = this.section.file ? `All are in ${this.section.file}.` : "A CSV or xlsx output has them all.";
    const cut = `Only the ${this.rank} ${whole.format(shown)} of ${counted(total, "row")} are shown and searched. ${rest}`;
    const onchange = ({ target }) => this.showColumns(target.checked ? this.allColumns : this.mainColumns);
    const hasMore = this.mainColumns.length < this.allColumns.length;
    const more = hasMore && element("label", {}, element("input", { type: "checkbox", onchange }), "All columns");
    return element("footer", {}, keys, more, shown < total && element("p", { className: "cut" }, cut));
  }

  get rank() {
    return this.section.layout.ranked ? "best" : "first";
  }

  filter() {
    const words = folded(this.search.value).split(/\s+/).filter(Boolean);
    let rows = Array.from({ length: this.data.shown }, (_, row) => row);
    if (words.length) {
      const columns = this.table.columns.filter((column) => !isNumeric(column) && !column.name.endsWith("contexts"));
      this.texts ??= rows.map((row) => folded(columns.map((column) => cellText(column, row)).join("\n")));
      rows = rows.filter((row) => words.every((word) => this.texts[row].includes(word)));
    }
    for (const [column, value] of this.kinds) if (value) rows = rows.filter((row) => column.values[row] === value);
    if (this.places) rows.sort((a, b) => this.places[a] - this.places[b]);
    if (this.state !== "all") rows = rows.filter((row) => this.review.decisionOf(row) === this.state);
    const { shown, total } = this.data;
    const scope = shown < total ? `${this.rank} ${whole.format(shown)}` : counted(total, "row");
    this.count.textContent = rows.length < shown ? `${whole.format(rows.length)} of ${scope}` : capitalized(scope);
    this.plot?.show(rows);
    this.table.show(rows);
  }

  /** Act on a key, and say whether it was one of ours. */
  press(event) {
    const key = event.key.toLowerCase();
    if (event.target.matches("select") && MOVES.has(key) && key.length > 1) return false;
    if (event.target === this.search) {
      if (!["enter", "arrowdown"].includes(key) || event.isComposing) return false;
      this.table.node.focus();
    } else if (key === "/") {
      this.search.select();
      this.search.focus();
    } else if (MOVES.has(key) && !event.target.closest(".details")) {
      this.table.move(MOVES.get(key));
    } else if (VERDICTS.has(key) && this.review && this.table.selected !== null) {
      if (!event.repeat) this.judge(VERDICTS.get(key)); // a held key must not judge rows that nobody read
    } else {
      return false;
    }
    return true;
  }

  /** A decision moves on, past rows that were decided before. So undoing on an undecided row steps back. */
  judge(decision) {
    const isUndecided = () => !["accept", "reject"].includes(this.review.decisionOf(this.table.selected));
    if (!decision && isUndecided() && this.judged !== undefined && this.table.rows.includes(this.judged)) {
      this.table.select(this.judged);
    }
    const isCorrection = !isUndecided();
    this.review.decide(this.table.selected, decision);
    this.judged = decision ? this.table.selected : undefined;
    if (decision && isCorrection) this.table.move(1);
    else if (decision) this.table.seekUndecided(this.table.rows.indexOf(this.judged));
  }
}

function pictureView(pictures) {
  // In an <img>, an SVG can run no script and load nothing.
  const figure = ([title, svg]) => {
    const save = button("Save as SVG", () => saveFile(`${title}.svg`, svg, "image/svg+xml"));
    const image = element("img", { alt: title, src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}` });
    return element("figure", {}, image, save);
  };
  return { node: element("div", { className: "pictures", tabIndex: 0 }, pictures.map(figure)) };
}

/** One analysis: its heading and settings, and a tab for each table and for the pictures. */
class SectionView {
  constructor(section, decisions) {
    const tabs = new Map(section.tables.map((table) => [table.title, () => new TableView(section, table, decisions)]));
    const makers = section.pictures.length ? new Map([["pictures", () => pictureView(section.pictures)], ...tabs]) : tabs;
    const labels = new Map([...makers.keys()].map((name) => [name, capitalized(spaced(name))]));
    const [first] = makers.keys();
    const views = new Map();
    const open = (name) => {
      if (!views.has(name)) views.set(name, makers.get(name)());
      this.view?.node.remove();
      this.view = views.get(name);
      this.node.append(this.view.node);
    };
    const header = element(
      "header",
      {},
      element("h2", {}, section.title, section.labels && element("small", {}, ` ${section.labels}`)),
      element("p", {}, section.layout.explanation),
      definitions(section.facts, "facts"),
      makers.size > 1 && segmented("View", labels, first, open),
    );
    this.node = element("article", {}, header);
    open(first);
  }
}
