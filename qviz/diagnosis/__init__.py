"""Explains why a run is not learning, with advice that has been tested on a copy of it."""

from qviz.diagnosis.remedies import Permitted
from qviz.diagnosis.verdict import ANYTHING, Verdict, diagnose, diagnosing

__all__ = ["ANYTHING", "Permitted", "Verdict", "diagnose", "diagnosing"]
