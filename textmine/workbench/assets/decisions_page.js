// What the workbench adds to a review: entering a missing pair, the groups of synonyms, and the exports.

import { tag, wordLink } from "../../report/assets/cells.js";
import { RELATIONS } from "../../report/assets/decisions.js";
import {
  announce,
  box,
  button,
  element,
  fill,
  icon,
  labelled,
  menu,
  note,
  pageHeader,
  saveFile,
  searchBox,
  showDialog,
  tool,
} from "../../report/assets/dom.js";
import { folded } from "../../report/assets/search.js";
import { counted } from "../../report/assets/wording.js";
import { get, request } from "./api.js";
import { problem, warnings } from "./tasks.js";

const SHOWN_GROUPS = 300;

/** A form in a dialog. It closes when `submit` has succeeded, and otherwise says why not. */
function showForm(title, fields, label, submit) {
  const outcome = box("outcome");
  const onsubmit = (event) => {
    event.preventDefault();
    submit(new FormData(event.target)).then(
      () => dialog.close(),
      (error) => fill(outcome, problem(error.message)),
    );
  };
  const dialog = showDialog(
    title,
    element("form", { onsubmit }, fields, outcome, element("button", { className: "primary" }, label)),
  );
}

export function addButton(decisions, term = "") {
  const add = async (form) => {
    const change = { ...Object.fromEntries(form), decision: "accept" };
    if (!change.synonym.trim()) change.relation = "";
    await decisions.send("decisions", { changes: [change] });
    announce(`Accepted ${[change.term, change.synonym].filter(Boolean).join(" · ")}`);
  };
  const fields = () => [
    labelled("Term", element("input", { name: "term", value: term, required: true, autofocus: !term })),
    labelled(
      "Second term (leave it empty to accept the first alone)",
      element("input", { name: "synonym", autofocus: Boolean(term) }),
    ),
    labelled(
      "What the second is to the first",
      Object.assign(
        menu(
          "Relation",
          [...RELATIONS.keys()].map((name) => [name, name]),
        ),
        { name: "relation" },
      ),
    ),
  ];
  return tool("plus", "Add a pair", () => showForm("Add what the lists missed", fields(), "Accept", add));
}

export class GroupsView {
  groups = [];

  constructor({ address, decisions }) {
    Object.assign(this, { address, decisions, list: box("cards groups") });
    const search = searchBox(address.get("q"), (q) => {
      address.set({ q });
      this.draw();
    });
    this.count = element("span", { className: "count", role: "status" });
    const header = pageHeader(
      "Groups",
      "Accepted synonyms as they are exported. Every two words of a group are an accepted pair.",
    );
    const toolbar = box("toolbar", box("search", search), this.count, box("tools", addButton(decisions)));
    this.node = element("article", {}, header, toolbar, box("page", this.list));
  }

  open = () => this.refresh();

  async refresh() {
    try {
      this.groups = await get("groups");
      this.draw();
    } catch (error) {
      fill(this.list, problem(error.message));
    }
  }

  draw() {
    const query = ` ${folded(this.address.get("q")).trim()}`;
    const groups = this.groups.filter(({ words }) => folded(` ${words.join(" ")}`).includes(query));
    const card = (group) => {
      const words = group.words.map((word) => element("span", { className: "item" }, wordLink(word)));
      const split = button("Split", () => this.split(group), { ariaLabel: `Split ${group.words.join(", ")}` });
      return box("card", box("chips", words, group.pos && tag("pos", group.pos)), split);
    };
    fill(
      this.count,
      counted(groups.length, "group"),
      groups.length > SHOWN_GROUPS && `, of which ${SHOWN_GROUPS} are shown`,
    );
    fill(
      this.list,
      groups.slice(0, SHOWN_GROUPS).map(card),
      !this.groups.length && note("Pairs that you accept as synonyms appear here."),
    );
  }

  split({ words, pos }) {
    const choice = (word) =>
      element(
        "label",
        { className: "check" },
        element("input", { type: "checkbox", name: "leaving", value: word }),
        word,
      );
    const advice = note("Tick the words that belong apart. Their pairs with the other words become rejected.");
    const submit = (form) => this.decisions.send("groups/split", { words, pos, leaving: form.getAll("leaving") });
    showForm("Split this group", [advice, words.map(choice)], "Split", submit);
  }
}

export function exportView({ decisions }, formats, terminology) {
  const card = ({ name, label, file, command }) => {
    const outcome = box("outcome");
    const download = async () => {
      try {
        await decisions.synchronize();
        if (decisions.pending.length) throw new Error("Some decisions are not saved yet, so the file would lack them.");
        const response = await request("GET", "export", { to: name });
        saveFile(file, await response.blob(), "application/octet-stream");
        fill(outcome, warnings(JSON.parse(response.headers.get("Textmine-Notes"))));
      } catch (error) {
        fill(outcome, problem(error.message));
      }
    };
    const action = button([icon("download"), file], download, { ariaLabel: `Download ${label}` });
    return box(
      "card",
      element("h3", {}, label),
      element(
        "code",
        {},
        command.split(" ").map((word) => [element("span", {}, word), " "]),
      ),
      outcome,
      action,
    );
  };
  const explanation = terminology
    ? `${terminology} with what you have accepted, for other programs.`
    : "What you have accepted, for other programs.";
  return {
    node: element(
      "article",
      {},
      pageHeader("Export", explanation),
      box("page", box("cards exports", formats.map(card))),
    ),
  };
}
