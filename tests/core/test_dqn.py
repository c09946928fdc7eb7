from zlib import crc32

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qviz
from qviz.algorithms.network_inputs import inputs_of
from qviz.figures.sizes import amount, size_table
from qviz.figures.words.health import network_trouble
from qviz.rl import dqn
from qviz.rl.adam import adam_step
from qviz.rl.network import Network, count_weights
from qviz.ui.network.spec import NetworkSpec
from tests.lab.viewer import Viewer


@given(st.integers(0, 1000), st.integers(1, 5), st.integers(1, 8))
def test_gradients_match_finite_differences(seed, inputs, batch):
    rng = np.random.default_rng(seed)
    offered = np.ones((6, 3), bool)
    network = Network(
        rng.normal(size=(6, inputs)), offered, rng.normal(0, 0.3, count_weights(inputs, 3))
    )
    states, actions, targets = (
        rng.integers(0, 6, batch),
        rng.integers(0, 3, batch),
        rng.random(batch),
    )
    _, gradient = network.backward(states, actions, targets)

    def loss(weights):
        return np.mean((network.forward(states, weights)[-1][range(batch), actions] - targets) ** 2)

    # Along a random direction within each layer, and within its biases alone.
    for layer in range(3):
        for rows in (slice(None), -1):
            direction = np.zeros_like(gradient)
            part = network.layers(direction)[layer][rows]
            part[:] = rng.normal(size=part.shape)
            ahead, behind = (loss(network.weights + step * direction) for step in (1e-8, -1e-8))
            assert gradient @ direction == pytest.approx(
                (ahead - behind) / 2e-8, rel=1e-4, abs=1e-5
            )


def test_two_steps_of_adam_worked_by_hand():
    weights, moments = np.array([1.0]), np.zeros((2, 1))
    adam_step(weights, np.array([2.0]), moments, 1, 0.1)
    assert weights == pytest.approx([0.9])
    # The mean is 0.08 / 0.19, and the mean square is 0.004996 / 0.001999.
    adam_step(weights, np.array([-1.0]), moments, 2, 0.1)
    assert weights == pytest.approx([0.9 - 0.1 * 0.4210526 / 2.4992496**0.5])


def test_one_update_moves_cells_that_the_agent_never_stood_on():
    run = qviz.Run(algorithm="dqn")
    run.step("up")
    assert run.visits.sum() == 1
    assert run.q[:, 0].all()


def test_a_tabular_alpha_never_reaches_the_network():
    plain, other = qviz.Run(algorithm="dqn"), qviz.Run(algorithm="dqn", alpha=1, alpha_power=1)
    assert plain.seek(50).q.tobytes() == other.seek(50).q.tobytes()
    assert not qviz.Run(algorithm="dqn", learning_rate=0).seek(50).q.any()


@pytest.mark.parametrize("target_network", [True, False])
def test_next_values_come_from_the_last_copy_and_a_time_limit_still_draws_on_them(target_network):
    run = qviz.Run("cliff", "dqn", max_steps=1, target_network=target_network)
    copy = run.seek(dqn.STEPS_BETWEEN_COPIES).q
    live = run.seek(150).q
    step = run.step("up")
    assert step.timed_out
    assert step.target == pytest.approx(-1 + (copy if target_network else live)[24].max())
    assert abs(copy[24].max() - live[24].max()) > 0.01
    assert (step.old, step.new) == pytest.approx((live[36, 0], run.q[36, 0]))


def test_without_replay_the_loss_is_that_of_the_latest_move_alone():
    run = qviz.Run(algorithm="dqn", replay=False).seek(150)
    assert run.detail.asides == {
        "batch loss": pytest.approx(run.last.td_error**2),
        "last copied": "step 100",
    }


def test_replay_holds_only_the_latest_moves(monkeypatch):
    monkeypatch.setattr(dqn, "BUFFER_SIZE", 40)
    run = qviz.Run(algorithm="dqn").seek(100)
    remembered = run._learner.memory.replay[["state", "action"]].tolist()
    assert sorted(remembered) == sorted((step.state, step.action) for step in run.recent(40))


@pytest.mark.parametrize("inputs", ["coordinates", "one-hot", "pixels"])
def test_every_kind_of_input_tells_states_apart_and_can_learn(inputs):
    world = qviz.parse_world("S..\n.#.\n..G")
    assert len(np.unique(inputs_of(world, inputs), axis=0)) == 9
    run = qviz.Run(world, "dqn", inputs=inputs, epsilon=1, epsilon_decay=1).seek(1500)
    assert qviz.solve(world).error(run.q) < 0.1


def test_too_many_inputs_are_refused_in_python_and_in_a_link():
    run = qviz.Run(qviz.parse_world("\n".join(["S" * 40] * 40)), "dqn")
    with pytest.raises(qviz.InputError, match="at most 1,000 inputs"):
        qviz.open_run(qviz.link_to(run).replace("coordinates", "pixels"))


def test_a_diverging_network_is_named_with_its_causes_and_shows_only_finite_numbers():
    link = {"gamma": 1, "learning_rate": 0.01, "target_network": "off", "step": 500}
    viewer = Viewer({"cell": 0}, algorithm="dqn", **link)
    notice = viewer.channels["chart/caption"]["step"]["notice"]
    assert notice.startswith("Diverged")
    assert "a large step size, no target network, γ near 1" in notice
    assert not {"nan", "inf"} & set(viewer.told["terms"])


def trouble(run):
    return network_trouble(run.world, run.settings, run.q)


def test_a_collapsed_network_is_named_and_a_healthy_one_raises_no_alarm():
    broken = qviz.Run("windy", "dqn", learning_rate=1).seek(500)
    assert trouble(broken).startswith("Collapsed")
    for world in ("starter", "cliff", "noisy"):
        run = qviz.Run(world, "dqn")
        assert {trouble(run.seek(step)) for step in range(0, 800, 20)} == {""}


def optimal_arrows(spec):
    """The table's and the network's, as the page first shows them."""
    return [qviz.solve(run.world).optimal_arrows(run.q) for run in spec.bookmark().open()]


@pytest.mark.parametrize("seed", [0, 1])
def test_in_an_open_room_the_network_finds_nine_arrows_in_ten_and_the_table_fewer(seed):
    table, network = optimal_arrows(spec := NetworkSpec(seed=seed))
    assert table < 0.8 < 0.9 < network
    assert "<td>224</td><td>896</td><td>4,612</td>" in size_table(spec.bookmark().recipe)


def test_in_a_maze_the_table_wins():
    table, network = np.mean([optimal_arrows(NetworkSpec(9, True, s)) for s in range(3)], axis=0)
    assert network < table > 0.95


def test_huge_counts_are_written_as_powers_of_ten():
    assert (amount(3000), amount(10**44), amount(256**7056)) == (
        "3,000",
        "about 10⁴⁴",
        "about 10¹⁶⁹⁹³",
    )


@pytest.mark.parametrize(
    ("spec", "digest"), [(NetworkSpec(seed=1), 275242266), (NetworkSpec(9, True, 1), 3090124133)]
)
def test_a_seed_always_gives_the_same_world_since_links_hold_only_the_seed(spec, digest):
    text = qviz.world_text(spec.bookmark().recipe.world).replace("format = 2", "format = 1")
    assert crc32(text.encode()) == digest
