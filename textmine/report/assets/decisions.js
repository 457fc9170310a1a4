import { saveCsv } from "./csv.js";

// For each relation: the kind of decision that it belongs to, and what it makes the second name of a pair to the first.
export const RELATIONS = new Map(
  Object.entries({
    synonym: ["same", "means the same as"],
    variant: ["same", "is another spelling of"],
    abbreviation: ["same", "abbreviates, or is spelt out as,"],
    narrower: ["below", "is a kind of"],
    broader: ["above", "is more general than"],
    instance: ["below", "is an instance of"],
    related: ["related", "is related to"],
    sibling: ["sibling", "is of the same kind as"],
    opposite: ["opposite", "is the opposite of"],
  }),
);
const TURNED = { below: "above", above: "below" };
const FILE_COLUMNS = ["term", "synonym", "pos", "decision", "relation"];

function kindOf({ synonym, relation, turned }) {
  const kind = synonym ? (RELATIONS.get(relation)?.[0] ?? (relation && "same")) : "same";
  return (turned && TURNED[kind]) || kind;
}

/** A relation between a pair, as it reads when the two names change places. */
const inverse = (relation) => ({ narrower: "broader", instance: "broader", broader: "narrower" })[relation] ?? relation;
const wordClass = ({ pos }) => (pos === "PROPN" ? "NOUN" : pos);
const fits = (entry, subject) => !entry.pos || !subject.pos || wordClass(entry) === wordClass(subject);

const isAbout = (entry, kind) => ["", kind || "same"].includes(kindOf(entry));

/** Of a pair's entries, the one that holds for a subject: its rejection, or else the pair's last acceptance. */
function deciding(entries, subject) {
  const rejection = (kind) =>
    [entries.findLast((entry) => isAbout(entry, kind))].find((last) => last?.decision === "reject");
  const accepted = entries.findLast((entry) => entry.decision === "accept");
  const stands =
    accepted && !entries.slice(entries.indexOf(accepted) + 1).some((entry) => isAbout(entry, kindOf(accepted)));
  return (
    rejection(kindOf(subject)) ??
    (stands ? accepted : undefined) ??
    (subject.ranksSynonyms ? rejection("same") : undefined)
  );
}

/** The relation that a row asks about. A list of synonyms asks whether the two mean the same, whatever its guess. */
const questionOf = (subject) => (subject.ranksSynonyms && kindOf(subject) !== "same" ? "synonym" : subject.relation);

/** Entries with the same identity replace each other. */
export const identityOf = (entry) => JSON.stringify([entry.spelling, wordClass(entry), kindOf(entry)]);

export function saveDecisions(name, entries) {
  saveCsv(name, [FILE_COLUMNS, ...entries.map((entry) => FILE_COLUMNS.map((column) => entry[column]))]);
}

/**
 * A list of decisions, read by the same rule as `review/decisions.py` reads a file.
 *
 * A subject is a term, synonym, pos and relation, with the keys that Python made for it: `pair`, `spelling` and
 * `turned`. An entry is a subject with a decision. A change is an entry, or with an empty decision its removal.
 * A subclass keeps the changes: it has `keep(changes)`, and a `status` that says how safe they are.
 */
export class Decisions {
  listeners = [];

  reset(entries, changes) {
    const list = [...entries, ...changes];
    const lastChange = new Map(changes.map((change) => [identityOf(change), change]));
    const changed = new Set(changes.map(({ spelling }) => spelling));
    const stands = (entry) => !changed.has(entry.spelling) || (lastChange.get(identityOf(entry)) ?? entry) === entry;
    this.entries = list.filter((entry) => entry.decision && stands(entry));
    this.bySpelling = Map.groupBy(this.entries, (entry) => entry.spelling);
    this.byPair = Map.groupBy(this.entries, (entry) => entry.pair);
    for (const listener of this.listeners) listener();
  }

  knows(pair, spelling) {
    return this.byPair.has(pair) || this.bySpelling.has(spelling);
  }

  /** The entries on a subject's very spelling, and those on any spelling of its pair. */
  candidates(subject) {
    const groups = [this.bySpelling.get(subject.spelling) ?? [], this.byPair.get(subject.pair) ?? []];
    return groups.map((entries) => entries.filter((entry) => fits(entry, subject)));
  }

  about(subject) {
    return [...new Set(this.candidates(subject).flat())];
  }

  /** The entry that decides a subject, if any. */
  verdict(subject) {
    const [spelt, any] = this.candidates(subject);
    return deciding(spelt, subject) ?? deciding(any, subject);
  }

  /** The relation of an entry, read in the subject's direction. */
  relationIn(entry, subject) {
    if (RELATIONS.has(entry.relation))
      return entry.turned === subject.turned ? entry.relation : inverse(entry.relation);
    return questionOf(subject);
  }

  reject(subject) {
    this.keep([{ ...subject, relation: questionOf(subject), decision: "reject" }]);
  }

  /** A pair is accepted in one relation, so an earlier acceptance goes, and so does the rejection of this row. */
  accept(subject, relation = questionOf(subject)) {
    const entry = { ...subject, relation, decision: "accept" };
    const verdict = this.verdict(subject);
    const isOutdated = (old) =>
      old.spelling === subject.spelling && old.pos === subject.pos && (old === verdict || old.decision === "accept");
    const outdated = this.about(subject).filter((old) => isOutdated(old) && identityOf(old) !== identityOf(entry));
    this.keep([...outdated.map((old) => ({ ...old, decision: "" })), entry]);
  }

  withdraw(entry) {
    if (entry) this.keep([{ ...entry, decision: "" }]);
  }
}
