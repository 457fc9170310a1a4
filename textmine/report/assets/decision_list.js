// Every decision, whether or not its row is in any table, to find and to undo.

import { tag, wordLink } from "./cells.js";
import { box, button, element, fill, icon, note, pageHeader, searchBox, segmented } from "./dom.js";
import { once } from "./review.js";
import { folded } from "./search.js";
import { capitalized, counted, formatNumber } from "./wording.js";

const SHOWN = 200;
const VERDICTS = Object.entries({ "": "All", accept: "Accepted", reject: "Rejected" });

export class DecisionList {
  limit = SHOWN;

  constructor({ address, decisions }, ...tools) {
    Object.assign(this, { address, decisions, list: element("ul", { className: "entries" }), undone: box("undone") });
    const change = (values) => {
      address.set(values);
      this.refresh();
    };
    const search = searchBox(address.get("q"), (q) => change({ q }));
    const states = segmented("Show", VERDICTS, address.get("show"), (show) => change({ show }));
    this.count = element("span", { className: "count", role: "status" });
    const header = pageHeader("Decisions", "Everything that has been accepted or rejected, the latest first.");
    const toolbar = box("toolbar", box("search", search), states, this.count, box("tools", tools));
    this.node = element("article", {}, header, toolbar, box("page", this.undone, this.list));
    this.refresh();
  }

  line(entry) {
    const undo = once(({ detail }) => {
      this.decisions.withdraw(entry);
      const redo = once(() => {
        this.decisions.keep([entry]);
        fill(this.undone);
      });
      fill(
        this.undone,
        `Undone: ${[entry.term, entry.synonym].filter(Boolean).join(" · ")}`,
        button("Decide it again", redo),
      );
      if (!detail) this.undone.lastChild.focus(); // it was pressed by keyboard, and is gone now
    });
    return element(
      "li",
      {},
      box(`verdict ${entry.decision}`, icon(entry.decision), element("span", {}, `${capitalized(entry.decision)}ed`)),
      box(
        "names",
        wordLink(entry.term),
        entry.synonym && [" · ", wordLink(entry.synonym)],
        " ",
        entry.pos && tag("pos", entry.pos),
      ),
      box("", entry.synonym ? entry.relation && tag("relation", entry.relation) : tag("relation", "term")),
      button("Undo", undo, { ariaLabel: `Undo ${entry.term} ${entry.synonym}`.trim() }),
    );
  }

  refresh() {
    const [query, verdict] = [folded(this.address.get("q")).trim(), this.address.get("show")];
    const isWanted = (entry) =>
      (!verdict || entry.decision === verdict) && folded(` ${entry.term} ${entry.synonym}`).includes(` ${query}`);
    const entries = this.decisions.entries.filter(isWanted).reverse();
    const showMore = () => {
      this.limit += 5 * SHOWN;
      this.refresh();
    };
    const more =
      entries.length > this.limit &&
      element("li", {}, button(`Show more of the ${formatNumber(entries.length)}`, showMore));
    const none =
      !entries.length &&
      element("li", {}, note(query || verdict ? "No decision matches." : "Nothing has been decided yet."));
    fill(this.count, counted(entries.length, "decision"));
    fill(
      this.list,
      entries.slice(0, this.limit).map((entry) => this.line(entry)),
      more,
      none,
    );
  }
}
