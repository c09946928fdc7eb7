"""What a student's attempts have earned. The page and `qviz grade` both work it out here."""

from collections.abc import Callable
from dataclasses import dataclass, field

from qviz.errors import InputError
from qviz.lessons.lesson import Challenge, Choice, Lesson, Number, Question
from qviz.lessons.numbers import is_near
from qviz.lessons.progress import Attempt, Work

IMPOSSIBLE = "It cannot be done"
Meets = Callable[[Challenge, Attempt], bool]


@dataclass
class Mark:
    question: Question
    is_right: bool = False
    last: Attempt | None = None  # The right one, or else the latest.
    wrong: list[str] = field(default_factory=list)  # The different wrong answers, in order.
    attempts: int = 0
    set_aside: int = 0  # Attempts that are not at the question as it now stands, for this student.

    @property
    def points_left(self) -> float:
        return self.question.points * max(1 - len(self.wrong) / self.question.tries, 0)

    @property
    def score(self) -> float:
        return self.points_left if self.is_right else 0.0


def as_the_page_found(challenge: Challenge, attempt: Attempt) -> bool:
    return attempt.seemed_met and len(attempt.found) == len(challenge.needs)


def marks_for(lesson: Lesson, work: Work, meets: Meets = as_the_page_found) -> list[Mark]:
    """`lesson` is the student's own, from `for_student`."""
    answers = zip(lesson.questions, work.answers_to(lesson.questions), strict=True)
    return [_mark(lesson, q, given.attempts if given else [], meets) for q, given in answers]


def _mark(lesson: Lesson, question: Question, attempts: list[Attempt], meets: Meets) -> Mark:
    """A run that falls short costs nothing, since trying things is the point of a challenge."""
    mark = Mark(question)
    for attempt in attempts:
        if (is_right := _is_right(lesson, question, attempt, meets)) is None:
            mark.set_aside += 1
            continue
        mark.is_right, mark.last, mark.attempts = is_right, attempt, mark.attempts + 1
        if is_right:
            break
        if (
            said := IMPOSSIBLE if attempt.impossible else attempt.answer
        ) and said not in mark.wrong:
            mark.wrong.append(said)
    return mark


def _is_right(lesson: Lesson, question: Question, attempt: Attempt, meets: Meets) -> bool | None:
    """None if the attempt does not answer this question."""
    is_own = lesson.needs_a_name(question) and not attempt.impossible
    if is_own and attempt.seed != lesson.recipe.settings.seed:
        return None
    if isinstance(question, Choice):
        option = question.option(attempt.answer)
        return option.right if option else None
    if isinstance(question, Challenge):
        if attempt.impossible:
            return question.possible is False
        return meets(question, attempt) if attempt.run else None
    assert isinstance(question, Number)
    try:
        return is_near(attempt.answer, question, lesson.recipe)
    except InputError:
        return None


def written_points(points: float) -> str:
    return f"{round(points, 2):g}"


def in_points(points: float) -> str:
    return f"{written_points(points)} point{'s' * (points != 1)}"
