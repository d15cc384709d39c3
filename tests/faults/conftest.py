import pytest

from ledgerhand import Session
from tests.books import plain_ledger, ubl
from tests.support import Agreeing

NUMBERS = ["N-1", "N-2", "N-3"]


class Project:
    def __init__(self, folder):
        (folder / "in").mkdir(parents=True)
        self.folder, self.book = folder, plain_ledger(folder / "costs.xlsx")
        self.original = self.book.read_bytes()
        for at, number in enumerate(NUMBERS):
            (folder / "in" / f"{number}.xml").write_bytes(ubl(number=number, net=f"10{at}.00"))

    @property
    def session(self):
        return Session(self.folder, Agreeing())

    @property
    def numbers(self):
        return [row[2] for row in self.session.open(self.book).sheets[0].values() if row[2] in NUMBERS]

    def check_whole(self):
        """Wholly old or wholly new, with a journal that agrees. True where it is new."""
        is_new = self.book.read_bytes() != self.original
        assert self.numbers == NUMBERS * is_new
        assert len(self.session.booked(self.book)) == len(NUMBERS) * is_new
        return is_new

    def check_a_second_run(self):
        self.session.fill(self.book, ["in"])
        assert self.numbers == NUMBERS


@pytest.fixture
def make(tmp_path):
    return lambda name="project": Project(tmp_path / str(name))
