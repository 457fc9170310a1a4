// The result of one analysis: a tab for its graph, for each of its tables and for its pictures.

import { box, definitions, element, saveFile, tool } from "./dom.js";
import { Graph } from "./graph.js";
import { Listing } from "./listing.js";
import { Search } from "./search.js";
import { capitalized, spaced } from "./wording.js";

function pictureView(pictures) {
  // In an <img>, an SVG can run no script and load nothing.
  const figure = ([title, svg]) => {
    const image = element("img", { alt: title, src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}` });
    const save = tool("download", "Save as SVG", () => saveFile(`${title}.svg`, svg, "image/svg+xml"));
    return element("figure", {}, box("corner", save), image);
  };
  return {
    node: element(
      "div",
      { className: "pictures", tabIndex: 0, role: "region", ariaLabel: "Pictures" },
      pictures.map(figure),
    ),
  };
}

/** The view of the tab that the address names, and what goes above it. `context` has the address, source and decisions. */
export function openSection(section, context) {
  section.search ??= new Search(section.forms);
  const makers = new Map();
  if (section.graph.length && section.tables[0].shown) makers.set("explore", () => new Graph(section, context));
  for (const table of section.tables) makers.set(table.title, () => new Listing(section, table, context));
  if (section.pictures.length) makers.set("pictures", () => pictureView(section.pictures));

  const { address } = context;
  const chosen = makers.has(address.get("tab")) ? address.get("tab") : [...makers.keys()][0];
  const tab = (name) =>
    element("a", { href: address.tab(name), ariaCurrent: name === chosen ? "page" : null }, capitalized(spaced(name)));
  const tabs =
    makers.size > 1 && element("nav", { className: "tabs", ariaLabel: "Views" }, [...makers.keys()].map(tab));
  const summary = element("summary", { title: "Settings and counts" }, definitions(section.facts, "facts"));
  const facts = section.facts.length > 0 && element("details", {}, summary);
  return { view: makers.get(chosen)(), facts, tabs };
}
