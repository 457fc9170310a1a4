"""Write the word lists in textmine/languages/data. Needs spacy-lookups-data; the package does not.

The lists are copied because importing them from spaCy takes seconds, and spacy-lookups-data weighs 99 MB.

Usage: extract_word_lists.py
"""

import gzip
import json
import pkgutil
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import spacy.lang
from spacy.lang.tokenizer_exceptions import BASE_EXCEPTIONS
from wordfreq import zipf_frequency

from textmine.languages.english_words import RULES

DATA = Path(__file__).parents[1] / "textmine/languages/data"


def english_table(name: str) -> Any:
    return json.loads(gzip.decompress((files("spacy_lookups_data") / f"data/en_lemma_{name}.json.gz").read_bytes()))


def ambiguous_forms(word_class: str, known: set[str], irregular: dict[str, list[str]]) -> dict[str, list[str]]:
    """The forms for which the first rule that fits gives a rare word, as lense for lenses, and their stems."""
    rules, found = RULES[word_class], {}
    forms = {
        word.removesuffix(new) + old for word in known for old, new in rules if word.isalpha() and word.endswith(new)
    }
    for form in sorted(forms - set(irregular)):
        stems = [form.removesuffix(old) + new for old, new in rules if form.endswith(old)]
        stems = [stem for stem in dict.fromkeys(stems) if stem in known]
        # "hop" would have doubled its consonant, and only a hissing sound takes -es.
        possible = [stem for stem in stems if stem == stems[0] or not _is_ruled_out(form, stem)]
        best = max(possible, key=lambda stem: zipf_frequency(stem, "en") + 1.2 * (stem == stems[0]))
        if word_class == "noun" and form in known and zipf_frequency(form, "en") > zipf_frequency(best, "en") + 1.3:
            found[form] = [form]  # species, physics
        elif best != stems[0] and zipf_frequency(form, "en"):
            found[form] = [best, stems[0]]
    return found


def _is_ruled_out(form: str, stem: str) -> bool:
    if form == stem + "es":
        return not stem.endswith(("s", "x", "z", "ch", "sh", "o"))
    return bool(re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", stem)) and form.startswith(stem)


def lists_of(code: str) -> dict[str, list[str]]:
    defaults = spacy.util.get_lang_class(code).Defaults
    whole = {text for text, tokens in defaults.tokenizer_exceptions.items() if len(tokens) == 1} - set(BASE_EXCEPTIONS)
    abbreviations = {text for text in whole if len(text) > 2 and text[-1] == "." and text[0].isalpha()}
    return {"stop_words": sorted(defaults.stop_words), "abbreviations": sorted(abbreviations)}


def write(name: str, content: Any) -> None:
    text = json.dumps(content, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
    (DATA / name).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    words = {word_class: sorted(listed) for word_class, listed in english_table("index").items()}
    irregular = english_table("exc")
    ambiguous = {name: ambiguous_forms(name, set(listed), irregular[name]) for name, listed in words.items()}
    write("english_words.json.gz", {"words": words, "irregular": irregular, "ambiguous": ambiguous})
    codes = [module.name for module in pkgutil.iter_modules(spacy.lang.__path__) if module.ispkg]
    write("spacy_lists.json.gz", {code: lists_of(code) for code in codes})
