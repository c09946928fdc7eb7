"""Why isn't it learning? What is true of a run, and advice that has been tried on a copy of it."""

from qviz.diagnosis.remedies import Permitted
from qviz.diagnosis.verdict import ANYTHING, Verdict, diagnose, diagnosing

__all__ = ["ANYTHING", "Permitted", "Verdict", "diagnose", "diagnosing"]
