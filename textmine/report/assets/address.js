// The part of the address after #. It holds all that is needed to show a view again, after a reload or Back.

export function addressOf(path, values = {}) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value !== "" && value !== null));
  return `#${path}${query.size ? `?${query}` : ""}`;
}

/** Where words and sentences lead. The workbench fills these in; a report has no such pages. */
export const links = { word: null, sentence: null };

export class Address {
  constructor(hash) {
    const [path, ...query] = hash.slice(1).split("?");
    Object.assign(this, { path, values: Object.fromEntries(new URLSearchParams(query.join("?"))), isCurrent: true });
  }

  toString() {
    return addressOf(this.path, this.values);
  }

  get(name) {
    return Object.hasOwn(this.values, name) ? String(this.values[name] ?? "") : "";
  }

  /** Note the state of the view, without a new step in the history. */
  set(values) {
    Object.assign(this.values, values);
    if (this.isCurrent) history.replaceState(null, "", String(this));
  }

  /** The address of another tab of this view. What belongs to the present tab is left behind. */
  tab(tab) {
    const options = Object.entries(this.values).filter(([name]) => name.startsWith("--"));
    return addressOf(this.path, { ...Object.fromEntries(options), tab });
  }
}
