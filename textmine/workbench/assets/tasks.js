// Work that takes a while on the server, and how its progress is shown.

import { box, button, element, fill, note } from "../../report/assets/dom.js";
import { formatNumber } from "../../report/assets/wording.js";
import { get, pause, post } from "./api.js";

export function progressOf({ step, done, total, seconds }) {
  const bar = element("progress", { ariaLabel: "Progress", ...(total > 1 && { max: total, value: done }) });
  const count =
    total > 1 ? `: ${formatNumber(done)} of ${formatNumber(total)}` : done ? `: ${formatNumber(done)} done` : "";
  return [bar, note(`${step || "Working"}${count} · ${formatNumber(seconds)} s`)];
}

export const problem = (message) => element("p", { className: "problem", role: "alert" }, message);
export const warnings = (notes) => notes.map((text) => element("p", { className: "warning" }, text));

/** Follows one run of an analysis in `node`, until it is done or the node leaves the page. */
export class RunWatcher {
  node = box("waiting");

  constructor(command, options, { onStart = () => {}, onDone }) {
    Object.assign(this, { command, options, onStart, onDone });
  }

  async start() {
    try {
      const run = await this.follow(await post("runs", { command: this.command, options: this.options }));
      if (!this.node.isConnected) return;
      if (run.state === "done") await this.onDone(run);
      else
        fill(
          this.node,
          run.error ? problem(run.error) : note("Cancelled."),
          button("Run again", () => this.start()),
        );
    } catch (error) {
      fill(this.node, problem(error.message));
    }
  }

  async follow(started) {
    let run = started;
    this.onStart(run);
    const progress = box("progress");
    const cancel = button("Cancel", () =>
      post(`runs/${run.id}/cancel`).catch((error) => fill(progress, problem(error.message))),
    );
    for (let wait = 60; run.state === "running" && this.node.isConnected; wait = Math.min(400, 1.5 * wait)) {
      fill(progress, progressOf(run));
      if (!progress.isConnected) fill(this.node, progress, cancel);
      await pause(wait);
      run = await get(`runs/${run.id}`);
    }
    return run;
  }
}
