"""What a student's attempts have earned. The page and `qviz grade` both work it out here."""

from collections.abc import Callable
from dataclasses import dataclass, field

from qviz.errors import InputError
from qviz.lessons.lesson import Challenge, Choice, Lesson, Number, Option, Question
from qviz.lessons.numbers import is_near, read_number
from qviz.lessons.progress import Attempt, Work, are_alike

IMPOSSIBLE = "It cannot be done"
OTHER_NAME, CHANGED = "under another name", "before the question was changed"
Meets = Callable[[Challenge, Attempt], bool]


@dataclass
class Mark:
    question: Question
    is_right: bool = False
    last: Attempt | None = None  # The right one, or else the latest.
    wrong: list[str] = field(default_factory=list)  # The different wrong answers, in order.
    attempts: int = 0
    set_aside: str = ""  # Why an attempt does not count, if any does not.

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
    mark, seed = Mark(question), lesson.recipe.settings.seed
    for attempt in attempts:
        if lesson.needs_a_name(question) and attempt.seed != seed and not attempt.impossible:
            mark.set_aside = OTHER_NAME
            continue
        said, is_right = _judge(lesson, question, attempt, meets)
        if said is None or (said and attempt.seemed_met and not is_right):
            mark.set_aside = CHANGED
            continue
        mark.is_right, mark.last, mark.attempts = is_right, attempt, mark.attempts + 1
        if is_right:
            break
        if said and said not in mark.wrong:
            mark.wrong.append(said)
    return mark


def _judge(
    lesson: Lesson, question: Question, attempt: Attempt, meets: Meets
) -> tuple[str | None, bool]:
    """What the attempt says, and whether that is right. A run says "", and no answer None."""
    if isinstance(question, Choice):
        option = option_of(question, attempt)
        return (option.text, option.right) if option else (None, False)
    if isinstance(question, Challenge):
        if attempt.impossible:
            return IMPOSSIBLE, question.possible is False
        return ("", meets(question, attempt)) if attempt.run else (None, False)
    assert isinstance(question, Number)
    try:
        number = read_number(attempt.answer)
    except InputError:
        return None, False
    return f"{number:.12g}", is_near(number, question, lesson.recipe)


def option_of(question: Choice, attempt: Attempt) -> Option | None:
    """The one with its words, or else the one in its place, if a typo has been mended there."""
    in_place = question.options[attempt.option - 1 : attempt.option]
    reworded = (option for option in in_place if are_alike(attempt.answer, option.text))
    return question.option(attempt.answer) or next(reworded, None)


def written_points(points: float) -> str:
    return f"{round(points, 2):g}"


def in_points(points: float) -> str:
    return f"{written_points(points)} point{'s' * (points != 1)}"
