// The view of one analysis: its options, the command that does the same, and its result.

import { addressOf } from "../../report/assets/address.js";
import {
  box,
  button,
  copyText,
  element,
  fill,
  isPhone,
  labelled,
  menu,
  pageHeader,
  tool,
} from "../../report/assets/dom.js";
import { openSection } from "../../report/assets/section.js";
import { spaced } from "../../report/assets/wording.js";
import { get, latestOnly } from "./api.js";
import { addButton } from "./decisions_page.js";
import { RunWatcher, warnings } from "./tasks.js";

const HINTS = { "KEY=VALUE": "key=value", "A,B": "a, b", N: "automatic", X: "automatic" };
const KEPT_SECTIONS = 4;
const sections = new Map(); // by the id of their run

async function sectionOf(run) {
  const section = sections.get(run.id) ?? (await get(`runs/${run.id}/section`));
  sections.delete(run.id);
  sections.set(run.id, section);
  if (sections.size > KEPT_SECTIONS) sections.delete(sections.keys().next().value);
  return section;
}

/** An option that names a metadata key offers those of the corpus. */
function control({ name, flag, takes, usual, meaning }, value, keys) {
  const choices = takes === "KEY" ? keys : takes === "" ? ["yes"] : /^[a-z]/.test(takes) && takes.split("|");
  const hint = usual || (HINTS[takes] ?? "");
  const type = ["N", "X"].includes(takes) ? "number" : "text";
  const input = choices
    ? menu(
        spaced(name),
        [["", usual || (takes === "KEY" ? "none" : takes ? "automatic" : "no")], ...choices.map((one) => [one, one])],
        value,
      )
    : element("input", { type, step: "any", value, placeholder: hint });
  return Object.assign(labelled(spaced(name), Object.assign(input, { name: flag })), { title: meaning });
}

export class AnalysisView {
  constructor(analysis, keys, { address, decisions }) {
    const given = analysis.controls.filter(({ flag }) => address.get(flag));
    const options = Object.fromEntries(given.map(({ name, flag }) => [name, address.get(flag)]));
    Object.assign(this, { analysis, keys, address, decisions, command: box("command"), about: box("about") });
    this.lacking = analysis.controls.find(({ name, required }) => required && !options[name]);
    this.watcher = new RunWatcher(analysis.name, options, {
      onStart: (run) => this.showCommand(run),
      onDone: (run) => this.show(run),
    });
    const form = this.form();
    const toggle = tool("options", "Options", () =>
      toggle.setAttribute("aria-expanded", form.parentNode.classList.toggle("open")),
    );
    const isOpen = Boolean(this.lacking) || (!isPhone() && (!analysis.reviewed || given.length > 0));
    toggle.ariaExpanded = isOpen;
    const header = pageHeader(
      analysis.heading,
      analysis.explanation,
      box(`settings${isOpen ? " open" : ""}`, form),
      this.command,
      this.about,
    );
    header.firstChild.append(box("tools", analysis.reviewed && addButton(decisions), toggle));
    this.node = element("article", {}, header, this.watcher.node);
  }

  form() {
    const onsubmit = (event) => {
      event.preventDefault();
      location.hash = addressOf(this.address.path, Object.fromEntries(new FormData(event.target)));
    };
    const controls = this.analysis.controls.map((one) => control(one, this.address.get(one.flag), this.keys));
    return element(
      "form",
      { ariaLabel: "Options", onsubmit },
      controls,
      element("button", { className: "primary" }, "Run"),
    );
  }

  open() {
    if (!this.lacking) return this.watcher.start();
    if (this.lacking.takes === "KEY" && !this.keys.length) {
      return fill(
        this.watcher.node,
        element("p", {}, "This needs documents that differ in their metadata, such as the columns of a table."),
      );
    }
    fill(
      this.watcher.node,
      element("p", {}, `Fill in “${spaced(this.lacking.name)}” and press Run. ${this.lacking.meaning}`),
    );
    this.node.querySelector("form").elements[this.lacking.flag].focus();
  }

  showCommand({ command }) {
    const copy = button("Copy", () => copyText(command, "the command"), {
      className: "plain",
      ariaLabel: "Copy the command",
    });
    fill(this.command, element("code", { title: command }, command), copy);
  }

  async show(run) {
    const section = await sectionOf(run);
    const source = { examples: latestOnly(({ title }, row) => get(`runs/${run.id}/examples`, { table: title, row })) };
    const [table] = section.tables;
    this.run = run;
    if (run.learns && !table.order) table.order = await this.resumedOrder(table);
    if (!this.watcher.node.isConnected) return;
    const { view, facts, tabs } = openSection(section, { address: this.address, decisions: this.decisions, source });
    fill(this.about, facts, warnings(run.notes), tabs);
    this.watcher.node.replaceWith(view.node);
    this.view = view;
    view.open?.();
  }

  /** What was decided comes first, and then what is most like it. */
  async resumedOrder({ shown }) {
    this.learnedFrom = this.decisions.version;
    const { decided, best } = await get(`runs/${this.run.id}/ranking`);
    return [...new Set([...decided, ...best, ...Array(shown).keys()])];
  }

  refresh() {
    this.view?.refresh?.();
    if (this.view?.rerank && this.run.learns) this.learn();
  }

  /** One request at a time. Decisions that are made meanwhile go into the next. */
  async learn() {
    if (this.isLearning || this.learnedFrom === this.decisions.version) return;
    Object.assign(this, { isLearning: true, learnedFrom: this.decisions.version });
    const ranking = await get(`runs/${this.run.id}/ranking`).catch(() => null); // then the order stays as it is
    this.isLearning = false;
    if (!this.node.isConnected) return;
    if (ranking?.best.length) this.view.rerank(ranking.best);
    this.learn();
  }

  press = (event) => this.view?.press?.(event);
  release = () => this.view?.release?.();
  copy = (event) => this.view?.copy?.(event);
  print = (isPrinting) => this.view?.print?.(isPrinting);
}
