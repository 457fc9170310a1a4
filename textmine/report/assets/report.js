// The report: every row and sentence comes from the page itself, and decisions stay in the browser.

import { BrowserDecisions } from "./browser_decisions.js";
import { DecisionList } from "./decision_list.js";
import { element, pageHeader } from "./dom.js";
import { openSection } from "./section.js";
import { byId, pageData, startShell } from "./shell.js";

const embedded = {
  examples({ examples }, row) {
    return {
      groups: examples?.rows[row].map((number) => examples.groups[number]) ?? [],
      sentences: examples?.sentences,
    };
  },
};

function startReport() {
  const decisions = new BrowserDecisions(pageData("review-data"));
  const sections = []; // each is parsed when it is first opened
  byId("download").onclick = () => decisions.download();
  startShell(decisions, (address) => {
    if (address.path === "decisions") return new DecisionList({ address, decisions });
    if (!byId(`section-${address.path}`)) address.path = "1";
    sections[address.path] ??= pageData(`section-${address.path}`);
    const section = sections[address.path];
    const { view, facts, tabs } = openSection(section, { address, decisions, source: embedded });
    const title = [section.title, section.labels && element("small", {}, ` ${section.labels}`)];
    view.node = element("article", {}, pageHeader(title, section.explanation, facts, tabs), view.node);
    return view;
  });
}

startReport();
