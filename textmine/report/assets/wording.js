// Numbers and names as a reader sees them.

const numberFormats = [];

export function formatNumber(value, decimals = 0) {
  const number = Number(value); // infinity comes as a string
  if (!Number.isFinite(number)) return number > 0 ? "∞" : "−∞";
  numberFormats[decimals] ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  const isTiny = number !== 0 && Math.abs(number) < Math.max(10 ** -decimals, decimals > 4 ? 1e-4 : 0);
  return (isTiny ? number.toExponential(1) : numberFormats[decimals].format(number)).replaceAll("-", "−");
}

export const counted = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
export const spaced = (name) => name.replaceAll("_", " ");
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const documentName = (name) => (/^\d+$/.test(name) ? `document ${name}` : name);
