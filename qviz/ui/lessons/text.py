"""A lesson's words, revealed a part at a time: predict, try it, why, and check yourself."""

from functools import partial
from importlib.resources import files
from typing import Any
from zlib import crc32

import streamlit as st

from qviz.lessons.challenge import Challenge
from qviz.lessons.lesson import Lesson, Option, Question
from qviz.lessons.progress import Progress
from qviz.ui.fields import bind_widget
from qviz.ui.lab_view import LabView
from qviz.ui.lessons.state import LessonsState
from qviz.ui.server.downloads import download_button


def menu(state: LessonsState, progress: Progress) -> None:
    lessons, current = state.library.lessons, state.lesson(progress)
    done = sum(bool(progress.of(lesson).get("passed")) for lesson in lessons.values())
    titles = {f"{n}. {lesson.title}": key for n, (key, lesson) in enumerate(lessons.items(), 1)}
    number = list(lessons).index(current.key)

    def choose(title: str) -> None:
        progress.current = titles[title]

    with st.container(horizontal=True, gap="xsmall"):
        st.selectbox(
            "Lesson", titles, number, filter_mode=None, label_visibility="collapsed",
            **bind_widget("lesson", list(titles)[number], choose),
        )  # fmt: skip
        keep = partial(setattr, state, "is_asked_to_confirm", False)
        with st.popover(f"{done} of {len(lessons)}", key="my answers", on_change=keep):
            report = partial(progress.report, lessons.values())
            download_button("Download my answers", "qviz-answers.txt", report)
            if state.is_asked_to_confirm:
                st.write("Forget your answers to every lesson? This cannot be undone.")
                with st.container(horizontal=True):
                    st.button("Keep them", type="primary", on_click=keep)
                    st.button("Yes, forget them", on_click=state.start_over)
            else:
                ask = partial(setattr, state, "is_asked_to_confirm", True)
                st.button("Forget my answers", on_click=ask)


def show(state: LessonsState, progress: Progress, lesson: Lesson, view: LabView) -> Any:
    """Show the lesson. Returns a container for its controls, or None before the prediction."""
    given, key = progress.of(lesson), f"{lesson.key} {state.visit}"
    st.markdown(lesson.intro)
    predicted = lesson.predict.option(
        given.get("prediction") or st.session_state.get(f"predict {key}")
    )
    if not predicted:
        _ask("Predict", lesson.predict, None, f"predict {key}")
        return None
    st.markdown(f"{lesson.predict.text} **You predict:** “{predicted.text}”")
    given["prediction"] = predicted.text

    with _in_view_if_new(state, given, "prediction"):
        st.markdown(f"**Try it.** {lesson.try_it}")
        controls = st.container()
    if lesson.extra == "starter file":
        starter = files("qviz.agent") / "starter.py.txt"
        download_button("Download my_agent.py", "my_agent.py", partial(starter.read_text, "utf-8"))
    # A checkbox and not a button, whose click Streamlit can lose while the board is playing.
    if not (given.get("explained") or st.checkbox("I have tried it. Explain.", key=f"why {key}")):
        return controls
    given["explained"] = True
    with _in_view_if_new(state, given, "explained"):
        _feedback(predicted, "You predicted it.", "Not what you predicted.")
        st.markdown(f"**Why.** {lesson.why}")

    if isinstance(lesson.ending, Question):
        answer = _check(lesson.ending, given, f"check {key}")
    else:
        answer = None
        _challenge(lesson.ending, given, view)
    with _in_view_if_new(state, given, "answers", "passed"):
        if answer:
            _feedback(answer, "Right.", "Not yet.")
        elif isinstance(lesson.ending, Challenge) and given.get("passed"):
            st.info(f"**Done.** {lesson.ending.feedback}")
        _next_button(state, progress, lesson)
    return controls


def _in_view_if_new(state: LessonsState, given: dict[str, Any], *names: str) -> Any:
    """A container that js/scrolling.js brings into view whenever these answers change."""
    now = [given.get(name) for name in names]
    is_new = any(now) and now != [state.answers_at_opening.get(name) for name in names]
    return st.container(key=f"new-{names[0]}-{crc32(repr(now).encode())}" if is_new else None)


def _next_button(state: LessonsState, progress: Progress, lesson: Lesson) -> None:
    following = list(state.library.lessons)
    following = following[following.index(lesson.key) + 1 :]
    if progress.of(lesson).get("passed") and following:
        st.button(
            "Next lesson",
            key="next lesson",
            type="primary",
            on_click=setattr,
            args=(progress, "current", following[0]),
        )


def _ask(heading: str, question: Question, chosen: Option | None, key: str) -> Option | None:
    index = question.options.index(chosen) if chosen else None
    texts = [option.text for option in question.options]
    label = f"**{heading}.** {question.text}"
    return question.option(st.radio(label, texts, index, key=key))


def _feedback(option: Option, if_right: str, if_wrong: str) -> None:
    # Blue and orange, as everywhere: never red against green.
    box, words = (st.info, if_right) if option.right else (st.warning, if_wrong)
    box(f"**{words}** {option.feedback}")


def _check(question: Question, given: dict[str, Any], key: str) -> Option | None:
    tried = given.setdefault("answers", [])
    if answer := _ask(
        "Check yourself", question, question.option(tried[-1] if tried else None), key
    ):
        if tried[-1:] != [answer.text]:
            tried[:] = [*(text for text in tried if text != answer.text), answer.text]
        given["passed"] = given.get("passed") or answer.right
    return answer


def _challenge(challenge: Challenge, given: dict[str, Any], view: LabView) -> None:
    st.markdown(f"**Challenge.** {challenge.task}")
    met = view.needs_met or [False] * len(challenge.needs)
    if given.get("passed") or all(met):
        given["passed"] = True
    else:
        needs = zip(challenge.needs, met, strict=True)
        st.markdown("  \n".join(f"{'☑' if ok else '☐'} {need.says}" for need, ok in needs))
