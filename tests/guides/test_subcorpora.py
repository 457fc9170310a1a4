import random

import pandas as pd
import pytest

SPEAKERS = ["Die Kommission", "Das Parlament", "Der Ausschuss", "Die Regierung"]
VERBS = ["fordert", "prüft", "verlangt", "kritisiert"]
# Both months speak of Sicherheit, in different contexts.
SUBJECTS = {
    "januar": ["die Sicherheit der Schiffe im Hafen"] * 3 + ["die Kontrolle der Tanker", "den Schutz der Küste"],
    "februar": ["die Sicherheit der Renten im Alter"] * 3 + ["die Reform der Steuern", "die Würde der Bürger"],
}


@pytest.mark.parametrize("tagged", [True, False], ids=["with a model", "without"])
def test_the_guide(follow_guide, tmp_path, request, tagged):
    choose = random.Random(0).choice
    for month, subjects in SUBJECTS.items():
        (folder := tmp_path / "reden" / month).mkdir(parents=True)
        for day in range(4):
            sentences = (f"{choose(SPEAKERS)} {choose(VERBS)} {choose(subjects)}." for _ in range(55))
            (folder / f"{day}.txt").write_text(" ".join(sentences), "utf-8")
    annotation = f"model={request.getfixturevalue('trained_model')!r}" if tagged else 'language="de"'

    found = follow_guide("guides/subcorpora.md", replace={'model="de_core_news_sm"': annotation})

    rules, changed = found["rules"], found["changed"].set_index("word")
    assert rules["confidence"].loc["schiff → hafen"].fillna(0).tolist() == [1, 0]
    assert rules.index.get_loc("schiff → hafen") < rules.index.get_loc("alter → sicherheit")
    assert changed.index[0] == "sicherheit" and {"schiff", "hafen"} <= set(changed["only_januar"]["sicherheit"])
    keyness = pd.read_json(tmp_path / "words.jsonl", lines=True).set_index("word")["keyness"]
    assert keyness["hafen"] > 100 > abs(keyness["sicherheit"]) and keyness["alter"] < -100 and "die" not in keyness
    assert (tmp_path / "februar" / "network.graphml").exists()
    assert (tmp_path / "januar.pdf").read_bytes().startswith(b"%PDF")
