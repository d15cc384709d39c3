"""Looking into a git repository, and fetching one."""

import re
import tempfile
from pathlib import Path
from typing import Literal

from ledgerhand.changes.plain_files import FileChange
from ledgerhand.errors import LedgerhandError, Refused
from ledgerhand.shell import processes
from ledgerhand.tools.commands import told
from ledgerhand.tools.context import SECRETS, Context
from ledgerhand.tools.files import check_size
from ledgerhand.ui import ApproveAction
from ledgerhand.web.sites import check_where_it_leads, site_of

_SECONDS = 300
# Many of git's other settings name a program for it to run, and a repository brings its own settings.
_HARMLESS = re.compile(
    r"core\.(repositoryformatversion|filemode|bare|logallrefupdates|symlinks|ignorecase|autocrlf|precomposeunicode)"
    r"|user\.(name|email)|remote\..+\.(url|fetch)|branch\..+\.(remote|merge|rebase)|(pull|push|init)\.\w+"
)
_VIEWS = {
    "status": ["status", "--short", "--branch", "--ignore-submodules"],
    "diff": ["diff", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "HEAD"],
    "log": ["log", "--max-count=40", "--date=short", "--format=%h %ad %an %s"],
}


def git(context: Context, show: Literal["status", "diff", "log"], path: str = ".") -> str:
    """The project's git status, uncommitted changes, or recent commits."""
    context.check_excel_first()
    folder, chosen = context.readable("."), context.shown(context.readable(path))
    listed = _git(context, folder, "config", "--local", "--name-only", "--list")
    if listed.status:
        return told(listed)
    if odd := [name for name in listed.output.splitlines() if not _HARMLESS.fullmatch(name)]:
        context.insist(
            ApproveAction("This repository has settings that can make git run a program. Run git", "\n".join(odd))
        )
    unseen = [f":(exclude,glob,icase)**/{name}{below}" for name in SECRETS for below in ("", "/**")]
    return told(_git(context, folder, "--no-optional-locks", *_VIEWS[show], "--", f":(literal){chosen}", *unseen))


def clone_repo(context: Context, url: str, folder: str) -> str:
    """Copy the latest files of a public git repository into a new folder, without its history."""
    target = context.readable(folder)
    if target.exists():
        raise Refused(f"{folder} exists already.")
    context.insist(ApproveAction(f"Copy a repository from {site_of(url)} into {context.shown(target)}", url))
    check_where_it_leads(url)
    with tempfile.TemporaryDirectory(prefix="ledgerhand-", ignore_cleanup_errors=True) as scratch:
        careful = ("http.followRedirects=false", "core.symlinks=false", "credential.helper=")
        options = [word for setting in careful for word in ("-c", setting)]
        cloned = _git(context, Path(scratch), *options, "clone", "--quiet", "--depth=1", "--", url, "copy")
        if cloned.status != 0:
            raise LedgerhandError(told(cloned))
        root = Path(scratch, "copy")
        found = {target / file.relative_to(root): file for file in root.rglob("*") if file.is_file()}
        wanted = {place: file for place, file in found.items() if context.may_see(place)}
        check_size(url, list(wanted.values()))
        changes = [FileChange(context.readable(place), None, file.read_bytes()) for place, file in wanted.items()]
    return context.write_files(f"Copy {len(changes):,} files into {context.shown(target)}", *changes)


def _git(context: Context, folder: Path, *arguments: str) -> processes.Outcome:
    environment = processes.clean_environment(*processes.PERSONAL, "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy")
    command = [
        processes.program("git"),
        "--no-pager",
        "-c",
        "core.hooksPath=/dev/null",
        "-c",
        "core.quotePath=false",
        *arguments,
    ]
    return processes.run(command, folder, environment | {"GIT_TERMINAL_PROMPT": "0"}, _SECONDS, context.job)
