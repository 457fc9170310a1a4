// Deciding the rows of one table.

import { columnOf, subjectColumns, tag } from "./cells.js";
import { RELATIONS } from "./decisions.js";
import { box, button, element, icon, showDialog } from "./dom.js";
import { capitalized } from "./wording.js";

/** The second click of a double click would undo the first, or land on what has come in its place. */
export const once = (action) => (event) => event.detail > 1 || action(event);

export class Review {
  constructor(table, decisions) {
    const [pos, relation] = ["pos", "relation"].map((name) => columnOf(table, name));
    Object.assign(this, { keys: table.keys, names: subjectColumns(table), pos, relation, decisions });
  }

  /** What a decision on a row is about, or null if the row proposes nothing. */
  subject(row) {
    const { pair, spelling, turned, ranksSynonyms } = this.keys;
    if (pair[row] === null) return null;
    const [term, synonym = ""] = this.names.map((column) => column.values[row]).filter(Boolean);
    const relation = this.relation?.values[row] ?? (synonym && "synonym");
    const pos = this.pos?.values[row] ?? "";
    return {
      term,
      synonym,
      pos,
      relation,
      pair: pair[row],
      spelling: spelling[row],
      turned: turned[row],
      ranksSynonyms,
    };
  }

  verdict(row) {
    return this.decisions.knows(this.keys.pair[row], this.keys.spelling[row])
      ? this.decisions.verdict(this.subject(row))
      : undefined;
  }

  state(row) {
    return this.keys.pair[row] === null ? "none" : (this.verdict(row)?.decision ?? "undecided");
  }

  /** The relation in which a row was accepted, or else the one that it proposes. */
  relationOf(row) {
    const [subject, verdict] = [this.subject(row), this.verdict(row)];
    if (subject?.synonym && verdict?.decision === "accept") return this.decisions.relationIn(verdict, subject);
    return this.relation?.values[row] ?? subject?.relation;
  }

  decide(row, decision, relation = undefined) {
    const subject = this.subject(row);
    if (!subject) return;
    if (decision === "accept" && !relation && this.state(row) === "accept") return;
    if (decision === "accept") this.decisions.accept(subject, relation);
    else if (decision === "reject") this.decisions.reject(subject);
    else this.decisions.withdraw(this.verdict(row));
  }

  /** The two buttons of a row. They never take the focus, so Space or Enter cannot press one again unseen. */
  buttons(row) {
    const choice = (decision) => {
      const toggle = once(() => this.decide(row, this.state(row) === decision ? "" : decision));
      const name = capitalized(decision);
      const properties = { className: decision, ariaLabel: name, title: `${name} (${name[0]})`, tabIndex: -1 };
      return button(icon(decision), toggle, { ...properties, ariaPressed: this.state(row) === decision });
    };
    return this.subject(row) && [choice("accept"), choice("reject")];
  }

  relationButton(row) {
    const relation = this.relationOf(row);
    const label = relation && tag("relation", relation);
    if (!this.subject(row)?.synonym) return label;
    const properties = {
      className: "relation",
      ariaLabel: `Change the relation, now ${relation}`,
      title: "Change the relation (C)",
      tabIndex: -1,
    };
    return button(
      label,
      once(() => this.chooseRelation(row)),
      properties,
    );
  }

  chooseRelation(row) {
    const subject = this.subject(row);
    if (!subject?.synonym) return;
    const choice = ([relation, [, wording]]) => {
      const choose = once(() => {
        dialog.close();
        this.decide(row, "accept", relation);
      });
      const sentence = element(
        "span",
        {},
        element("b", {}, subject.synonym),
        ` ${wording} `,
        element("b", {}, subject.term),
      );
      return button([tag("relation", relation), sentence], choose, { autofocus: relation === this.relationOf(row) });
    };
    const dialog = showDialog("Accept as", box("choices", [...RELATIONS].map(choice)));
    dialog.onkeydown = ({ key, target }) =>
      ({ ArrowDown: target.nextSibling, ArrowUp: target.previousSibling })[key]?.focus();
  }

  /** Every decision on the row's pair, since one that was made in another list may be about another relation. */
  summary(row) {
    const subject = this.subject(row);
    const line = (entry) => {
      const relation = subject.synonym && entry.relation && ` as ${this.decisions.relationIn(entry, subject)}`;
      const undo = button(
        "Undo",
        once(() => this.decisions.withdraw(entry)),
        { className: "plain" },
      );
      return box(`verdict ${entry.decision}`, icon(entry.decision), `${capitalized(entry.decision)}ed`, relation, undo);
    };
    return subject && this.decisions.about(subject).map(line);
  }
}
