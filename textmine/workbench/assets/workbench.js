// The workbench: rows and sentences come from the server, and every decision goes to the decisions file.

import { addressOf, links } from "../../report/assets/address.js";
import { DecisionList } from "../../report/assets/decision_list.js";
import { box, definitions, element, fill, link, pageHeader } from "../../report/assets/dom.js";
import { byId, pageData, startShell } from "../../report/assets/shell.js";
import { AnalysisView } from "./analysis.js";
import { get, pause } from "./api.js";
import { addButton, exportView, GroupsView } from "./decisions_page.js";
import { DocumentView } from "./document.js";
import { FileDecisions } from "./file_decisions.js";
import { problem, progressOf, warnings } from "./tasks.js";
import { WordView } from "./word.js";

const WATCH_EVERY = 1000; // milliseconds between looks at the decisions file

/** Show the progress of reading the documents, and return what was read. */
async function waitForCorpus() {
  const progress = box("progress");
  const node = box("waiting", element("h2", {}, "Reading your documents"), progress);
  for (;;) {
    const corpus = await get("corpus").catch((error) => ({ error: error.message }));
    if (corpus.state === "done") return corpus;
    fill(progress, corpus.error ? problem(corpus.error) : progressOf(corpus));
    if (!node.isConnected) fill(document.querySelector("main"), node);
    if (corpus.error) return null;
    await pause(300);
  }
}

function overview({ title, analyses }, corpus) {
  const entry = ({ name, heading, explanation }) => {
    return element(
      "a",
      { className: "card", href: `#${name}` },
      element("h3", {}, heading),
      element("p", {}, explanation),
    );
  };
  const part = (heading, reviewed) => [
    element("h3", {}, heading),
    box("cards", analyses.filter((one) => one.reviewed === reviewed).map(entry)),
  ];
  const words = corpus.words.map((word) => link(links.word(word), word));
  const page = box(
    "page overview",
    warnings(corpus.notes),
    definitions(corpus.facts, "figures"),
    element("h3", {}, "Start from a common word"),
    box("chips", words),
    part("Review", true),
    part("Explore", false),
  );
  return { node: element("article", {}, pageHeader(title, "Everything here stays on this computer."), page) };
}

function openWords() {
  links.word = (word) => addressOf("word", { w: word });
  links.sentence = (sentence) => addressOf("document", { sentence });
  byId("lookup").onsubmit = (event) => {
    event.preventDefault();
    const [input] = event.target.elements;
    if (input.value.trim()) location.hash = links.word(input.value.trim());
    input.value = "";
    input.blur();
  };
  addEventListener("click", ({ target }) => {
    if (target.matches(":is(span, mark).word") && getSelection().isCollapsed)
      location.hash = links.word(target.textContent);
  });
}

async function startWorkbench() {
  const setup = pageData("setup");
  openWords();
  const corpus = await waitForCorpus();
  if (!corpus) return;
  const decisions = new FileDecisions(setup.decisions);
  await decisions.synchronize();
  const pages = new Map([
    ["word", (context) => new WordView(setup.analyses, context)],
    ["document", (context) => new DocumentView(context)],
    ["decisions", (context) => new DecisionList(context, addButton(decisions))],
    ["groups", (context) => new GroupsView(context)],
    ["export", (context) => exportView(context, corpus.formats, setup.terminology)],
    ...setup.analyses.map((analysis) => [analysis.name, (context) => new AnalysisView(analysis, corpus.keys, context)]),
  ]);
  startShell(decisions, (address) => pages.get(address.path)?.({ address, decisions }) ?? overview(setup, corpus));
  for (;;) {
    await pause(WATCH_EVERY);
    await decisions.synchronize();
  }
}

startWorkbench();
