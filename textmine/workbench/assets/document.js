// A document, opened at one of its sentences.

import { prose } from "../../report/assets/details.js";
import { box, button, definitions, element, fill, pageHeader } from "../../report/assets/dom.js";
import { documentName } from "../../report/assets/wording.js";
import { get } from "./api.js";
import { problem } from "./tasks.js";

const STRETCH = 60; // sentences that are fetched at a time

export class DocumentView {
  node = element("article");
  text = box("reading");

  constructor({ address }) {
    Object.assign(this, { chosen: Number(address.get("sentence")), mark: address.get("mark") });
  }

  async open() {
    try {
      const around = await get("document", { sentence: this.chosen, before: STRETCH, after: STRETCH });
      Object.assign(this, { first: around.first, last: around.last, sentences: around.sentences });
      const header = pageHeader(
        documentName(around.document),
        "Click any word for its page.",
        definitions(Object.entries(around.metadata), "facts"),
      );
      const page = element("div", { className: "page", tabIndex: 0, role: "region", ariaLabel: "Text" }, this.text);
      fill(this.node, header, page);
      this.draw(this.chosen);
      page.focus({ preventScroll: true });
    } catch (error) {
      fill(this.node, box("page", problem(error.message)));
    }
  }

  sentence({ sentence, text }) {
    const isChosen = sentence === this.chosen;
    const pieces = isChosen && this.mark ? text.split(this.mark) : [text];
    const content = pieces.map((piece, place) => [
      place && element("mark", { className: "word" }, this.mark),
      prose(piece),
    ]);
    return [element("span", { id: `sentence-${sentence}`, className: isChosen ? "chosen" : "" }, content), " "];
  }

  draw(centre) {
    const [first, last] = [this.sentences[0].sentence, this.sentences.at(-1).sentence];
    const paragraphs = [...Map.groupBy(this.sentences, (one) => one.paragraph).values()];
    fill(
      this.text,
      first > this.first && button("Show earlier text", () => this.extend(first, { before: STRETCH, after: 0 })),
      paragraphs.map((sentences) =>
        element(
          "p",
          { dir: "auto" },
          sentences.map((one) => this.sentence(one)),
        ),
      ),
      last < this.last && button("Show later text", () => this.extend(last, { before: 0, after: STRETCH })),
    );
    document.getElementById(`sentence-${centre}`)?.scrollIntoView({ block: "center" });
  }

  async extend(edge, reach) {
    try {
      const { sentences } = await get("document", { sentence: edge, ...reach });
      const known = new Map([...this.sentences, ...sentences].map((one) => [one.sentence, one]));
      this.sentences = [...known.values()].sort((a, b) => a.sentence - b.sentence);
      this.draw(edge);
    } catch (error) {
      this.text.append(problem(error.message));
    }
  }
}
