import sys
import textwrap
import zipfile

import docx
import matplotlib
import pytest
from docx.oxml import OxmlElement
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

import spacy_power
from spacy_power import PowerError

PARAGRAPHS = [
    "The Harbour Case",
    "Officer Ward arrested José Ortiz on Monday, and she questioned him for hours before the lawyer Maria Varga "
    "Okoro arrived. Maria thanked the judge & praised the bakers who had sheltered him.",
    "“I didn’t hit her,” José said.",
    "The judge freed him.",
]
TEXT = "\n\n".join(PARAGRAPHS)
BODY = "".join(f"<p>\n {p.replace('&', '&amp;').replace('Maria', '<b>Mar</b>ia')}</p>" for p in PARAGRAPHS)


def write_docx(path):
    document = docx.Document()
    document.add_heading(PARAGRAPHS[0])
    document.add_paragraph(PARAGRAPHS[1])
    document.add_paragraph()
    document.add_table(1, 1).cell(0, 0).text = PARAGRAPHS[2]
    last = document.add_paragraph("The judge ")
    tracked = OxmlElement("w:ins")
    tracked.append(last.add_run("freed him.")._element)
    last._element.append(tracked)
    document.save(path)


def write_pdf(path):
    """Wrap the lines, number the pages, and turn the page in the middle of a sentence."""
    lines = [line for paragraph in PARAGRAPHS for line in [*textwrap.wrap(paragraph, 55), ""]]
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        for number, page in enumerate([lines[:4], lines[4:]], 1):
            figure = Figure()
            for row, line in enumerate(page):
                figure.text(0.1, 0.9 - row * 0.04, line)
            figure.text(0.5, 0.05, str(number))
            pdf.savefig(figure)


def write_rtf(path):
    escaped = "".join(c if c.isascii() else f"\\u{ord(c)}?" for c in "\\par\n".join(PARAGRAPHS))
    path.write_text(r"{\rtf1\ansi{\fonttbl{\f0 Times;}}\f0 " + escaped.replace("\\u233?", "\\'e9") + "}")


def write_html(path):
    page = f"<title>News</title><style>p {{}}</style><nav>Home</nav>{BODY}<!-- ad --><script>hit(him)</script>"
    path.write_text(page, "utf-8")


def write_epub(path):
    first, second = BODY.split("</p>", 1)
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("META-INF/container.xml", '<container xmlns="c"><rootfile full-path="b/book.opf"/></container>')
        items = '<item id="x" href="a%20b.xhtml"/><item id="y" href="z.xhtml"/>'
        book.writestr("b/book.opf", f'<package xmlns="o">{items}<itemref idref="y"/><itemref idref="x"/></package>')
        for name, body in {"a b": second, "z": f"{first}</p>"}.items():
            book.writestr(
                f"b/{name}.xhtml", f'<?xml version="1.0"?><html><head><title/></head><body>{body}</body></html>'
            )


WRITERS = {"docx": write_docx, "pdf": write_pdf, "rtf": write_rtf, "html": write_html, "epub": write_epub}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    (folder / "a.txt").write_text(TEXT, "utf-8")
    for extension, writer in WRITERS.items():
        writer(folder / f"a.{extension}")
    return folder


@pytest.mark.parametrize("extension", WRITERS)
def test_every_format_gives_the_same_text(read, folder, extension):
    corpus = read(folder / f"a.{extension}")
    assert (corpus.texts, corpus.notes) == ({"a": TEXT}, [])


def test_every_format_gives_the_same_events(folder):
    study = spacy_power.analyze(folder, formats="all")
    columns = ["predicate", "role", "mention", "start_char", "power"]
    events = {doc_id: rows[columns].to_csv(index=False) for doc_id, rows in study.events.groupby("doc_id")}
    assert events == dict.fromkeys([f"a.{extension}" for extension in ["txt", *WRITERS]], events["a.txt"])
    assert set(study.documents["text"]) == {TEXT}


def test_a_scanned_pdf_is_named(read, tmp_path):
    write_pdf(tmp_path / "a.pdf")
    figure = Figure()
    figure.figimage([[0, 1], [1, 0]])
    figure.savefig(tmp_path / "scan.pdf")
    with pytest.raises(PowerError, match=r"'scan\.pdf' is scanned.*OCR"):
        read(tmp_path / "scan.pdf")
    corpus = read(tmp_path)
    assert (corpus.ids, corpus.empty) == (["a"], ["scan"])
    assert "is scanned" in corpus.notes[0]


def test_a_missing_library_names_the_extra(read, folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(PowerError, match=r"spacy_power\[formats\]"):
        read(folder / "a.pdf")


def test_html_keeps_its_line_breaks_and_is_never_cut_silently(read, write):
    assert read(write("a.html", "<p>One<br>two</p><pre>a\nb\n\nc</pre>d\ne")).texts == {
        "a": "One\ntwo\n\na\nb\n\nc\n\nd e"
    }
    assert read(write("b.html", "<b>" * 5000 + "She left.")).texts == {"b": "She left."}


def test_a_running_head_interrupts_no_sentence(read, tmp_path):
    with PdfPages(tmp_path / "a.pdf") as pdf:
        for number, line in enumerate(["The officer", "arrested the", "old baker."], 1):
            figure = Figure()
            figure.text(0.1, 0.9, f"The Harbour Case {number}")
            figure.text(0.1, 0.8, line)
            pdf.savefig(figure)
    corpus = read(tmp_path / "a.pdf")
    assert corpus.texts == {"a": "The officer arrested the old baker."}
    assert "recur at the top" in corpus.notes[0]
