// What the page tells a reader who has not seen the manual.

const MEANINGS = new Map(
  Object.entries({
    pos: "Part of speech",
    score: "Higher is better. Rows are ranked by it",
    contexts: "Neighbours that both words have; _ stands for the word",
    support: "The share of all units of text that hold the pattern",
    lift: "Confidence divided by what chance would give; 1 means no association",
    conviction: "How many times more often the rule would fail by chance; infinite if it never fails",
    pmi: "Pointwise mutual information: log2 of the observed count over the expected one",
    log_likelihood: "Evidence against the words being independent; higher is stronger",
    chi_square: "Chi-square against independence",
    t: "t-score: the excess over the expected count, in standard deviations",
    c_value: "Frequency, weighted by length, less the uses inside longer terms",
    sm1: "The number of frequent contexts that the two words share",
    sm2: "Shared contexts, as a share of the larger of the two words' sets of contexts",
    sm3: "How alike the two words are in predicting the rest of their shared contexts",
  }),
);

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const counted = (count, noun) => `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
const spaced = (name) => name.replaceAll("_", " ");
const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
