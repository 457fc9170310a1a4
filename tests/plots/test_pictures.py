from itertools import combinations
from xml.etree import ElementTree

import networkx
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import textmine as tm
from textmine.errors import OptionError
from textmine.plots.pictures import pictures_of

PLOTS = {
    "network": lambda network, **options: tm.plot_network(network, **options),
    "neighbourhood": lambda network, **options: tm.plot_neighbourhood(network, "war", **options),
    "map": lambda network, **options: tm.plot_map(network, **options),
    "dendrogram": lambda network, **options: tm.plot_dendrogram(network, **options),
}


@pytest.fixture(scope="module")
def network(sample):
    return tm.analyze_network(sample, max_words=300, only="louvain")


def texts_of(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("name", PLOTS)
def test_labels_are_legible_and_keep_apart(network, name):
    picture = PLOTS[name](network)
    renderer, texts = FigureCanvasAgg(picture).get_renderer(), picture.axes[0].texts
    boxes = [text.get_window_extent(renderer) for text in texts]
    assert len(texts) > 30 and min(text.get_size() for text in texts) >= 9
    assert all(picture.bbox.contains(*box.p0) and picture.bbox.contains(*box.p1) for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_neighbourhood_shows_the_strongest_associations(sample):
    pairs = tm.count_cooccurrences(sample, max_words=300)
    strongest = pairs.associations("war", examples=0).query("context != 'war'")["context"][:8]
    shown = {text.get_text() for text in tm.plot_neighbourhood(pairs, "wars", labels=8).axes[0].texts}
    assert shown & set(pairs.words) == {"war", *strongest}


def test_a_word_that_is_too_rare_for_the_network_has_a_neighbourhood(network):
    assert "nuclear" in set(network.words["word"]) and "warhead" not in set(network.words["word"])
    assert {"warhead", "nuclear"} <= {
        text.get_text() for text in tm.plot_neighbourhood(network, "warhead").axes[0].texts
    }


def test_islands_keep_apart(network):
    picture = tm.plot_network(network, title="Speeches")
    shores = [shape.get_paths()[0] for shape in picture.axes[0].collections if shape.get_zorder() == 0]
    assert len(shores) == len(network.clusters) and picture.axes[0].texts[0].get_text() == "Speeches"
    assert not any(a.intersects_path(b) for a, b in combinations(shores, 2))


def test_a_picture_is_the_same_each_time_and_shows_in_a_notebook(network, tmp_path):
    for kind in ("svg", "pdf"):
        assert tm.plot_network(network, labels=15).render(kind) == tm.plot_network(network, labels=15).render(kind)
    assert tm.plot_map(network, labels=5)._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(OptionError, match=r"\.svg"):
        tm.plot_map(network, labels=5).save(tmp_path / "map.doc")


def test_words_stay_text(tokens):
    words = ["<script>", r"$\frac$", "a&b", "$x$", "東京"]
    pictures = pictures_of(tm.analyze_network(tokens(" ".join(words)), directed=True))
    assert len(pictures) == 4
    for svg in pictures.values():
        assert set(words) <= set(texts_of(svg)) and "<script" not in svg


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("text", "least"), [("a", 1), ("a b", 1), ("a\nb\nc", 1), ("a b\na c", 1), ("a", 9)])
def test_tiny_networks(tokens, text, least):
    network = tm.analyze_network(tokens(text), min_frequency=least)
    pictures = pictures_of(network)
    for title in ("Word network", "SVD map", "Dendrogram"):
        assert {title, *network.words["word"]} <= set(texts_of(pictures[title]))


def test_the_command_writes_one_picture_or_all(cli, tmp_path):
    (path := tmp_path / "in.dat").write_text("a b\nb c\nc d\n")
    for options, title in [([], "Word network"), (["--picture", "map"], "SVD map"), (["--for", "c"], "of “c”")]:
        assert cli("network", path, "-o", tmp_path / "one.svg", *options).status == 0
        assert title in (tmp_path / "one.svg").read_text("utf-8")
    assert cli("network", path, "-o", tmp_path / "all").status == 0
    assert {file.stem for file in tmp_path.glob("all/*.png")} == set(PLOTS)
    assert "not a word of the corpus" in cli("network", path, "--for", "z", "-o", tmp_path / "z.png").err
    assert cli("network", path, "--picture", "neighbourhood").status == 2


def test_rules_are_a_graph_and_a_picture(cli, tmp_path):
    (path := tmp_path / "in.dat").write_text("a b <c>\na b <c>\na\nb\nd e\nd e\n")
    rules = tm.mine_rules(path, min_count=2, min_confidence=1)
    edges = set(zip(*(tm.rule_graph(rules)[end] for end in ("source", "target")), strict=True))
    assert {("a + b", "<c>"), ("d", "e")} <= edges and len(edges) == len(rules)
    assert set(texts_of(tm.plot_rules(rules).render("svg"))) >= {node for edge in edges for node in edge}
    assert "Rules" in texts_of(tm.plot_rules(rules[:0]).render("svg"))
    assert cli("rules", path, "--min-count", 2, "--min-confidence", 1, "-o", tmp_path / "rules.graphml").status == 0
    assert set(networkx.read_graphml(tmp_path / "rules.graphml").edges) == edges


def test_a_letter_that_the_usual_font_lacks_comes_from_another(caplog):
    letter = "\N{MATHEMATICAL SCRIPT CAPITAL A}"  # in the STIX fonts, which matplotlib brings
    picture = tm.plot_rules(tm.mine_rules([[letter, "b"]], min_count=1))
    picture.render("png")
    assert not caplog.messages
    assert len(next(text for text in picture.axes[0].texts if text.get_text() == letter).get_family()) == 3
