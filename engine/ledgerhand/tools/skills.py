"""Skills: folders with a SKILL.md, of which the model at first sees only the description."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import ledgerhand_resources
from ledgerhand.errors import LedgerhandError, Refused
from ledgerhand.models.messages import untrusted
from ledgerhand.text import decoded
from ledgerhand.tools.context import Context
from ledgerhand.ui import ApproveAction

_IN_A_PROJECT = ("skills", ".agents/skills", ".claude/skills")
_MOST, _LONGEST, _LONGEST_DESCRIPTION = 60, 38_000, 300
_FRONT = re.compile(r"\s*---[ \t]*\r?\n(.*?)\n---", re.DOTALL)


class Skill(NamedTuple):
    description: str
    file: Path
    is_the_projects: bool  # Somebody may have sent it.


def load_skill(context: Context, name: str, file: str = "") -> str:
    """Read a skill's instructions, or another `file` of its folder."""
    skills = _skills(context)
    if name.lower() not in skills:
        raise LedgerhandError(f"There is no such skill.\n{skills_text(context)}")
    skill = skills[name.lower()]
    chosen = (skill.file.parent / file if file else skill.file).resolve()
    if (
        not (chosen.is_relative_to(skill.file.parent.resolve()) and chosen.is_file())
        or chosen.stat().st_size > _LONGEST
    ):
        raise Refused(f"The skill has no file {file or chosen.name} of at most {_LONGEST:,} bytes.")
    text = decoded((context.readable(chosen) if skill.is_the_projects else chosen).read_bytes())[0]
    approved: set[str] = context.held.get("skills", set)
    if skill.is_the_projects and text not in approved:
        context.insist(ApproveAction(f"Follow these instructions from {context.shown(chosen)}", text))
        approved.add(text)
    return text


def skills_text(context: Context) -> str:
    skills = _skills(context).items()
    own, theirs = (
        "\n".join(f"- {name}: {skill.description}" for name, skill in skills if skill.is_the_projects is wanted)
        for wanted in (False, True)
    )
    return f"Skills for load_skill:\n{own}" + (f"\n{untrusted(theirs)}" if theirs else "")


def _skills(context: Context) -> dict[str, Skill]:
    """The person's own replace the app's of the same name. A project's replace none."""
    trusted = (Path(ledgerhand_resources.__file__).parent / "skills", context.gate.home / "skills")
    skills = {name: Skill(text, file, False) for folder in trusted for name, text, file in _described(folder)}
    for name, text, file in (entry for folder in _IN_A_PROJECT for entry in _described(context.gate.folder / folder)):
        if context.may_see(file.resolve()):
            skills.setdefault(name, Skill(text, file, True))
    return skills


def _described(folder: Path) -> Iterator[tuple[str, str, Path]]:
    for file in sorted(file for file in folder.glob("*/*") if file.name.lower() == "skill.md")[:_MOST]:
        import yaml

        name, description = file.parent.name.lower(), "(Its description cannot be read.)"
        with suppress(OSError, yaml.YAMLError, LookupError, TypeError, RecursionError), file.open("rb") as opened:
            front = _FRONT.match(decoded(opened.read(8000))[0])
            facts = {
                key.lower(): value
                for key, value in dict(yaml.load(front[1] if front else "", yaml.BaseLoader) or {}).items()
            }
            description = " ".join(str.split(facts["description"]))
        yield name, description[:_LONGEST_DESCRIPTION], file
