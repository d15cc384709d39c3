import re
from pathlib import Path

import pytest

from tests.books import plain_ledger, ubl

ROOT = Path(__file__).parents[1]
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "library.md").read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("number", range(3))
def test_the_library_examples_run(number, tmp_path, monkeypatch, qapp):
    assert len(EXAMPLES) == 3
    plain_ledger(tmp_path / "costs.xlsx")
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox" / "a.xml").write_bytes(ubl())
    monkeypatch.chdir(tmp_path)
    exec(EXAMPLES[number], {})


def test_every_link_in_the_docs_leads_to_a_file():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
