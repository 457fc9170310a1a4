import numpy as np
import pandas as pd

NEUTRAL = [
    *("My sister ordered it.", "The box arrived on Monday.", "It stands near the window.", "We use it daily."),
    *("The colour is grey.", "I read the manual.", "It replaced an older model.", "The shop sent an invoice."),
]
FAULTS = {
    "kettle": ["The lid {} leaks.", "Water leaked {} from under the lid.", "It does not {} switch off."],
    "toaster": ["It {} burns the bread.", "My bread was {} burned.", "The lever {} jams."],
}


def reviews(count=900):
    random = np.random.default_rng(0)
    for _ in range(count):
        product, month, rating = random.choice(list(FAULTS)), random.integers(1, 13), random.integers(1, 6)
        sentences = list(random.choice(NEUTRAL, 2, replace=False))
        if rating <= 2:
            sentences.append(random.choice(FAULTS[product]).format(random.choice(["often", "always", "soon", "still"])))
        if random.random() < month / 20:
            sentences.append("I asked for a refund.")
        yield " ".join(sentences), rating, product, f"2024-{month:02}-{random.integers(1, 29):02}"


def test_reviews_become_findings(follow_guide, tmp_path):
    pd.DataFrame(reviews(), columns=["review", "rating", "product", "date"]).to_csv(
        tmp_path / "reviews.csv", index=False
    )
    variables = follow_guide("guides/reviews.md")

    bad = pd.read_csv("ratings.csv").query("consequent == 'rating=1..2'")
    assert bad["antecedent"].str.contains("leak|lid").any() and not bad["antecedent"].str.contains("sister").any()
    key = pd.read_csv("products.csv").groupby("group")["item"].agg(set)
    assert {"leak", "not_switch"} <= key["kettle"] and "bread" in key["toaster"]
    assert set(variables["rising"]["item"]) == {"ask", "refund"}
    assert set(pd.read_csv("leaks.csv")["product"]) == {"kettle"}
    assert pd.read_csv("findings/trends.csv").equals(pd.read_csv("trends.csv"))
