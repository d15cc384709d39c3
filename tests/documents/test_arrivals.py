"""Every kind of file that an invoice arrives in, whole or damaged."""

import io
import random
import threading
from email.message import EmailMessage
from pathlib import Path

import docx
import pypdfium2
import pytest

from ledgerhand import Session, Stopped
from ledgerhand.documents import limits, render_page
from tests.books import ubl, zipped
from tests.invoices.test_reading import HEAD, SUMS, pdf
from tests.made_up import made_up, scanned
from tests.support import ScriptedUI

SAMPLES = Path(__file__).with_name("samples")  # the same invoice, in formats that no library here writes
PAPER = pdf([*HEAD, *SUMS])


def mail(attachment=None):
    message = EmailMessage()
    message["Subject"] = "Your invoice"
    rows = "".join(f"<tr><td>{line.replace('|', '</td><td>')}</td></tr>" for line in (*HEAD, *SUMS))
    message.set_content(
        "See the attachment." if attachment else f"<html><body><table>{rows}</table></body></html>", subtype="html"
    )
    if attachment:
        message.add_attachment(attachment, "application", "pdf", filename="invoice.pdf")
    return bytes(message)


def word():
    document = docx.Document()
    for line in HEAD:
        document.add_paragraph(line.replace("|", "\t"))
    table = document.add_table(len(SUMS), 4)
    for row, line in zip(table.rows, SUMS, strict=True):
        for cell, text in zip(row.cells, line.split("|"), strict=True):
            cell.text = text
    document.save(file := io.BytesIO())
    return file.getvalue()


def picture(kind, turn):
    with pypdfium2.PdfDocument(PAPER) as document:
        document[0].render(2).to_pil().rotate(turn, expand=True, fillcolor="white").save(file := io.BytesIO(), kind)
    return file.getvalue()


ARRIVALS = {
    "attached.eml": lambda: mail(PAPER),
    "in the body.eml": mail,
    "mail in a.zip": lambda: zipped({"x/m.eml": mail(PAPER)}),
    "letter.docx": word,
    "plain.txt": lambda: "\r\n".join((*HEAD, *SUMS)).replace("|", "\t").encode("utf-16"),
    "emoji.txt": lambda: "\n".join((*HEAD, *SUMS, "Thanks 👩\u200d🔧 ✅")).replace("|", "\t").encode(),
    "wrongly named.jpg": lambda: PAPER,
    "outlook.msg": (SAMPLES / "mail.msg").read_bytes,
    "turned.heic": (SAMPLES / "photo.heic").read_bytes,
    "turned.png": lambda: picture("PNG", 93),
}


@pytest.mark.parametrize("name", ARRIVALS)
def test_it_is_read_and_shown(tmp_path, home, name):
    (tmp_path / name).write_bytes(ARRIVALS[name]())
    (reading,) = Session(tmp_path).read([name])
    assert [str(reading.value(field)) for field in ("supplier", "number", "date", "total")] == [
        "Alder Print Ltd",
        "A-900",
        "2026-03-09",
        "120.00",
    ]
    shown = render_page(reading.source, 1, 2, home=home).convert("L")
    assert shown.crop([2 * edge for edge in reading.fields["total"].box]).getextrema()[0] < 128


def test_bad_files_are_named_with_their_cause_and_the_rest_are_read(tmp_path):
    nested = b"x"
    for _ in range(limits.NESTING + 1):
        nested = zipped({"inner.zip": nested})
    files = {
        "a.pdf": b"",
        "b.pdf": PAPER[:300],
        "c.xml": ubl()[:200],
        "d.zip": nested,
        "e.exe": b"MZ",
        "f.pdf": pdf(*[["x"]] * (limits.PAGES + 1)),
        "g.pdf": PAPER,
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    *bad, good, missing = Session(tmp_path).read([".", "gone.pdf"])
    assert good.status == "ready"
    for reading, cause in zip(
        [*bad, missing], ("empty", "damaged", "damaged", "levels deep", "not read", "pages", "not found"), strict=True
    ):
        assert reading.status == "unreadable"
        assert reading.source.path.name in reading.doubts[0].reason
        assert cause in reading.doubts[0].reason


def test_damaged_e_invoices_never_end_in_a_fault_of_ours(tmp_path):
    chance = random.Random(2)
    for number in range(300):
        data = bytearray(ubl())
        start = chance.choice([at for at, byte in enumerate(data) if byte == ord(">")]) + 1
        data[start : start + chance.randint(0, 3)] = chance.choice(
            (b"", b"-", b"e99", b"NaN", b"9" * 40, b"&x;", b"\xff")
        )
        (tmp_path / f"{number}.xml").write_bytes(data)
    readings = Session(tmp_path).read(["."])
    assert len(readings) == 300
    assert [
        doubt.reason for reading in readings for doubt in reading.doubts if "fault in Ledgerhand" in doubt.reason
    ] == []


def test_a_password_is_asked_for_until_it_is_right(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf([*HEAD, *SUMS], encrypt="secret"))
    assert "needs a password" in Session(tmp_path).read(["a.pdf"])[0].doubts[0].reason
    ui = ScriptedUI("wrong", "secret")
    assert Session(tmp_path, ui).read(["a.pdf"])[0].status == "ready"
    assert [question.again for question in ui.questions] == [False, True]


def test_stop_ends_ocr(tmp_path):
    for seed in range(8):
        (tmp_path / f"{seed}.jpg").write_bytes(scanned(made_up(seed).pdf, seed))
    session = Session(tmp_path, ui := ScriptedUI())
    threading.Timer(0.3, session.stop).start()
    with pytest.raises(Stopped):
        session.read(["."])
    assert sum(type(event).__name__ == "InvoiceRead" for event in ui.events) < 8
