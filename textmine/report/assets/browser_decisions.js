import { Decisions, identityOf, saveDecisions } from "./decisions.js";
import { button, hideNotice, showNotice } from "./dom.js";
import { counted } from "./wording.js";

const PREFIX = "textmine-decisions/2/";
const FIRST_PREFIX = "textmine-decisions/1/"; // of the reports of textmine 0.1

/**
 * The decisions of a report: those of the decisions file, and the changes made in this browser.
 *
 * All reports on one corpus share their storage, so an old page shows and downloads what a newer one decided. It holds
 *   change/IDENTITY  the last change to a decision, with its time;
 *   file/ID          the newest version of a decisions file that any of the reports brought;
 *   downloads        when decisions were downloaded.
 * A change counts until it has been downloaded and the file has been saved since. From then on the file alone speaks.
 */
export class BrowserDecisions extends Decisions {
  constructor({ corpus, files }) {
    super();
    Object.assign(this, { prefix: `${PREFIX}${corpus}/`, files, unstored: new Map() });
    for (const file of files) {
      if (!(this.read(`file/${file.id}`)?.saved >= file.saved)) this.write(`file/${file.id}`, file);
    }
    for (const event of ["storage", "focus"]) addEventListener(event, () => this.load());
    addEventListener("beforeunload", (event) => this.unstored.size && this.pending && event.preventDefault());
    this.load();
    this.offerStranded();
  }

  read = (name) => this.unstored.get(name) ?? readStored(this.prefix + name);

  readAll(kind) {
    const stored = storedKeys(this.prefix).map((key) => key.slice(this.prefix.length));
    const names = new Set([...stored, ...this.unstored.keys()].filter((name) => name.startsWith(`${kind}/`)));
    return [...names].map(this.read).filter(Boolean);
  }

  write(name, value) {
    try {
      localStorage.setItem(this.prefix + name, JSON.stringify(value));
      this.unstored.delete(name);
    } catch {
      this.unstored.set(name, value);
      showNotice(
        "no-storage",
        "This browser does not keep your decisions. Download them before you close or reload the page.",
      );
    }
  }

  /** The newest version of this report's files. A report that was made without one follows the newest of all. */
  currentFiles() {
    const known = this.readAll("file").sort((a, b) => a.saved - b.saved);
    return this.files.length ? known.filter(({ id }) => this.files.some((file) => file.id === id)) : known.slice(-1);
  }

  load() {
    const files = this.currentFiles();
    const downloads = this.read("downloads") ?? [];
    const lastHeard = downloads.findLast((time) => time <= files.at(-1)?.saved) ?? 0;
    const changes = this.readAll("change").sort((a, b) => a.time - b.time);
    this.clock = Math.max(changes.at(-1)?.time ?? 0, downloads.at(-1) ?? 0);
    this.pending = changes.filter(({ time }) => time > (downloads.at(-1) ?? 0)).length;
    this.reset(
      files.flatMap((file) => file.entries),
      changes.filter(({ time }) => time > lastHeard),
    );
    const isMissing = (change) => change.time <= lastHeard && change.decision && !this.about(change).length;
    this.offerMissing(changes.filter(isMissing), files.at(-1));
  }

  /** Never earlier than what is stored, even if the clock was set back. */
  now() {
    this.clock = Math.max(Date.now(), this.clock + 0.01);
    return this.clock;
  }

  keep(changes) {
    for (const change of changes)
      this.write(`change/${identityOf(change)}`, { ...change, time: this.now(), page: location.pathname });
    this.load();
  }

  get status() {
    return this.pending
      ? { text: `${counted(this.pending, "change")} not yet downloaded`, isSafe: false }
      : { text: "", isSafe: true };
  }

  download() {
    this.load();
    this.write("downloads", [...(this.read("downloads") ?? []), this.now()]);
    saveDecisions("decisions.csv", this.entries);
    this.load();
  }

  /** A line that was deleted on purpose looks like one that never reached the file, so the reader is told. */
  offerMissing(missing, file) {
    if (!missing.length || this.read("dismissed") === file.saved) return hideNotice("missing");
    const dismiss = () => {
      this.write("dismissed", file.saved);
      this.load();
    };
    const text = `${file.name} lacks ${counted(missing.length, "decision")} downloaded from this browser. The page follows the file.`;
    showNotice(
      "missing",
      text,
      button("Bring back", () => this.keep(missing)),
      button("Dismiss", dismiss),
    );
  }

  /** Decisions that were never downloaded, from this file's former documents or from an earlier textmine. */
  offerStranded() {
    const stranded = [...strandedChanges(this.prefix), ...strandedRecords(this.prefix.replace(PREFIX, FIRST_PREFIX))];
    const rescue = () => {
      saveDecisions(
        "earlier-decisions.csv",
        stranded.flatMap(({ entries }) => entries),
      );
      for (const { key, stored } of stranded) localStorage.setItem(key, JSON.stringify({ ...stored, rescued: true }));
      hideNotice("stranded");
    };
    const text = "Decisions that were made in an earlier version of this report have never been downloaded.";
    if (stranded.length) showNotice("stranded", text, button("Download those", rescue));
  }
}

function* strandedChanges(ownPrefix) {
  for (const key of storedKeys(PREFIX).filter((one) => !one.startsWith(ownPrefix) && one.includes("/change/"))) {
    const stored = readStored(key);
    const downloaded = readStored(`${key.split("/change/")[0]}/downloads`)?.at(-1) ?? 0;
    const isStranded = stored?.page === location.pathname && stored.decision && stored.time > downloaded;
    if (isStranded && !stored.rescued) yield { key, stored, entries: [stored] };
  }
}

function* strandedRecords(ownKey) {
  for (const key of storedKeys(FIRST_PREFIX)) {
    const stored = readStored(key);
    const isOurs = stored && !stored.rescued && (`${key}/` === ownKey || stored.page === location.pathname);
    const edits = isOurs ? stored.edits.map(([, edit]) => edit) : [];
    if (edits.some((edit) => !edit.downloaded)) yield { key, stored, entries: edits.flatMap((edit) => edit.entries) };
  }
}

// A browser may forbid storage, and then any use of it throws.
function readStored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function storedKeys(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}
