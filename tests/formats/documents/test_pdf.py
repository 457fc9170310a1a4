import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from tests.formats.reading import texts
from textmine.errors import InputError
from textmine.formats.documents.pdf import read_pdf
from textmine.formats.source import Source
from textmine.options.reading import FileOptions


def paragraphs(path):
    *_, part = read_pdf(Source.of(path), FileOptions())
    return [" ".join(paragraph.split()) for paragraph in part.text.split("\n\n")]


def write_pages(path, pages, header=lambda number: "Annual report of the board", **options):
    canvas = Canvas(str(path), **options)
    for number, lines in enumerate(pages, 1):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(72, 800, header(number))
        canvas.drawString(290, 40, f"Page {number} of {len(pages)}")
        for place, line in enumerate(lines):
            canvas.setFont("Helvetica", 11)
            for column, cell in enumerate(line.split("\t")):
                canvas.drawString(72 + 150 * column, 760 - 14 * place, cell)
        canvas.showPage()
    canvas.save()
    return path


def test_headers_and_page_numbers_go_and_a_sentence_crosses_the_page_end(tmp_path):
    pages = [
        [
            "Outlook",
            "The price of crude oil rose throughout the year, and the",
            "board expects that the consumption in",
        ],
        [
            "Europe will recover when the new inter-",
            "national agreement takes effect.",
            "",
            "Region\tNet sales",
            "• First item",
            "• second item",
        ],
    ]
    assert paragraphs(write_pages(tmp_path / "a.pdf", pages)) == [
        "Outlook",
        "The price of crude oil rose throughout the year, and the board expects that the consumption in "
        "Europe will recover when the new inter- national agreement takes effect.",
        *["Region", "Net sales", "First item", "second item"],
    ]


def test_headers_that_change_with_the_section_go_too(tmp_path):
    topics = ["wheat", "maize", "barley", "rice", "millet"]
    pages = [[f"This page is about {topic}, which is grown", f"wherever {topic} can be sold."] for topic in topics]
    path = write_pages(tmp_path / "a.pdf", pages, lambda number: f"{topics[number - 1].upper()} {number + 10}")
    assert " ".join(paragraphs(path)) == " ".join(line for page in pages for line in page)


def test_a_body_that_is_alike_on_every_page_is_no_header(tmp_path):
    pages = [[f"Pump number {number} was inspected."] for number in range(4)]
    path = write_pages(tmp_path / "a.pdf", pages, lambda number: "")
    assert " ".join(paragraphs(path)) == " ".join(page[0] for page in pages)


def test_a_footnote_interrupts_no_sentence(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    text = canvas.beginText(72, 760)
    text.textOut("Prices rose.")
    text.setRise(5), text.setFont("Helvetica", 7), text.textOut("1"), text.setRise(0), text.setFont("Helvetica", 12)
    text.textOut(" The CO2 market then")
    canvas.drawText(text)
    canvas.setFont("Helvetica", 8), canvas.drawString(72, 60, "See the appendix."), canvas.showPage()
    canvas.drawString(72, 760, "fell for the rest of the year."), canvas.save()
    assert paragraphs(tmp_path / "a.pdf") == [
        "Prices rose. The CO2 market then fell for the rest of the year.",
        "See the appendix.",
    ]


def test_a_scan_and_a_password_are_named(tmp_path):
    Image.new("L", (50, 50)).save(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match=r"scan\.pdf.*scanned.*OCR"):
        paragraphs(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match="password"):
        paragraphs(write_pages(tmp_path / "locked.pdf", [["Words."]], encrypt="secret"))


def draw(path, lines):
    """Each line is its place, its font and its pieces. Every second piece is raised."""
    canvas = Canvas(str(path))
    for (x, y), (font, size), *pieces in lines:
        text = canvas.beginText(x, y)
        for place, piece in enumerate(pieces):
            text.setRise(4 * (place % 2)), text.setFont(font, size * (0.6 if place % 2 else 1)), text.textOut(piece)
        canvas.drawText(text)
    canvas.save()
    return path


BODY, SMALL, CODE = ("Helvetica", 11), ("Helvetica", 8), ("Courier", 11)


def test_citations_go_while_exponents_and_accents_stay(tmp_path):
    line = (72, 700), BODY, "Schr¨odinger grew palms.", "1,2", " They cover 5 m", "2", " of marsh", "10-12", " here."
    assert paragraphs(draw(tmp_path / "a.pdf", [line])) == ["Schrödinger grew palms. They cover 5 m² of marsh here."]


def test_a_sentence_runs_past_a_columns_notes_and_a_caption(tmp_path):
    lines = [
        ((72, 700), BODY, "The leaves of the palm were dried in"),
        ((72, 686), BODY, "the sun and then were ground to a"),
        ((72, 100), SMALL, "Write to the first author."),
        ((320, 700), SMALL, "Table 1. Yields"),
        ((320, 660), BODY, "powder, which was soaked in water"),
        ((320, 646), BODY, "for a week."),
    ]
    assert paragraphs(draw(tmp_path / "a.pdf", lines))[0] == " ".join(line[2] for line in lines if line[1] == BODY)


def test_a_listing_is_no_prose(tmp_path):
    lines = [(BODY, "Run this:"), (CODE, "for seal in pump:"), (CODE, "    check(seal)"), (BODY, "Then stop.")]
    path = draw(tmp_path / "a.pdf", [((72, 700 - 14 * place), *line) for place, line in enumerate(lines)])
    assert " ".join(paragraphs(path)) == "Run this: Then stop."


def test_pages_without_text_are_counted(tmp_path, caplog):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.drawString(72, 700, "Annual report of the board."), canvas.showPage()
    for stamp in ("", "Scanned by ScanApp"):
        (
            canvas.drawInlineImage(Image.new("L", (5, 5)), 0, 0, 595, 842),
            canvas.drawString(9, 9, stamp),
            canvas.showPage(),
        )
    canvas.save()
    assert texts(tmp_path / "a.pdf") == ["Annual report of the board."]
    assert "2 pages (without text)" in caplog.text and "a.pdf (2, 3)" in caplog.text and "OCR" in caplog.text
