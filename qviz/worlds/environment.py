"""A world as a Gymnasium environment."""

from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from qviz.rl.mdp import draw
from qviz.settings import choose_settings
from qviz.worlds.reader import WorldLike, load_world


class WorldEnv(gymnasium.Env[int, int]):
    """Observations are states. `P` and `initial_state_distrib` are as in Gymnasium's FrozenLake."""

    def __init__(self, world: WorldLike, max_steps: int | None = None) -> None:
        world = load_world(world)
        given = {} if max_steps is None else {"max_steps": max_steps}
        self._max_steps = choose_settings(world.suggested, given).max_steps
        self.spec = EnvSpec(
            "qviz/World-v0", f"{__name__}:WorldEnv", kwargs={"world": world, **given}
        )

        self._mdp = mdp = world.mdp
        states, actions, _ = mdp.reward.shape
        self.observation_space = gymnasium.spaces.Discrete(states)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(actions)  # type: ignore[assignment]
        self.initial_state_distrib = mdp.start.copy()
        self.P = {s: {a: self._outcomes(s, a) for a in range(actions)} for s in range(states)}
        self._state: int | None = None
        self._steps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._state, self._steps = draw(self._mdp.start, self.np_random), 0
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._state is None:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        outcome = draw(self._mdp.probability[self._state, action], self.np_random)
        _, self._state, reward, done = self.P[self._state][int(action)][outcome]
        self._steps += 1
        return self._state, reward, done, not done and self._steps >= self._max_steps, {}

    def _outcomes(self, state: int, action: int) -> list[tuple[float, int, float, bool]]:
        chances, *rest = (table[state, action].tolist() for table in self._mdp[:4])
        last = max(index for index, chance in enumerate(chances) if chance > 0)
        return list(zip(chances, *rest, strict=True))[: last + 1]
