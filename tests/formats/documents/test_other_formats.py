import docx
import pandas as pd
import pytest

import textmine as tm
from tests.formats.reading import read, texts, workbook, zipped
from textmine.errors import InputError, OptionError
from textmine.formats import archives


def relations(**targets):
    entries = (f'<Relationship Id="{id}" Type="x/{kind}" Target="{to}"/>' for id, (kind, to) in targets.items())
    return f"<Relationships>{''.join(entries)}</Relationships>"


def shape(text, role=""):
    return f'<sp><nvSpPr><nvPr><ph type="{role}"/></nvPr></nvSpPr><txBody><p><r><t>{text}</t></r></p></txBody></sp>'


def test_slides_come_in_their_order_with_notes_and_without_footers(save, caplog):
    raised = '<p xmlns="a"><r><t>Seals</t></r><r><rPr baseline="30000"/><t>4</t></r></p>'
    deck = {
        "_rels/.rels": relations(a=("officeDocument", "ppt/p.xml")),
        "ppt/p.xml": '<p xmlns:r="r"><sldIdLst><sldId r:id="b"/><sldId r:id="a"/><sldId r:id="c"/></sldIdLst></p>',
        "ppt/_rels/p.xml.rels": relations(a=("slide", "s/1.xml"), b=("slide", "s/2.xml"), c=("slide", "/ppt/s/3.xml")),
        "ppt/s/1.xml": f"<sld>{raised}{shape('Acme Ltd', 'ftr')}</sld>",
        "ppt/s/2.xml": f"<sld>{shape('Pumps')}</sld>",
        "ppt/s/3.xml": "<sld/>",
        "ppt/s/_rels/2.xml.rels": relations(a=("notesSlide", "../n.xml")),
        "ppt/n.xml": f"<notes>{shape('Speak slowly.')}</notes>",
    }
    assert texts(save("a.pptx", zipped(deck))) == ["Pumps\n\nSpeak slowly.\n\nSeals"]
    assert "1 slide (without text)" in caplog.text and "a.pptx (3)" in caplog.text


def test_word_loses_raised_citations(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for place, piece in enumerate(["It is given here.", "4", " It lowers cholesterol", "5", " by 2 mg/m", "2", "."]):
        paragraph.add_run(piece).font.superscript = bool(place % 2)
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["It is given here. It lowers cholesterol by 2 mg/m²."]


ODT = """<d><style name="T1"><text-properties text-position="super 58%"/></style><body><tracked-changes><p>Gone</p>
</tracked-changes><h>Pumps</h><p>They<s/>wear<note><note-citation>1</note-citation><note-body><p>In sand.</p>
</note-body></note> fast<span style-name="T1">2</span>.<annotation><p>Sure?</p></annotation></p></body></d>"""
EPUB = {
    "META-INF/container.xml": '<c><rootfile full-path="b/book.opf"/></c>',
    "b/book.opf": """<package><manifest><item id="1" href="one%20a.xhtml"/><item id="2" href="two.xhtml"/>
    <item id="n" href="nav.xhtml" properties="nav"/></manifest>
    <spine><itemref idref="n"/><itemref idref="2"/><itemref idref="1"/></spine></package>""",
    "b/one a.xhtml": "<html><head><title/></head><body><p>They wear fast.</p><p>In sand.</p></body></html>",
    "b/two.xhtml": "<h1>Pumps</h1>",
}
JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "jats.dtd"><article><front><article-meta><title-group>
<article-title>Pumps</article-title></title-group><aff>Oslo</aff></article-meta></front><body><p>They
wear<fig><label>Fig 1</label><caption><p>In&nbsp;sand.</p></caption></fig> fast [<xref ref-type="bibr">1</xref>,
<xref ref-type="bibr">2</xref>].</p></body><back><ref-list><ref>Doe 2001</ref></ref-list></back></article>"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>An edition</title></teiHeader><text><body>
<head>Pumps</head><p>They <choice><sic>ware</sic><corr>wear</corr></choice><note>In sand.</note><fw>12</fw>
fa<lb break="no"/>st.</p></body></text></TEI>"""
SAME_TEXT = {
    "a.odt": zipped({"META-INF/manifest.xml": "<m/>", "content.xml": ODT.replace("\n", "")}),
    "a.rtf": r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}Pumps\par They wear fast{\super 2}.\cell In\~sand.\cell\row}",
    "a.epub": zipped(EPUB),
    "a.nxml": JATS,
    "jats.xml": JATS,
    "tei.xml": TEI,
}


@pytest.mark.parametrize("name", SAME_TEXT)
def test_each_format_gives_its_running_text(save, name):
    assert texts(save(name, SAME_TEXT[name])) == ["Pumps\n\nThey wear fast.\n\nIn sand."]


@pytest.mark.parametrize("name", [*SAME_TEXT, "a.pptx", "a.tmx", "a.xlf", "a.eml", "a.mbox"])
def test_a_broken_file_is_refused_with_its_name(save, name):
    for content in ("plain words", SAME_TEXT.get(name, "<a><b>")[:-30] or zipped({"other": ""})):
        with pytest.raises(InputError, match=f"{name}: it is damaged"):
            read(save(name, content))


@pytest.mark.parametrize("suffix", ["pptx", "odt", "epub"])
def test_packages_have_the_limit_on_expansion(save, monkeypatch, suffix):
    monkeypatch.setattr(archives, "FREE_EXPANSION", 10_000)
    with pytest.raises(InputError, match="times its size"):
        read(save(f"a.{suffix}", zipped({"content.xml": "a" * 2_000_000})))


def test_rtf_follows_its_code_page_and_keeps_emoji(save):
    assert texts(save("a.rtf", rb"{\rtf1\ansi\ansicpg1251 \'e4" + b"\xe0" + rb" \u-10179?\u-8704?}")) == ["да 😀"]


def test_other_xml_is_named(save, caplog):
    assert not read(save("a.xml", "<settings/>"))
    assert "unknown kind of XML" in caplog.text


TRANSLATIONS = {
    "a.tmx": """<tmx><header srclang="en-GB"/><body><tu><tuv xml:lang="de-DE"><seg>Die Pumpe</seg></tuv>
    <tuv xml:lang="EN-GB"><note>No</note>
    <seg>The <bpt>&lt;b></bpt>pump<ept>&lt;/b></ept></seg></tuv></tu></body></tmx>""",
    "a.xlf": """<xliff><file source-language="en" target-language="de"><body>
    <trans-unit><source>The <g>pump</g></source>
    <target>Die Pumpe</target><alt-trans><target>No</target></alt-trans></trans-unit></body></file></xliff>""",
    "a.xliff": """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de"><file><unit><segment>
    <source>The <pc>pump</pc></source><target>Die Pumpe</target></segment></unit></file></xliff>""",
}


@pytest.mark.parametrize("name", TRANSLATIONS)
def test_a_translation_gives_one_languages_side(save, caplog, name):
    path = save(name, TRANSLATIONS[name])
    assert texts(path, language="de") == ["Die Pumpe"]
    assert not caplog.text
    assert texts(path) == ["The pump"]
    assert f"{name} (de)" in caplog.text
    with pytest.raises(InputError, match=r"no text in fr.*de"):
        read(path, language="fr")


HEADER = "From: Ann <ann@example.org>\nDate: Fri, 1 Mar 2024 09:00:00 +0100\nSubject: Re: Pump\n"


@pytest.mark.parametrize(
    "body",
    [
        "\nIt is new.\n\nOn 1 Mar 2024, Bob <bob@example.org> wrote:\n> Is it old?\n>> Hello\n",
        "\nAm 1. März 2024 um 08:00 schrieb Bob <\nbob@example.org>:\n\n> Is it old?\n\nIt is new.\n-- \nAnn\n",
        "\nIt is new.\n\n-----Original Message-----\nFrom: Bob\nSent: Friday\n\nIs it old?\n",
        "\nIt is new.\n\nVon: Bob\nGesendet: 1. März 2024 08:00\nAn: Ann\nBetreff: Pump\n\nIs it old?\n",
        'Content-Type: text/html\n\n<p>It is new.</p><div class="gmail_quote">Bob wrote:<blockquote>Is it old?',
        "Content-Transfer-Encoding: base64\n\nSXQgaXMgbmV3Lg==\n",
    ],
)
def test_a_reply_is_read_without_what_it_quotes(save, body):
    (document,) = read(save("a.eml", (HEADER + body).replace("\n", "\r\n")))
    assert (document.text, document.metadata["date"]) == ("It is new.", "2024-03-01")


def test_a_mailbox_gives_each_message_and_names_attachments(save, caplog):
    start = "From ann@example.org Fri Mar  1 09:00:00 2024\n"
    first = "Subject: =?utf-8?q?Caf=C3=A9?=\n\nThe parts are:\nSeal: 2\n\n>From now on, wait.\n\n"
    second = """Subject: Fwd: Pump\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee this.\n
---------- Forwarded message ---------\nFrom: Bob\nTo: Ann\n\nIt leaks.
--b\nContent-Type: application/pdf\nContent-Disposition: attachment; filename=plan.pdf\n\nx\n--b--\n"""
    assert [(one.name, one.text.split()) for one in read(save("a.mbox", start + first + start + second))] == [
        ("a.mbox:1", ["Café", "The", "parts", "are:", "Seal:", "2", "From", "now", "on,", "wait."]),
        ("a.mbox:2", ["See", "this.", "It", "leaks."]),
    ]
    assert "a.mbox (plan.pdf)" in caplog.text


def test_cells_lose_code_and_colour_codes(save):
    cells = {
        "It fails:\n```py\nx = f(1)\n```\nWhy?": "It fails:\n\nWhy?",
        "<p>Tests<sup>2</sup></p><pre><code>x = f(1)</code></pre>": "Tests",
        "\x1b[32mPassed\x1b[0m": "Passed",
    }
    assert texts(save("a.csv", pd.DataFrame({"text": list(cells)}).to_csv(index=False))) == list(cells.values())


def baskets(source, **options):
    found = tm.mine_itemsets(tm.load_corpus(source, **options), min_count=2, kind="all")
    return {frozenset(items): count for items, count in zip(found["items"], found["count"], strict=True)}


def test_baskets_by_row_or_by_column_keep_their_items_as_given(save):
    rows = [["Whole milk", "rolls/buns"], ["the"], ["rolls/buns", "jam", "Whole milk"]]
    long = pd.DataFrame([(order, item, "north") for order, row in enumerate(rows) for item in row])
    long = long.set_axis(["Order", "product", "region"], axis=1).sort_values("product")
    expected = {frozenset(items): 2 for items in (["Whole milk"], ["rolls/buns"], rows[0])}
    assert baskets(save("a.csv", "\n".join(map(";".join, rows))), format="baskets") == expected
    assert baskets(save("a.xlsx", workbook(A=[["Item 1", "Item 2"], *rows])), format="baskets") == expected
    columns = {"basket_column": "order", "item_column": "product"}
    path = save("b.csv", long.to_csv(index=False))
    assert baskets(long, **columns) == baskets(path, **columns) == expected
    assert read(path, **columns)[0].metadata["region"] == "north"
    with pytest.raises(OptionError, match="together"):
        read(path, basket_column="order")
    with pytest.raises(InputError, match="Did you mean 'product'"):
        read(path, basket_column="order", item_column="produkt")


def test_multiword_tokens_read_as_they_were_written(save):
    words = "1 Er, 2-3 zum, 2 zu, 3 dem, 4 Arzt, 5-6 can't, 5 ca, 6 n't, 7-8 im, 7 in, 8 dem"
    lines = ["\t".join([*word.split(), *"_" * 8]) for word in words.split(", ")]
    (line,) = tm.concordance(save("a.conllu", "\n".join(lines)), for_=["Arzt"]).itertuples()
    assert (line.left.strip(), line.match, line.right.strip()) == ("Er zum", "Arzt", "can't im")


def test_a_message_that_states_no_encoding_is_not_guessed_at(save):
    path = save("a.eml", f"{HEADER}\nCafé".encode("cp1252"))
    with pytest.raises(InputError, match=r"message 1, line 1: it is not UTF-8.*encoding cp1252"):
        read(path)
    assert texts(path, encoding="cp1252") == ["Café"]


def test_baskets_that_are_read_as_a_table_get_the_remedy(cli, tmp_path):
    (tmp_path / "shop.csv").write_text("tea,milk\nbread,jam\ntea,milk\ntea,milk,sugar\n")
    assert "--format to baskets" in cli("itemsets", tmp_path / "shop.csv").err
