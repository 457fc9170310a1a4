import random

import pytest

import textmine as tm
from tests.conftest import SAMPLE
from textmine.corpus.selection import Selection
from textmine.options.corpus import SelectionOptions

NAMES = ["Ann Lee", "Bo", "Carla Van Dyke", "Dev Patel", "Eve", "Finn Olsen", "Gus Acme Holdings", "Hal", "Ida Berg"]
STORIES = [f"The {thing} broke." for thing in ("pump", "valve", "seal", "hose", "fan", "belt", "cog", "rod", "gear")]


def counted(texts, **options):
    corpus = tm.load_corpus([tm.Document(text, metadata={"n": n}) for n, text in enumerate(texts)])
    masks = [
        (part.in_scope.nonzero()[0] + part.first_sentence)
        for part in Selection(corpus, SelectionOptions(**options)).parts
    ]
    return corpus.sentences(masks[0]).text.tolist()


@pytest.mark.parametrize(
    "footer",
    [
        "The views in this report are those of {} alone and must not be taken as advice to buy or sell anything.",
        "This message is private and meant only for you. Please delete it if it came by mistake.",
        "Any questions? Please write to {} today. No part of this page may be copied or stored without our consent.",
    ],
)
def test_a_footer_counts_once(footer):
    texts = [f"{story} {footer.format(name)}" for story, name in zip(STORIES, NAMES, strict=True)]
    assert " ".join(counted(texts)) == " ".join([texts[0], *STORIES[1:]])
    assert " ".join(counted(texts, boilerplate="keep")) == " ".join(texts)
    assert " ".join(counted(texts, where="n>=7")) == f"{texts[7]} {STORIES[8]}"


def test_a_syndicated_story_counts_once_but_what_is_added_to_it_counts():
    story = "Dam bursts\n\nThe old dam above the town gave way at night after three days of heavy rain. Nobody died."
    edited = story.replace("heavy", "hard") + " Our reporter saw it."
    assert counted([story, story, edited])[3:] == ["Our reporter saw it."]


def test_a_retweet_counts_once():
    tweet = "Stuck on the tarmac again. No food, no water and no word from the crew!"
    assert len(counted([tweet, f"RT @ann: {tweet}", f"RT @bo: https://t.co/x1 s{tweet[1:]}"])) == 2


def test_short_answers_and_different_sentences_all_count():
    frame = "The nurse said that the {} had been {} to the ward late in the evening."
    texts = 20 * ["Great product. Would buy again."] + [frame.format("drug", "sent"), frame.format("patient", "moved")]
    assert len(counted(texts)) == 42


@pytest.mark.parametrize(
    ("form", "fillings"),
    [
        ("A customer called us today to say that the {} in the main unit has stopped working.", 4 * ["pump", "fan"]),
        (
            "The customer reports that {} crashes on startup after the latest update was installed.",
            4 * ["Zoom", "Word"],
        ),
        ("The drug was {}found to lower the risk of stroke in older patients with diabetes and gout.", ["", "not "]),
    ],
)
def test_documents_that_are_a_form_filled_in_all_count(form, fillings):
    texts = [form.format(filling) for filling in fillings]
    assert counted(texts) == texts


def test_a_comment_before_a_retweet_or_one_changed_copy_makes_no_form():
    tweet = "The council has voted to close the old library on the high street early next spring"
    assert len(counted([f"{comment} RT @ann: {tweet}" for comment in ("", "Sad", "Wow", "Shame")])) == 1
    assert len(counted([tweet.replace("old", "odd"), *9 * [tweet]])) == 1


def test_a_footer_in_capitals_counts_once():
    footer = "THIS MESSAGE IS MEANT ONLY FOR {} AND MUST NOT BE COPIED OR SENT ON TO ANY OTHER PERSON."
    texts = [f"{story} {footer.format(name)}" for story, name in zip(STORIES, ("ANN", "BO", "EVE"), strict=False)]
    assert len(counted(texts)) == 4


def test_equal_short_answers_are_no_part_of_their_footer():
    footer = "This review was collected as part of a promotion and the reviewer got the item free."
    assert len(counted([f"{answer} {footer}" for answer in 5 * ["Great product.", "It broke."]])) == 11


def test_within_one_document_only_many_copies_are_boilerplate():
    line = "We shall go on to the end and we shall never give up the fight. "
    assert [len(counted([line * times])) for times in (3, 10)] == [3, 1]


def test_the_summary_says_what_counted_once_whatever_the_shards(tmp_path):
    sentences = (SAMPLE / "1946-Truman.txt").read_text().split(". ")[:150]
    chance = random.Random(0)
    texts = [". ".join(sentences[start : start + 4]) for start in chance.choices(range(146), k=60)]
    documents = [tm.Document(text.replace(" the ", " a ", chance.randrange(2))) for text in texts]
    found = [tm.concordance(tm.load_corpus(documents, shard_size=size, workers=1), "of") for size in (2000, 10**6)]
    assert found[0].equals(found[1]) and found[0].attrs == found[1].attrs
    assert found[0].attrs["summary"]["boilerplate_copies_set_aside"] > 60
    assert found[0].attrs["summary"]["most_copied"].endswith(" times)")
