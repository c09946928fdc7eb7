"""`qviz check`: a report on each of a student's functions."""

from typing import NamedTuple

from qviz.agent.binding import CHOOSE_ACTION, UPDATE_Q
from qviz.agent.check_choices import check_choices
from qviz.agent.check_updates import check_updates
from qviz.agent.code import AgentLike, StudentCode, load_code
from qviz.agent.errors import AgentError, WrongResultError
from qviz.agent.stubs import is_stub


class Report(NamedTuple):
    passed: bool
    text: str
    has_run: bool = True  # False if it is a stub, is missing, or raised an exception.


def check(agent: AgentLike) -> bool:
    """Try an update_q, a choose_action or a file of them, print a report, and say if it passed."""
    try:
        reports = check_functions(load_code(agent))
    except AgentError as error:
        reports = [Report(False, str(error), has_run=False)]
    print("\n\n".join(report.text for report in reports))
    return all(report.passed for report in reports)


def check_functions(code: StudentCode) -> list[Report]:
    """A report on each function. A failure in one does not stop the other being checked."""
    reports = []
    for name in (UPDATE_Q.name, CHOOSE_ACTION.name) if code.is_file else code.functions:
        try:
            reports.append(Report(True, _try_function(code, name)))
        except AgentError as failure:
            reports.append(Report(False, str(failure), isinstance(failure, WrongResultError)))
    return reports


def _try_function(code: StudentCode, name: str) -> str:
    if is_stub(code.source(name)):
        otherwise = ", or delete it to use qviz's own" if name == CHOOSE_ACTION.name else ""
        raise AgentError(f"{name} is still a stub. Fill it in{otherwise}.")
    if name == UPDATE_Q.name:
        return check_updates(code.update_q())
    choose_action = code.choose_action()
    return check_choices(choose_action) if choose_action else code.no_chooser_note
