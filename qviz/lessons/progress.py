"""A student's name and attempts. They are kept in the student's browser, and nowhere else."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from qviz.errors import InputError
from qviz.lessons.lesson import Question
from qviz.lessons.needs import Finding
from qviz.typed_json import as_plain, read_as
from qviz.worlds.fields import clean_text

FORMAT = 2
LARGEST_PROGRESS = 1_000_000
ALIKE_ENOUGH = 0.75


@dataclass(frozen=True)
class Attempt:
    """An answer, a run, or the claim that no run can meet a challenge."""

    answer: str = ""  # An option's text, or a number as it was typed.
    option: int = 0  # That option's place, counting from 1.
    seed: int | None = None  # Of the student's own run, if it is about that.
    run: dict[str, Any] | None = None  # How it differs from the lesson's, and its step.
    found: tuple[Finding, ...] = ()  # What the page said of it. It earns nothing.
    impossible: bool = False

    @property
    def seemed_met(self) -> bool:
        return bool(self.found) and all(finding.met for finding in self.found)


@dataclass
class Answered:
    question: str = ""  # Its words, when it was last answered. Format 1 kept none.
    number: int = 1
    attempts: list[Attempt] = field(default_factory=list)


@dataclass
class Work:
    """What a student has done in one lesson."""

    prediction: str = ""
    explained: bool = False
    code: str = ""  # That passed, in the published site's editor.
    passed: bool = False  # Only format 1 sets it, and that kept no run to show how.
    questions: list[Answered] = field(default_factory=list)

    def answers_to(self, questions: Sequence[Question]) -> list[Answered | None]:
        """For each question. They survive its moving, or else a small change to its words."""
        texts = {question.text for question in questions}
        by_text = {each.question: each for each in self.questions}
        by_number = {each.number: each for each in self.questions if each.question not in texts}
        found = []
        for number, question in enumerate(questions, 1):
            other = by_number.get(number)
            is_reworded = other and are_alike(other.question, question.text)
            found.append(by_text.get(question.text) or (other if is_reworded else None))
        return found


def are_alike(stored: str, text: str) -> bool:
    """Whether a sentence was added or removed, or a few letters changed, but no number."""
    shorter, longer = sorted((stored, text), key=len)
    if not stored or (shorter.endswith((".", "?")) and shorter in longer):
        return True
    likeness = SequenceMatcher(None, stored[:500], text[:500], autojunk=False).ratio()
    return likeness >= ALIKE_ENOUGH and re.findall(r"\d+", stored) == re.findall(r"\d+", text)


@dataclass
class Progress:
    current: str = ""
    name: str = ""
    work: dict[str, Work] = field(default_factory=dict)  # By lesson, even one that is not here.
    unread: dict[str, object] = field(default_factory=dict)  # A newer qviz may have stored it.

    def of(self, lesson: str) -> Work:
        return self.work.setdefault(lesson, Work())

    def to_text(self) -> str:
        answers = self.unread | {key: given for key, given in as_plain(self.work).items() if given}
        stored = {"format": FORMAT, "current": self.current, "name": self.name, "answers": answers}
        return json.dumps(stored, separators=(",", ":"))

    def make_room(self) -> None:
        """If it has grown too large, drop the longest runs that fell short. They earn nothing."""
        if (excess := len(self.to_text()) - LARGEST_PROGRESS) <= 0:
            return
        lists = [each.attempts for work in self.work.values() for each in work.questions]
        short = [(a, among) for among in lists for a in among[:-1] if a.run and not a.seemed_met]
        for attempt, among in sorted(short, key=lambda each: -len(str(each[0].run))):
            if excess > 0:
                among.remove(attempt)
                excess -= len(json.dumps(attempt.run, separators=(",", ":")))


def read_name(typed: object) -> str:
    return clean_text("A name", typed)


def read_progress(text: str) -> Progress:
    """Whatever cannot be read counts as no progress."""
    progress = Progress()
    with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        stored = json.loads(text)
        for key, given in stored["answers"].items():
            try:
                progress.work[key] = read_as(Work, _as_format_2(given))
            except (InputError, TypeError, AttributeError):
                progress.unread |= {key: given} if isinstance(given, dict) else {}
        progress.current = current if isinstance(current := stored.get("current"), str) else ""
        progress.name = read_name(stored.get("name", ""))
    return progress


def _as_format_2(given: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had one question, and listed the options that were tried."""
    work = {key: value for key, value in given.items() if key != "answers"}
    if attempts := [{"answer": text} for text in given.get("answers", [])]:
        work["questions"] = [{"attempts": attempts}, *given.get("questions", [])]
    return work
