"""A network that stands in for the Q-table: ask it about a state, and it gives a row of values."""

from dataclasses import dataclass, replace
from itertools import pairwise
from math import sqrt
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from qviz.rl.mdp import NOT_OFFERED, Bools, Floats, Ints

HIDDEN = (64, 64)


def count_weights(inputs: int, actions: int) -> int:
    """Every unit has a weight for each unit of the layer before, and a bias."""
    return sum((before + 1) * units for before, units in pairwise((inputs, *HIDDEN, actions)))


@dataclass(eq=False)
class Network:
    inputs: Floats  # The input vector for each state. Shared, and never changed.
    offered: Bools  # The actions of each state. Also shared.
    weights: Floats  # Every layer's weights in one flat array, so that Adam updates them together.

    @classmethod
    def random(cls, inputs: Floats, offered: Bools, rng: Generator) -> Self:
        """Random weights, but zeros in the last layer, so that every Q-value starts at 0."""
        network = cls(inputs, offered, np.zeros(count_weights(inputs.shape[1], offered.shape[1])))
        for layer in network.layers(network.weights)[:-1]:
            layer[:] = (2 * rng.random(layer.shape) - 1) / sqrt(len(layer) - 1)
        return network

    def layers(self, weights: Floats) -> list[Floats]:
        """Views of a matrix for each layer, whose last row holds the biases."""
        matrices, used = [], 0
        for before, units in pairwise((self.inputs.shape[1], *HIDDEN, self.offered.shape[1])):
            matrices.append(weights[used : used + (before + 1) * units].reshape(-1, units))
            used += matrices[-1].size
        return matrices

    def forward(self, states: Any, weights: Floats) -> list[Floats]:
        """The inputs, then each layer's activations. The last of these are the Q-values."""
        *hidden, last = self.layers(weights)
        outputs = [self.inputs[states]]
        for layer in hidden:
            outputs.append(np.maximum(outputs[-1] @ layer[:-1] + layer[-1], 0))
        values = outputs[-1] @ last[:-1] + last[-1]
        return [*outputs, np.where(self.offered[states], values, NOT_OFFERED)]

    def backward(self, states: Ints, actions: Ints, targets: Floats) -> tuple[Floats, Floats]:
        """The values of some moves, and the gradient of their mean squared error from targets."""
        *outputs, q = self.forward(states, self.weights)
        values = q[range(len(states)), actions]

        # Backpropagation: the loss's gradient for each layer's outputs, from the last layer back.
        output_gradient = np.zeros_like(q)
        output_gradient[range(len(states)), actions] = 2 * (values - targets) / len(states)
        gradient = np.empty_like(self.weights)
        layers = zip(self.layers(self.weights), self.layers(gradient), outputs, strict=True)
        for layer, layer_gradient, below in reversed(list(layers)):
            layer_gradient[:-1] = below.T @ output_gradient
            layer_gradient[-1] = output_gradient.sum(axis=0)
            if below is not outputs[0]:
                output_gradient = (output_gradient @ layer[:-1].T) * (below > 0)
        return values, gradient

    # These let a run use the network as it would a Q-table.

    def __getitem__(self, states: Any) -> Floats:
        return self.forward(states, self.weights)[-1]

    def copy(self) -> Self:
        return replace(self, weights=self.weights.copy())

    @property
    def shape(self) -> tuple[int, ...]:
        return self.offered.shape

    @property
    def nbytes(self) -> int:
        return self.weights.nbytes
