"""A world as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from qviz.rl.mdp import draw
from qviz.settings import choose_settings
from qviz.worlds.loading import WorldLike, load_world
from qviz.worlds.world import World


class WorldEnv(gymnasium.Env[int, int]):
    """Observations are states. `P` and `initial_state_distrib` are as in Gymnasium's FrozenLake.

    Gymnasium expects every action to work everywhere. So one that a state does not offer acts as
    the first that it does, which changes no value, and `info["action_mask"]` tells them apart.
    """

    def __init__(self, world: WorldLike, max_steps: int | None = None) -> None:
        world = load_world(world)
        given = {} if max_steps is None else {"max_steps": max_steps}
        self._max_steps = choose_settings(world.suggested, given).max_steps
        self.spec = EnvSpec(
            "qviz/World-v0", f"{__name__}:WorldEnv", kwargs={"world": world, **given}
        )

        states, actions = world.offered.shape
        self.observation_space = gymnasium.spaces.Discrete(states)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(actions)  # type: ignore[assignment]
        self._become(world)
        self._changes = {change.step: change for change in world.changes}
        self._state: int | None = None
        self._steps = self._all_steps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._state, self._steps = draw(self._world.mdp.start, self.np_random), 0
        return self._state, self._info(self._state)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._state is None:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        outcomes = self.P[self._state][int(action)]
        _, state, reward, done = outcomes[draw(np.array(outcomes)[:, 0], self.np_random)]
        self._steps, self._all_steps = self._steps + 1, self._all_steps + 1
        if change := self._changes.get(self._all_steps):
            self._become(self._world.changed(change.settings, change.tiles))
            if not done and not self._world.standable[state]:
                state = draw(self._world.mdp.start, self.np_random)
        self._state = state
        return state, reward, done, not done and self._steps >= self._max_steps, self._info(state)

    def _info(self, state: int) -> dict[str, Any]:
        return {"action_mask": self._world.offered[state].astype(np.int8)}

    def _become(self, world: World) -> None:
        self._world, self.initial_state_distrib = world, world.mdp.start.copy()
        actions = range(len(world.actions))
        self.P = {
            state: {a: self._outcomes(state, a if a in own else own[0]) for a in actions}
            for state, own in enumerate(world.choices)
        }

    def _outcomes(self, state: int, action: int) -> list[tuple[float, int, float, bool]]:
        columns = (table[state, action].tolist() for table in self._world.mdp[:4])
        return [outcome for outcome in zip(*columns, strict=True) if outcome[0]]
