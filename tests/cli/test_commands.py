import io
import json
import socket

import pandas as pd
import pytest

import qviz
from qviz.algorithms import ALGORITHMS
from qviz.cli import main
from qviz.cli.addresses import LOOPBACK
from qviz.cli.serve import free_port
from qviz.experiment.classics import ExperimentSpec


@pytest.fixture
def output(capsys):
    def run(line):
        assert main(line.split()) == 0
        out, err = capsys.readouterr()
        assert err == ""  # Progress is for terminals only.
        return out

    return run


def test_solve_prints_a_value_for_each_state_and_null_where_none_can_stand(output):
    solved = json.loads(output("solve cliff --gamma 0.9 --json"))
    assert solved["start_value"] == pytest.approx(-7.45813417)
    assert solved["values"][35:] == [-1, solved["start_value"], *[None] * 11]


def test_solve_draws_a_map_for_people(output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.txt").write_text("S.#\n..G")
    assert output("solve tiny.txt").splitlines()[2:] == [
        " S →↓     ↓ #####",
        "0.810 0.900 #####",
        "    →     →  goal",
        "0.900 1.000    +1",
        "",
        "Start value: 0.8100",
    ]


def test_solve_stops_after_some_sweeps_and_evaluates_the_random_policy(output):
    swept = json.loads(output("solve exits --gamma 0.9 --sweeps 5 --json"))["values"]
    assert swept[:4] == pytest.approx([0.5076, 0.7155, 0.8409, 1], abs=5e-5)
    # Sutton and Barto, figure 4.1.
    exact = json.loads(output("solve corners --policy random --json"))["values"]
    assert exact[1:4] == pytest.approx([-14, -20, -22])
    early = json.loads(output("solve corners --policy random --sweeps 2 --json"))["values"]
    assert early[1:4] == [-1.75, -2, -2]
    drawn = output("solve corners --policy random --sweeps 2").splitlines()
    assert "values after 2 sweeps, and" in drawn[0]
    assert drawn[2].replace("S", "").split()[1:3] == ["←", "←"]


@pytest.mark.parametrize("algorithm", ["td-0", "policy-iteration"])
def test_train_gives_the_values_of_an_algorithm_that_learns_by_state(output, algorithm):
    line = f"train exits --algorithm {algorithm} --episodes 12"
    (trained,) = json.loads(output(f"{line} --json"))["runs"]
    assert trained["values"][:4] == qviz.Run("exits", algorithm).train(12).values[:4].tolist()
    assert ALGORITHMS[algorithm].title in output(line)


def with_nulls(q):
    return [[value if value > -float("inf") else None for value in row] for row in q.tolist()]


def test_train_gives_the_same_tables_as_python(output):
    trained = json.loads(output("train exits --alpha 0.3 --episodes 20 --seed 4 --seeds 2 --json"))
    runs = [qviz.Run("exits", alpha=0.3, seed=seed).train(20) for seed in (4, 5)]
    expected = [{"seed": r.settings.seed, "steps": r.steps, "q": with_nulls(r.q)} for r in runs]
    assert trained == {"runs": expected}


def test_train_writes_a_row_for_each_episode(output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = output("train starter --episodes 3 --seeds 2 --csv -")
    output("train starter --episodes 3 --seeds 2 --csv rows.csv")
    assert (tmp_path / "rows.csv").read_text() == printed
    rows = pd.read_csv(io.StringIO(printed))
    assert rows[["seed", "episode"]].to_numpy().tolist() == [
        [s, e] for s in (0, 1) for e in (1, 2, 3)
    ]
    assert rows["return"][:3].tolist() == pytest.approx(
        list(qviz.Run().train(3).episodes["return"])
    )


def test_train_names_each_run_where_there_are_several_contenders(output):
    line = "train maze --algorithm sarsa --algorithm dyna-q --sweep planning-steps=0,5 --episodes 1"
    runs = json.loads(output(f"{line} --json"))["runs"]
    which = [(run["algorithm"], run.get("planning_steps")) for run in runs]
    assert which == [("sarsa", None), ("dyna-q", 0), ("dyna-q", 5)]
    assert "Dyna-Q, planning 5" in output(line)


def test_the_command_that_the_page_offers_runs_the_same_experiment(output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {"alpha": [0.1, 1.0], "epsilon_decay": 0.9, "initial_q": -1.5, "seed": 4}
    order = ExperimentSpec("exits", ("sarsa", "q-lambda"), seeds=2, episodes=5, settings=settings)
    output(order.command_line().removeprefix("qviz "))
    expected = qviz.compare("exits", order.algorithms, 2, 5, exact=True, **settings)
    pd.testing.assert_frame_equal(pd.read_csv("results.csv"), expected)


def test_a_networks_switches_are_words_on_the_way_in_and_out(output):
    line = (
        "train starter --algorithm dqn --inputs one-hot --sweep replay=on,off --episodes 1 --json"
    )
    runs = json.loads(output(line))["runs"]
    assert [run["replay"] for run in runs] == ["on", "off"]
    assert (
        runs[1]["q"]
        == qviz.Run("starter", "dqn", inputs="one-hot", replay=False).train(1).q.tolist()
    )


def test_replay_reads_a_file_or_a_link(output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = qviz.Run("exits", seed=2).seek(40).set(gamma=0.5).seek(77)
    qviz.save_run(run, "mine.json")
    for source in ("mine.json", qviz.link_to(run)):
        replayed = json.loads(output(f"replay {source} --json"))
        assert replayed == {"runs": [{"seed": 2, "steps": 77, "q": with_nulls(run.q)}]}
    assert "Steps taken 77" in " ".join(output("replay mine.json").split())


def test_a_graph_is_listed_state_by_state_and_a_lake_keeps_its_arrows(output):
    assert "state 4 500.000 to 5" in " ".join(output("solve rooms").split())
    assert "S ← ↑ ↑ ↑ 0.542" in " ".join(output("solve gym:FrozenLake-v1 --gamma 0.99").split())
    assert json.loads(output("solve bridge-crossing --slip 0 --json"))["start_value"] > 5.9
    assert "Optimal arrows" in output("train gym:Taxi-v4 --episodes 5")


def test_train_sets_what_was_learned_beside_the_truth(output):
    summary = " ".join(output("train cliff").split())
    assert "Value of the greedy policy −13" in summary
    assert "Value of the best policy −13" in summary


def test_train_still_reports_when_the_truth_is_unbounded(output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shut.toml").write_text('map = "S#G"\nstep_reward = -1')
    assert "values are unbounded" in output("train shut.toml --gamma 1 --episodes 2")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train cliff --alpha 2", "alpha must be a number from 0 to 1, not '2'"),
        ("train cliff --epsilon-decay fast", "epsilon_decay must be a number from 0 to 1"),
        ("train cliff --episodes -1", "episodes must be a whole number from 0"),
        ("train cliff --seeds 0", "seeds must be a whole number from 1"),
        ("train cliff --algorithm magic", "Unknown algorithm 'magic'"),
        ("train cliff --csv - --json", "would both print"),
        ("train cliff --csv nowhere/rows.csv", "there is no folder nowhere"),
        ("train cliff --sweep alpha", "Write a sweep like alpha=0.1,0.5"),
        ("train cliff --sweep alpha=0.1,7", "alpha must be a number from 0 to 1, not '7'"),
        ("train cliff --alpha 1 --sweep alpha=0.1", "alpha is given twice"),
        ("train cliff --sweep alpha=0,1", "Write 0.1 or 0.0,1"),
        ("solve gym:Taxi-v3", "Taxi-v4"),
        ("train gym:CliffWalking-v0", "CliffWalking-v1"),
        ("train gym:CartPole-v1", "has no transition table"),
        ("solve gym:no.such.module:Env-v0", "Gymnasium cannot make"),
        ("replay nothing.json", "Cannot read 'nothing.json'"),
        ("replay http://localhost:8501/", "holds no run"),
        ("replay ?world=cliff&step=1000000000", "step must be a whole number from 0 to 1,000,000"),
        ("train cliff --replay maybe", "replay must be off or on, not 'maybe'"),
        ("train cliff --inputs 7", "inputs must be coordinates, one-hot or pixels"),
        ("check nothing.py", "There is no file 'nothing.py'"),
        ("--lessons nowhere", "'nowhere' does not exist"),
        ("train cliff --exact", "Give --csv too"),
        ("train cliff --alfa 1", "--alpha"),
        ("train cliff --sweep max-steps=100;1,500", "Write 1500 or 1, 500"),
        ("train cliff --episodes 10.000", "could be 10000 or 10"),
        ("train cliff --learning-rate 0.7", "Use alpha"),
        ("solve clif", "Did you mean cliff"),
        ("solve cliff --gamma nan", "gamma must be a number from 0 to 1"),
        ("solve", "WORLD"),
        ("--port 70000", "port must be a whole number from 1 to 65,535"),
    ],
)
def test_bad_input_exits_with_two_and_one_message(capsys, line, message):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


def test_a_busy_port_is_passed_over_unless_it_was_asked_for(capsys):
    with socket.create_server((LOOPBACK, 0)) as busy:
        port = busy.getsockname()[1]
        assert free_port(LOOPBACK, range(port, port + 50)) > port
        assert main(["--port", str(port)]) == 2
    assert f"Port {port} is not free" in capsys.readouterr().err


def test_the_largest_first_values_are_summed_up_over_seeds(output):
    summary = output("train starter --initial-q 1e308 --seeds 3 --episodes 3")
    assert "Largest error against Q* 1.0e308" in " ".join(summary.split())


def test_one_episode_is_not_called_episodes(capsys):
    assert main(["train", "starter", "--episodes", "1"]) == 0
    assert "after 1 episode, seed 0" in capsys.readouterr().out
