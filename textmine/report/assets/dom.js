// Small parts from which every view is built.

/** Make an element. Strings become text nodes, and nothing on this page is ever parsed as HTML. */
export function element(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), children);
}

/** Replace what a node holds. Lists are flattened, and anything false or empty is left out. */
export function fill(node, ...children) {
  const content = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child) content.append(child);
  node.replaceChildren(content);
  return node;
}

export const box = (className, ...children) => element("div", { className }, children);
export const note = (...children) => element("p", { className: "note" }, children);
export const link = (href, ...children) => element("a", { href }, children);
export const button = (label, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, label);
export const labelled = (text, control) => element("label", { className: "field" }, element("span", {}, text), control);

const ICONS = {
  accept: "M3 8.5l3.2 3.2L13 4.8",
  reject: "M4 4l8 8M12 4l-8 8",
  download: "M8 2v8.5M4.5 7L8 10.5 11.5 7M2.5 13.5h11",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  info: "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM8 7.3v4M8 4.8v.1",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  options: "M2 4.5h12M2 11.5h12M6 2.5v4M10.5 9.5v4",
};

export function drawing(path, viewBox, className) {
  const [svg, line] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  line.setAttribute("d", path);
  svg.setAttribute("viewBox", viewBox);
  svg.classList.add(className);
  svg.ariaHidden = "true";
  return fill(svg, line);
}

export const icon = (name) => drawing(ICONS[name], "0 0 16 16", "icon");

/** A quiet button with an icon. Narrow screens show only the icon. */
export function tool(name, label, onclick) {
  return button([icon(name), element("span", {}, label)], onclick, { className: "tool", ariaLabel: label });
}

/** Buttons of which one is pressed. `choices` holds pairs of a value and its label. */
export function segmented(name, choices, chosen, onChoose) {
  const buttons = [...choices].map(([value, label]) => {
    const choose = () => {
      for (const other of buttons) other.ariaPressed = other === one;
      onChoose(value);
    };
    const one = button(label, choose, { ariaPressed: value === chosen });
    return one;
  });
  return element("div", { className: "segmented", role: "group", ariaLabel: name }, buttons);
}

export function menu(name, choices, chosen, onChoose = () => {}) {
  const options = [...choices].map(([value, label]) => element("option", { value, selected: value === chosen }, label));
  return element("select", { ariaLabel: name, onchange: ({ target }) => onChoose(target.value) }, options);
}

export function searchBox(value, onSearch) {
  const oninput = ({ target }) => onSearch(target.value);
  return element("input", { type: "search", placeholder: "Search", ariaLabel: "Search", value, oninput });
}

/** Pairs of a name and a value. */
export function definitions(pairs, className) {
  const entry = ([name, value]) => element("div", {}, element("dt", {}, name), " ", element("dd", {}, value));
  return element("dl", { className }, pairs.map(entry));
}

export function pageHeader(title, explanation, ...more) {
  return element(
    "header",
    {},
    box("title", element("h2", { dir: "auto" }, title), element("p", {}, explanation)),
    more,
  );
}

export function showDialog(title, ...content) {
  const dialog = element("dialog", { ariaLabel: title, onclose: () => dialog.remove() });
  const close = button(icon("reject"), () => dialog.close(), { className: "tool", ariaLabel: "Close" });
  document.body.append(fill(dialog, element("header", {}, element("h3", {}, title), close), content));
  dialog.showModal();
  return dialog;
}

export function showNotice(id, ...content) {
  hideNotice(id);
  document.getElementById("notices").append(element("p", { id }, content));
}

export const hideNotice = (id) => document.getElementById(id)?.remove();

/** Confirm an action, briefly. */
export function announce(text) {
  const message = element("span", {}, text);
  fill(document.getElementById("toast"), message);
  setTimeout(() => message.remove(), 3500);
}

export function copyText(text, what) {
  navigator.clipboard.writeText(text).then(
    () => announce(`Copied ${what}`),
    () => announce("The browser does not allow copying"),
  );
}

export function saveFile(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const saveCanvas = (canvas, name) => canvas.toBlob((picture) => saveFile(`${name}.png`, picture, "image/png"));

/** Give a canvas as many pixels as it has on the screen, clear it, and return its pen. */
export function penOf(canvas) {
  const sharpness = Math.max(2, devicePixelRatio);
  Object.assign(canvas, { width: canvas.clientWidth * sharpness, height: canvas.clientHeight * sharpness });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(sharpness, sharpness);
  pen.textBaseline = "middle";
  return pen;
}

export const FONT = getComputedStyle(document.documentElement).fontFamily;
export const isPhone = () => matchMedia("screen and (max-width: 700px)").matches;
