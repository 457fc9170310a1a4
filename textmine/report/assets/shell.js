// The frame around every view: the sidebar, and the passing of addresses and keys to the view.

import { Address } from "./address.js";
import { element, fill } from "./dom.js";
import { formatNumber } from "./wording.js";

export const byId = (id) => document.getElementById(id);
export const pageData = (id) => JSON.parse(byId(id).textContent);

function showTally(decisions) {
  const tally = (decision) => {
    const count = decisions.entries.filter((entry) => entry.decision === decision).length;
    return element(
      "a",
      { className: decision, href: `#decisions?show=${decision}` },
      element("b", {}, formatNumber(count)),
      ` ${decision}ed`,
    );
  };
  fill(byId("tally"), tally("accept"), " ", tally("reject"));
  const { text, isSafe } = decisions.status;
  fill(byId("unsaved"), text).className = isSafe ? "safe" : "unsafe";
}

/**
 * Show `viewOf(address)` whenever the address changes. A view has a `node`, and may have these methods:
 * open and leave; refresh, when decisions have changed; press, release, copy and print, for those events.
 */
export function startShell(decisions, viewOf) {
  const entries = [...document.querySelectorAll("#sidebar nav a")].map((node) => ({
    node,
    path: new Address(node.hash).path,
  }));
  const toggle = byId("menu");
  let address;
  let view;

  const show = () => {
    view?.leave?.();
    if (address) {
      address.isCurrent = false;
      // The sidebar leads back to each view as it was left.
      for (const { node, path } of entries) if (path === address.path) node.href = String(address);
    }
    address = new Address(location.hash);
    address.path ||= entries[0].path;
    view = viewOf(address);
    for (const { node, path } of entries) {
      node.ariaCurrent = path === address.path ? "page" : null;
      if (node.ariaCurrent) node.href = `#${path}`;
    }
    toggle.ariaExpanded = false;
    fill(document.querySelector("main"), view.node);
    view.open?.();
  };

  toggle.onclick = () => toggle.setAttribute("aria-expanded", toggle.ariaExpanded !== "true");
  decisions.listeners.push(() => {
    showTally(decisions);
    view.refresh?.();
  });
  addEventListener("hashchange", show);
  addEventListener("keydown", (event) => {
    const isElsewhere = document.querySelector("dialog[open]") || toggle.ariaExpanded === "true";
    if (!(event.ctrlKey || event.metaKey || event.altKey || isElsewhere) && event.key && view.press?.(event))
      event.preventDefault();
  });
  addEventListener("keyup", () => view.release?.());
  addEventListener("copy", (event) => view.copy?.(event));
  addEventListener("beforeprint", () => view.print?.(true));
  addEventListener("afterprint", () => view.print?.(false));
  matchMedia("print").onchange = ({ matches }) => view.print?.(matches);
  show();
  showTally(decisions);
}
