import pytest

from tests.formats.reading import texts

SENTENCE = "The impeller of a centrifugal pump wears fastest where the water carries sand, so it is checked weekly."
BODY = f"<p>{SENTENCE} {SENTENCE}</p>" * 3


def paragraphs(path):
    return texts(path)[0].split("\n\n")


def test_html_keeps_the_text_and_loses_scripts_and_menus(save):
    page = """<html><head><meta charset="windows-1252"><title>Site</title><style>p {}</style></head>
    <body class="sidebar"><header>Logo</header><nav><ul><li>Home<li>About</ul></nav><div class="menu">Log in</div>
    <article><header><h1>Café news</h1></header><p>Oil <b>pri</b>ces
    rose&nbsp;&amp; fell.<script>var x = "<p>no</p>"</script><!-- no --><p hidden>No</p>
    <ul><li>one<li>two</ul><table><tr><td>left<td>right</table></article><footer>Imprint</footer>"""
    expected = "Café news\n\nOil prices rose & fell.\n\none\n\ntwo\n\nleft\n\nright"
    assert texts(save("a.html", page.encode("cp1252"))) == [expected]


def test_html_with_thousands_of_unclosed_tags_is_read_to_its_end(save):
    assert texts(save("a.html", "<font>a " * 5000 + "end"))[0].endswith("a end")


def test_markdown_loses_markup_and_code(save):
    page = "---\ntitle: No\n---\n# Head\nSome *bold*\n[link](x.md).\n```\ncode\n```\n- a\n- b\n\n|c|d|\n|-|-|\n"
    assert texts(save("a.md", page)) == ["Head\n\nSome bold link.\n\na\n\nb\n\nc\n\nd"]


@pytest.mark.parametrize("tag", ["script", "title", "select", "name"])
def test_a_tag_that_markdown_only_mentions_stays_a_word(save, tag):
    assert texts(save("a.md", f"Use <{tag}> <b>here</b>.\n\nMore.")) == [f"Use <{tag}> here.\n\nMore."]


def test_a_page_is_not_lost_to_its_wrappers_name_or_a_false_declaration(save):
    assert texts(save("a.html", '<div class="page sidebar"><nav>Home</nav><p>Oil rose.</div>')) == ["Oil rose."]
    assert texts(save("b.html", '<meta charset="utf-8">Café'.encode("cp1252")), encoding="cp1252") == ["Café"]


def test_a_wrapper_with_a_sidebars_name_keeps_its_article(save):
    page = '<h1>Acme</h1><div class="layout sidebar"><article><p>Crude oil rose.<p>Gold fell.</article></div>'
    assert paragraphs(save("a.html", page)) == ["Acme", "Crude oil rose.", "Gold fell."]


def test_banners_tags_and_teasers_go(save):
    page = """<div id="cookie-banner">We use cookies to improve your experience.</div><main><article><p>The pump needs
    oil.</article><div class="tags"><a href="/a">pumps</a></div><div class="share">Share this story</div>
    <div class="related"><h2>Most popular</h2><a href="/c">Ten great holiday ideas</a></div></main>"""
    assert texts(save("a.html", page)) == ["The pump needs oil."]


def test_what_lies_beside_the_article_goes_whatever_its_name(save):
    page = f"""<div class="a"><a href="/">Home</a> <a href="/x">Shop</a></div><div class="b"><h1>Pumps</h1></div>
    <div class="c">{BODY}</div><div class="d"><h3>Try it</h3><p>Thirty days for free</p></div>"""
    assert paragraphs(save("a.html", page)) == ["Pumps", *[f"{SENTENCE} {SENTENCE}"] * 3]


def test_a_manual_keeps_its_tables_lists_boxes_and_notes(save):
    page = f"""<div class="navheader"><a href="p">Prev</a></div><div class="sect1"><h2>Seals</h2>
    <div class="sect2" id="comments">{BODY}</div><div class="table"><table><tr><th>Size<td>4 mm</table></div>
    <ul><li><a href="g">Gaskets</a><a href="v">Valves</a></ul><div class="sidebar">Oil them yearly.</div>
    <aside class="footnote">Or monthly.</aside><div role="tabpanel" hidden>On Linux</div></div>"""
    kept = [one for one in paragraphs(save("a.html", page)) if SENTENCE not in one]
    assert kept == ["Seals", "Size", "4 mm", "Gaskets Valves", "Oil them yearly.", "Or monthly.", "On Linux"]
    assert texts(save("a.html", page))[0].count(SENTENCE) == 6


def test_comments_go_with_a_warning_unless_they_are_all_there_is(save, caplog):
    comments = f'<div class="comment">{BODY}</div>' * 5
    assert texts(save("forum.html", f"<h1>Pumps</h1>{comments}"))[0].count(SENTENCE) == 30
    assert not caplog.text
    assert texts(save("blog.html", f"<article>{BODY}</article>{comments}"))[0].count(SENTENCE) == 6
    assert "such as comments" in caplog.text and "blog.html" in caplog.text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Statins lower cholesterol<sup>5</sup> in adults.", "Statins lower cholesterol in adults."),
        ('It needs tests.<sup><a href="#2">[2]</a></sup><sup>[citation needed]</sup> So.', "It needs tests. So."),
        ("It rose in 2019<sup>1,3–5</sup> in the UK<sup>2</sup>.", "It rose in 2019 in the UK."),
        ("It lacks vitamin D<sup>7</sup>.<sup>a</sup>", "It lacks vitamin D."),
        ('See it<a class="footnote-reference" href="#f">[1]</a>.', "See it."),
        ("5 m<sup>2</sup> of CO<sub>2</sub> at 10<sup>3</sup> s<sup>−1</sup>", "5 m² of CO2 at 10³ s⁻¹"),
        ("The 1<sup>st</sup> <sup>13</sup>C peak of Fe<sup>3+</sup>", "The 1st ¹³C peak of Fe³⁺"),
        ("IBM<sup>[14]</sup><sup>: 228</sup> fought COVID-19<sup>3</sup>.", "IBM fought COVID-19."),
        ("E = mc<sup>2</sup> or (x+1)<sup>2</sup>", "E = mc² or (x+1)²"),
        ("<sup>1</sup>A footnote.", "A footnote."),
    ],
)
def test_note_marks_go_and_exponents_stay(save, markup, text):
    assert texts(save("a.html", f"<p>{markup}</p>")) == [text]


def test_code_blocks_go_and_preformatted_prose_stays(save):
    page = f"""<p>Call <code>start()</code>:<pre>if (worn) {{ replace(seal); }}</pre>
    <div class="highlight"><pre># Check the seal first.</pre></div><pre>{SENTENCE}</pre>"""
    assert paragraphs(save("a.html", page)) == ["Call start():", SENTENCE]


def test_markdown_keeps_the_bodies_of_notes_tabs_and_footnotes(save):
    page = """# Setup { #setup data-toc-label="Setup" }

It needs oil.[^1] See [the guide][missing].

!!! warning "Hot surface"

    Never touch it

    === "Linux"

        Fit the *gasket*

        ``` sh
        !!! make install
        ```

Seal

:   A ring

:::tip[Good to know]
It floats
:::

```{note}
It sinks
```

    x = code(1)

[^1]: Use mineral oil

    Or grease
"""
    assert paragraphs(save("a.md", page)) == [
        *["Setup", "It needs oil. See the guide.", "Hot surface", "Never touch it", "Linux", "Fit the gasket"],
        *["Seal", "A ring", "Good to know", "It floats", "It sinks", "Use mineral oil", "Or grease"],
    ]
