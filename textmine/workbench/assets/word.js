// The page of one word or phrase.

import { addressOf, links } from "../../report/assets/address.js";
import { columnOf, rowName, wordLink } from "../../report/assets/cells.js";
import { box, button, definitions, element, fill, link, note, pageHeader, segmented } from "../../report/assets/dom.js";
import { Review } from "../../report/assets/review.js";
import { folded } from "../../report/assets/search.js";
import { capitalized, counted, documentName, formatNumber } from "../../report/assets/wording.js";
import { get } from "./api.js";
import { addButton } from "./decisions_page.js";
import { problem, RunWatcher } from "./tasks.js";

const LINES = 15; // of the concordance at first
const MORE_LINES = 100;
const ORDERS = Object.entries({ corpus: "In order", left: "By the word before", right: "By the word after" });

function card(title, ...content) {
  return element("section", { className: "card" }, element("h3", {}, title), content);
}

const wideCard = (...content) => Object.assign(card(...content), { className: "card wide" });

/** Names with a number, each on a bar as long as its `weight`. */
function bars(entries) {
  const most = Math.max(...entries.map(({ weight }) => weight));
  const line = ({ name, number, weight, title = "" }) => {
    const node = element("li", { title }, element("span", {}, name), element("small", {}, number));
    node.style.setProperty("--share", `${Math.max(0, (100 * weight) / most)}%`);
    return node;
  };
  return element("ul", { className: "bars" }, entries.map(line));
}

function wordBars(rows) {
  const entry = (row) => ({
    name: wordLink(row.word),
    number: formatNumber(row.count),
    weight: 2 ** (row.log_dice / 2),
    title: `logDice ${formatNumber(row.log_dice, 1)}`,
  });
  return bars(rows.map(entry));
}

function columnsOf(rows, key, list) {
  return box(
    "columns",
    [...Map.groupBy(rows, (row) => row[key])].map(([name, own]) =>
      box("", element("h4", {}, capitalized(name)), list(own)),
    ),
  );
}

function spreadBars(rows) {
  const entry = (row) => ({
    name: row.value,
    number: formatNumber(row.per_million),
    weight: row.per_million,
    title: counted(row.count, "occurrence"),
  });
  return bars(rows.map(entry));
}

class Concordance {
  constructor(word, address) {
    Object.assign(this, { word, address, list: box("lines"), more: box("more") });
    const choose = (sort) => {
      address.set({ sort, lines: "" });
      this.load(0, LINES);
    };
    this.node = wideCard(
      "Concordance",
      segmented("Order", ORDERS, address.get("sort") || "corpus", choose),
      this.list,
      this.more,
    );
    this.loaded = this.load(0, Number(address.get("lines")) || LINES);
  }

  line({ document: name, left, match, right, sentence }) {
    const side = (className, text) => element("span", { className }, element("bdi", {}, text));
    const sides = [
      side("source", documentName(name)),
      side("left", left),
      element("mark", {}, match),
      side("right", right),
    ];
    return link(`${links.sentence(sentence)}&${new URLSearchParams({ mark: match })}`, sides);
  }

  async load(offset, limit) {
    const asked = {};
    this.asked = asked;
    try {
      const { total, lines } = await get("concordance", {
        word: this.word,
        sort: this.address.get("sort") || "corpus",
        offset,
        limit,
      });
      if (this.asked !== asked) return;
      fill(
        this.list,
        offset && [...this.list.children],
        lines.map((line) => this.line(line)),
      );
      const shown = offset + lines.length;
      const more = () => {
        this.address.set({ lines: Math.min(1000, shown + MORE_LINES) });
        this.load(shown, MORE_LINES);
      };
      fill(
        this.more,
        note(`${formatNumber(shown)} of ${counted(total, "line")}. Each opens its document.`),
        shown < total && button("Show more", more),
      );
    } catch (error) {
      fill(this.more, problem(error.message));
    }
  }
}

/** The rows of an analysis that hold the word. They can be decided here as well. */
class Findings {
  constructor(analysis, word, decisions) {
    Object.assign(this, { word, decisions, list: element("ul", { className: "findings" }) });
    this.watcher = new RunWatcher(analysis.name, {}, { onDone: (run) => this.show(run) });
    const further = link(
      addressOf(analysis.name, { [analysis.word_flag]: word }),
      `Search for more ${analysis.heading.toLowerCase()}`,
    );
    this.node = card(
      analysis.heading,
      this.watcher.node,
      box("more", further, analysis.reviewed && addButton(decisions, word)),
    );
  }

  async show(run) {
    this.table = await get(`runs/${run.id}/word`, { word: this.word });
    this.review = this.table.keys && new Review(this.table, this.decisions);
    this.watcher.node.replaceWith(
      ...(this.table.shown
        ? [note(this.review ? "The likeliest, with their scores." : "The strongest, with their confidence."), this.list]
        : [note("None stand out.")]),
    );
    this.draw();
  }

  partner(row) {
    const { term, synonym } = this.review.subject(row);
    return folded(synonym) === folded(this.word) ? term : synonym;
  }

  draw() {
    const { table, review } = this;
    const measure = columnOf(table, review ? "score" : "confidence");
    const line = (_, row) => {
      const controls = review ? [review.relationButton(row), ...review.buttons(row)] : [];
      for (const control of controls) control.tabIndex = 0;
      const number =
        measure &&
        element("small", { title: `${measure.name}: ${measure.meaning}` }, formatNumber(measure.values[row], 2));
      return element(
        "li",
        {},
        box("names", review ? wordLink(this.partner(row)) : rowName(table, row, (word) => wordLink(word))),
        number,
        box("decision", controls),
      );
    };
    const focused = [...this.list.querySelectorAll("button")].indexOf(document.activeElement);
    fill(this.list, Array.from({ length: table.shown }, line));
    this.list.querySelectorAll("button")[focused]?.focus();
  }
}

function summaryOf({ occurrences, documents, per_million, tags, variants }) {
  const variant = ([spelling, count]) => box("item", spelling, " ", element("small", {}, formatNumber(count)));
  const facts = [
    ["occurrences", formatNumber(occurrences)],
    ["documents", formatNumber(documents)],
    ["per million", formatNumber(per_million)],
    ["word class", tags.join(", ")],
    ["variants", variants.map(variant)],
  ].filter(([, value]) => value.length);
  return definitions(facts, "facts");
}

export class WordView {
  findings = [];
  about = box("about");
  body = box("page");

  constructor(analyses, { address, decisions }) {
    Object.assign(this, { analyses, address, decisions, word: address.get("w") });
    this.node = element("article", { className: "word-page" }, pageHeader(this.word, "", this.about), this.body);
    this.body.onclick = () => address.set({ top: Math.round(this.body.scrollTop) || "" });
    this.body.onmousedown = (event) => void (event.target.closest(".decision") && event.preventDefault());
  }

  async open() {
    try {
      const profile = await get("word", { word: this.word });
      if (profile.occurrences) await this.show(profile);
      else fill(this.body, box("empty", `“${this.word}” does not occur in these documents.${profile.advice}`));
    } catch (error) {
      fill(this.body, problem(error.message));
    }
  }

  async show(profile) {
    const { collocates, neighbours, spread, lemma } = profile;
    const analyses = this.analyses.filter((one) => one.word_flag);
    this.findings = analyses.map((one) => new Findings(one, lemma, this.decisions));
    const concordance = new Concordance(this.word, this.address);
    const counts = `The most typical come first, with their ${profile.is_sampled ? "estimated " : ""}counts.`;
    const cards = [
      this.findings.map(({ node }) => node),
      card("Neighbours", note("Words that share its sentences."), box("two", wordBars(neighbours))),
      collocates.length && wideCard("Collocates", note(counts), columnsOf(collocates, "pattern", wordBars)),
      concordance.node,
      spread.length &&
        wideCard("Spread", note("Occurrences per million tokens."), columnsOf(spread, "key", spreadBars)),
    ];
    fill(this.about, summaryOf(profile));
    fill(this.body, box("cards", cards));
    for (const { watcher } of this.findings) watcher.start();
    await concordance.loaded;
    this.body.scrollTop = Number(this.address.get("top"));
  }

  refresh() {
    for (const one of this.findings) if (one.review) one.draw();
  }
}
