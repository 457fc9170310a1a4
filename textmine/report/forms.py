"""The forms that the words on a page have in the corpus, so that a search for "taxes" finds "tax"."""

from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.corpus import Corpus
from textmine.formats.tables.cells import is_list
from textmine.languages.folding import Fold, Folding


def word_families(corpus: Corpus, tables: list[dict[str, Any]]) -> list[list[str]]:
    """For each word in these tables that has several forms: its lemma and its spellings, regional ones included."""
    vocabulary = corpus.vocabulary
    keys = Folding(corpus.annotation.traits).column(vocabulary.lemma, Fold.CASE | Fold.REGIONAL)
    spellings = (vocabulary.lower, pc.utf8_lower(vocabulary.lemma), keys)
    forms = pd.concat(pa.table({"key": keys, "form": one}).to_pandas() for one in spellings).drop_duplicates()
    forms = forms[forms["key"].duplicated(keep=False)]
    wanted = forms.loc[forms["form"].isin(_words_in(tables)), "key"]
    families: dict[str, list[str]] = {}
    for key, form in forms[forms["key"].isin(wanted)].sort_values(["key", "form"]).to_numpy():
        families.setdefault(key, []).append(form)
    return list(families.values())


def _words_in(tables: list[dict[str, Any]]) -> set[str]:
    words: set[str] = set()
    for column in (column for table in tables for column in table["columns"] if column["kind"] in ("text", "list")):
        texts = pa.array(column["values"])
        while is_list(texts.type):
            texts = pc.list_flatten(texts)
        pieces = pc.split_pattern_regex(pc.utf8_lower(pc.unique(texts.cast(pa.large_string()))), r"[^\pL\pM\pN]+")
        words.update(pc.unique(pc.list_flatten(pieces)).to_pylist())
    return words
