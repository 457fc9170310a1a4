import { Decisions, saveDecisions } from "../../report/assets/decisions.js";
import { button, hideNotice, showNotice } from "../../report/assets/dom.js";
import { counted } from "../../report/assets/wording.js";
import { get, post, request } from "./api.js";

/** The decisions file, with the changes that the server has yet to confirm. Those are sent until it does. */
export class FileDecisions extends Decisions {
  saved = [];
  pending = [];
  exchange = Promise.resolve();

  constructor(name) {
    super();
    this.name = name;
    this.reset([], []);
    addEventListener("beforeunload", (event) => this.pending.length && event.preventDefault());
    // If the reader leaves all the same, a last request outlives the page.
    addEventListener(
      "pagehide",
      () => this.pending.length && request("POST", "decisions", {}, { changes: this.pending }, true),
    );
  }

  get status() {
    if (this.failed && this.pending.length)
      return { text: `${counted(this.pending.length, "change")} not saved`, isSafe: false };
    if (this.pending.length) return { text: "Saving…", isSafe: true };
    return { text: `${this.saved.length ? "Saved in" : "Will be saved in"} ${this.name}`, isSafe: true };
  }

  keep(changes) {
    this.pending.push(...changes);
    this.reset(this.saved, this.pending);
    return this.synchronize();
  }

  /** Send what is pending, and take up what other tabs and editors have changed. One exchange waits for the last. */
  synchronize() {
    this.exchange = this.exchange.then(async () => {
      const changes = [...this.pending];
      try {
        this.adopt(
          await (changes.length ? post("decisions", { changes }) : get("decisions", { known: this.version ?? "" })),
          changes.length,
        );
      } catch (error) {
        this.fail(error);
      }
    });
    return this.exchange;
  }

  /** A change that only the server can work out. It is not shown before it is saved, and a failure is the caller's to tell. */
  send(path, body) {
    const sent = this.exchange.then(async () => this.adopt(await post(path, body), 0));
    this.exchange = sent.catch(() => {});
    return sent;
  }

  adopt({ version, entries }, confirmed) {
    if (!entries && !this.failed) return;
    Object.assign(this, { version, saved: entries ?? this.saved, failed: false });
    this.pending.splice(0, confirmed);
    hideNotice("not-saved");
    this.reset(this.saved, this.pending);
  }

  fail({ message }) {
    const count = this.pending.length;
    if (this.failed === `${count} ${message}`) return;
    this.failed = `${count} ${message}`;
    const rescue = button("Download all decisions", () => saveDecisions("decisions.csv", this.entries));
    const unsaved = `${counted(count, "change")} could not be saved. ${message} This page keeps trying while it is open.`;
    showNotice("not-saved", count ? [unsaved, rescue] : message);
    this.reset(this.saved, this.pending);
  }
}
