import re
from pathlib import Path
from xml.sax.saxutils import escape

import pandas as pd
from reportlab.platypus import Paragraph, SimpleDocTemplate

from tests.browsing import browser, read  # noqa: F401
from tests.conftest import SAMPLE
from textmine.formats.terminologies.files import read_terminology

GUIDE = (Path(__file__).parents[2] / "docs" / "guides" / "glossary.md").read_text("utf-8")


def table_in_guide(first_column):
    lines = re.search(rf"^\| {first_column} .*?\n\n", GUIDE, re.DOTALL | re.MULTILINE)[0].strip().splitlines()
    header, _, *rows = ([cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines)
    return pd.DataFrame(rows, columns=header)


def print_addresses(folder):
    def running_header(canvas, document):
        canvas.drawString(72, 810, f"Cryptocurrency Review, page {document.page}")

    folder.mkdir()
    for path in sorted(SAMPLE.glob("19[89]*.txt"))[5:16]:
        paragraphs = [Paragraph(escape(line)) for line in path.read_text("utf-8").splitlines() if line.strip()]
        document = SimpleDocTemplate(str(folder / f"{path.stem}.pdf"))
        document.build(paragraphs, onFirstPage=running_header, onLaterPages=running_header)


def rows_for(reader, search):
    reader.page.get_by_label("Search").fill(search)
    return list(zip(*map(reader.column, ("relation", "concept", "candidate")), strict=True))


def test_a_glossary_and_pdfs_become_tbx(follow_guide, read, tmp_path):  # noqa: F811
    table_in_guide("ID").to_excel(tmp_path / "glossary.xlsx", index=False)
    print_addresses(tmp_path / "pdfs")
    *accepted, unused = table_in_guide("Relation").iloc[:, :3].itertuples(index=False, name=None)
    rejected = []

    def review():
        reader = read(tmp_path / "review.html")
        assert unused in rows_for(reader, "unused")
        rejected.append(rows_for(reader, "together in")[0])
        for row, verdict in [(rejected[0], "Reject"), *((row, "Accept") for row in accepted)]:
            reader.click(verdict, rows_for(reader, " ".join(row)).index(row))
        reader.download(tmp_path / "decisions.csv")
        reader.page.evaluate("localStorage.clear()")

    follow_guide(
        "guides/glossary.md",
        before={"-o glossary.tbx": review},
        replace={"textmine enrich": "textmine enrich --encoder none"},
    )

    shown = re.search(r"```xml\n(.*?)```", GUIDE, re.DOTALL)[1]
    assert " ".join(shown.split()) in " ".join((tmp_path / "glossary.tbx").read_text("utf-8").split())
    for name in ("glossary.tbx", "enriched.xlsx"):
        concepts = {concept.name("en"): concept for concept in read_terminology(tmp_path / name).concepts}
        assert list(concepts)[4:] == ["welfare reform", "nuclear weapon"]
        assert concepts["nuclear weapon"].broader == ["P3"]
        assert {label.text for label in concepts["United Nations"].labels} > {"U.N.", "Vereinte Nationen"}
    reader = read(tmp_path / "second.html")
    assert not [row for row in (*rejected, *accepted) if row in rows_for(reader, " ".join(row))]
