"""One agent learning in one world, which can be stepped, rewound and changed."""

from qviz.run.recipe import Change, Recipe
from qviz.run.run import Run
from qviz.run.step import Step

__all__ = ["Change", "Recipe", "Run", "Step"]
