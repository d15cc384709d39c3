"""A copy of the project for another program to work on. What it changes comes back through the gate."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from ledgerhand.changes import files
from ledgerhand.changes.backups import digest
from ledgerhand.changes.plain_files import FileChange
from ledgerhand.errors import FileChanged, LedgerhandError, Refused, Stopped
from ledgerhand.tools import excel
from ledgerhand.tools.context import Context, is_litter, is_workbook
from ledgerhand.tools.files import check_size
from ledgerhand.workbook import Sheet, Workbook, edits

MOST_FILES, MOST_BYTES = 20_000, 2_000_000_000


class Mirror:
    def __init__(self, context: Context, folder: Path) -> None:
        """Makes the copy, without key files. Whatever `folder` held is gone."""
        self._context, self.folder, self._project = context, folder.resolve(), context.readable(".")
        found = list(context.walk(self._project))
        if len(found) > MOST_FILES or sum(file.stat().st_size for file in found) > MOST_BYTES:
            raise Refused(f"The project has over {MOST_FILES:,} files or {MOST_BYTES // 10**9} GB, too much to copy.")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for old in folder.iterdir():  # The folder itself stays, as a program may be standing in it.
            shutil.rmtree(old, ignore_errors=True) if old.is_dir() and not old.is_symlink() else old.unlink()
        self._digests: dict[Path, str] = {}
        for file in found:
            context.job.check_stop()
            name = file.relative_to(self._project)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            self._digests[name] = digest(Path(shutil.copy(file, folder / name)).read_bytes())

    def bring_back(self) -> list[str]:
        """A sentence for each proposal. One that is refused does not hold up the others."""
        changed = dict(self._changed())
        check_size("What was changed", [self.folder / name for name, data in changed.items() if data is not None])
        books = [name for name, data in changed.items() if is_workbook(name) and data and name in self._digests]
        groups = [[name for name in changed if name not in books], *([book] for book in books)]
        return [self._propose({name: changed[name] for name in group}, group[0] in books) for group in groups if group]

    def _propose(self, contents: dict[Path, bytes | None], is_a_workbook: bool) -> str:
        context = self._context
        try:
            changes = [self._change(name, data) for name, data in contents.items()]
            if is_a_workbook:
                return self._as_cells(changes[0])
            label = (
                f"Change {context.shown(changes[0].path)}" if len(changes) == 1 else f"Change {len(changes):,} files"
            )
            return context.commit_files(label, *changes, always_ask=None in contents.values())
        except Stopped:
            raise
        except LedgerhandError as error:
            return f"Not taken over: {', '.join(name.as_posix() for name in list(contents)[:10])}. {error}"

    def _change(self, name: Path, data: bytes | None) -> FileChange:
        now = files.read(file := self._context.readable(self._project / name))
        if (None if now is None else digest(now)) != self._digests.get(name):
            raise FileChanged(f"{name.name} was changed in the project meanwhile.")
        return FileChange(file, now, data)

    def _as_cells(self, change: FileChange) -> str:
        """Other programs damage the workbooks that they save, so only values and formulas are taken from theirs."""
        name = change.path.name
        old, new = Workbook(change.before or b"", name), Workbook(change.after or b"", name)
        made: list[edits.Edit] = [edits.AddSheet(sheet.name) for sheet in new.sheets if not old.find_sheet(sheet.name)]
        for sheet in new.sheets:
            before, after = _typed(old.find_sheet(sheet.name)), _typed(sheet)
            differing = (place for place in sorted({*before, *after}) if before.get(place) != after.get(place))
            made += (edits.SetCell(sheet.name, *place, after.get(place)) for place in differing)
        if not made:
            return f"No value or formula of {name} changed, and nothing else is taken over."
        return f"{name}: {excel.apply(self._context, str(change.path), made, 'Edit by another program')}"

    def _changed(self) -> Iterator[tuple[Path, bytes | None]]:
        left = set(self._digests)
        for parent, folders, names in os.walk(self.folder):
            folders[:] = [name for name in folders if not is_litter(name)]
            for file in (Path(parent, name) for name in names if not is_litter(name)):
                left.discard(name := file.relative_to(self.folder))
                # A link would bring back a file that the program itself may not read.
                is_plain = file.resolve() == file and file.is_file() and self._context.may_see(self._project / name)
                if is_plain and digest(data := files.read(file) or b"") != self._digests.get(name):
                    yield name, data
        yield from ((name, None) for name in sorted(left))


def _typed(sheet: Sheet | None) -> dict[tuple[int, int], edits.Content]:
    places = ((row.number, column) for row in sheet.grid.rows() for column in row.cells) if sheet else ()
    cells = ((place, sheet.cell(*place)) for place in places if sheet)
    return {
        place: edits.Formula(cell.formula) if cell.formula else cell.value
        for place, cell in cells
        if cell.formula or cell.stored is not None
    }
