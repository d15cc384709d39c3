"""What is past a limit is refused under a cap on time and memory, and the batch goes on."""

import json
import struct
import subprocess
import sys
import zipfile
import zlib

import pytest

from ledgerhand.documents import limits
from tests.books import parts_of, plain_ledger, ubl, zipped
from tests.invoices.test_reading import pdf

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are those of Linux")
CPU_SECONDS, MEGABYTES = 20, 1500


def capped(*words):
    limit = f'ulimit -t {CPU_SECONDS} -d {MEGABYTES * 1000}; exec "$@"'
    command = ["sh", "-c", limit, "sh", sys.executable, "-m", "ledgerhand", *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def sparse(path):
    with path.open("wb") as file:
        file.write(b"%PDF-1.4")
        file.truncate(5_000_000_000)


def bomb(path, name="a.pdf", others=(), start=b"", megabytes=1100):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for other, data in dict(others).items():
            if other != name:
                archive.writestr(other, data)
        with archive.open(name, "w") as member:
            member.write(start)
            for _ in range(megabytes):
                member.write(b" " * 1_000_000)


def vast_picture(path):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", 60_000, 60_000, 8, 2, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(bytes(999))) + chunk(b"IEND", b""))


def nested_mail(path):
    path.write_bytes(
        b"From: a@example.org\nSubject: a\nMIME-Version: 1.0\nContent-Type: message/rfc822\n\n" * 3000
        + b"Subject: b\n\nhi"
    )


def word_bomb(path):
    import docx

    docx.Document().save(path)
    bomb(path, "word/document.xml", parts_of(path.read_bytes()), b"<w>")


LAUGHS = (
    '<!DOCTYPE a [<!ENTITY e0 "ha">'
    + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    + "]><a>&e12;</a>"
)
CASES = {
    "large.pdf": (sparse, "larger than"),
    "pages.pdf": (lambda path: path.write_bytes(pdf(*[["x"]] * 5 * limits.PAGES)), "pages"),
    "letters.pdf": (
        lambda path: path.write_bytes(pdf([], draw=lambda c: [c.drawString(n, n, f"{n} " * 300) for n in range(700)])),
        "characters",
    ),
    "pixels.png": (vast_picture, "pixels"),
    "bomb.zip": (bomb, "MB"),
    "many.zip": (lambda path: path.write_bytes(zipped(dict.fromkeys(map(str, range(20_000)), b""))), "5,000 files"),
    "bomb.docx": (word_bomb, "MB"),
    "nested.eml": (nested_mail, "nested.eml"),
    "laughs.xml": (lambda path: path.write_text(f'<?xml version="1.0"?>{LAUGHS}'), "laughs.xml"),
    "deep.xml": (
        lambda path: path.write_text('<?xml version="1.0"?>' + "<a>" * 200_000 + "</a>" * 200_000),
        "deep.xml",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_document(tmp_path, name):
    write, cause = CASES[name]
    write(tmp_path / name)
    (tmp_path / "z.xml").write_bytes(ubl())
    done = capped("read", tmp_path, "--json")
    *_, refused, good = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, refused["status"], good["status"]) == (3, "unreadable", "ready")
    assert cause in refused["reasons"][0]
    assert "fault in Ledgerhand" not in refused["reasons"][0]


@pytest.mark.parametrize("kind", ["large", "bomb", "far cell"])
def test_a_workbook(tmp_path, kind):
    book, sheet = plain_ledger(tmp_path / "costs.xlsx"), "xl/worksheets/sheet1.xml"
    parts = parts_of(book.read_bytes())
    far = parts[sheet].replace(b"</sheetData>", b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>')
    {
        "large": sparse,
        "bomb": lambda path: bomb(path, sheet, parts),
        "far cell": lambda path: path.write_bytes(zipped(parts | {sheet: far})),
    }[kind](book)
    (tmp_path / "a.xml").write_bytes(ubl())
    done = capped("fill", book, tmp_path / "a.xml", "--yes")
    assert (done.returncode, "costs.xlsx" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
