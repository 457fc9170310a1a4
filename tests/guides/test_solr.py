import re
from itertools import combinations, product
from pathlib import Path

import pandas as pd

from tests.browsing import browser, read  # noqa: F401

GUIDE = Path(__file__).parents[2] / "docs" / "guides" / "solr.md"
USES = {
    ("picture", "photo", "pic"): ["I took a sharp {} at night.", "Each {} prints well.", "The {} was blurry."],
    ("speakerphone", "speaker phone"): ["The loud {} works in my car.", "A clear {} is included.", "I love the {}."],
    ("screen", "display"): ["The bright {} scratches easily.", "A large {} helps.", "Its color {} cracked."],
    ("battery life",): ["It has a long {} for trips.", "The poor {} annoys me."],
}
SYNONYMS = [set(pair) for words in USES for pair in combinations(words, 2)]


def pairs_in(reader):
    return [set(pair) for pair in zip(reader.column("term"), reader.column("synonym"), strict=True)]


def groups_in(text):
    return {frozenset(line.split(", ")) for line in text.splitlines()}


def test_reviews_become_a_reviewed_solr_file(follow_guide, read, tmp_path):  # noqa: F811
    reviews = [use.format(word) for words, uses in USES.items() for word, use in product(words, uses)]
    reviews = [f"Day {day}: {review}" for day in range(1, 5) for review in reviews]  # a mere copy would count once
    pd.DataFrame({"stars": 4, "title": "Fine", "review": reviews}).to_csv(tmp_path / "reviews.csv", index_label="id")
    rejected = []

    def review(page, accepted):
        reader = read(tmp_path / page)
        wrong = next(pair for pair in pairs_in(reader) if pair not in SYNONYMS)
        assert wrong not in rejected
        rejected.append(wrong)
        for pair, verdict in [(wrong, "Reject"), *((pair, "Accept") for pair in accepted)]:
            reader.page.get_by_label("Search").fill(" ".join(pair))
            reader.click(verdict, pairs_in(reader).index(pair))
        reader.download(tmp_path / "decisions.csv")
        reader.page.evaluate("localStorage.clear()")  # the file alone must carry them on

    follow_guide(
        "guides/solr.md",
        before={
            "-o queries.html": lambda: review("review.html", SYNONYMS[:-1]),
            "textmine export": lambda: review("queries.html", SYNONYMS[-1:]),
        },
        replace={"textmine synonyms": "textmine synonyms --encoder none", "[synonyms]": '[synonyms]\nencoder = "none"'},
    )

    shown = groups_in(re.search(r"```text\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[1])
    assert groups_in((tmp_path / "synonyms.txt").read_text()) == shown
    assert groups_in((tmp_path / "results" / "synonyms.txt").read_text()) == shown
    reader = read(tmp_path / "results" / "report.html")
    assert rejected[0] not in pairs_in(reader)
    assert reader.page.inner_text("#tally").split() == ["5", "accepted", "2", "rejected"]
    assert reader.page.get_attribute("tr[aria-current]", "data-decision") == ""
