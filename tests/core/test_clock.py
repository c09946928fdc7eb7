from hypothesis import given
from hypothesis import strategies as st

from qviz.run.clock import Clock


def test_the_first_to_arrive_waits_and_then_both_go_on():
    clock, time = Clock(2).going_on(2, (3, 6))
    assert time == 6
    assert [clock.steps_at(t) for t in range(2, 9)] == [
        (2, 2), (3, 3), (3, 4), (3, 5), (3, 6), (4, 7), (5, 8),
    ]  # fmt: skip
    assert [clock.time_of(0, step) for step in (0, 3, 4)] == [0, 3, 7]


def test_a_jump_made_in_pieces_leaves_one_sync_point():
    clock, time = Clock(2), 0
    for steps in ((10, 10), (14, 20), (14, 30), (14, 35)):
        clock, time = clock.going_on(time, steps)
    assert (clock.sync_points, time) == (((14, 35),), 35)


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 9), st.integers(0, 9)), max_size=8))
def test_going_on_from_any_time_keeps_the_past_and_skips_no_step(moves):
    clock, end = Clock(2), 0
    for back, *ahead in moves:
        time = max(end - back, 0)
        past = [clock.steps_at(t) for t in range(time + 1)]
        wanted = tuple(step + more for step, more in zip(past[-1], ahead, strict=True))
        assert [clock.stopped_at(time).steps_at(t) for t in range(time + 1)] == past
        clock, end = clock.going_on(time, wanted)
        seen = [clock.steps_at(t) for t in range(end + 3)]
        assert (seen[: time + 1], seen[end]) == (past, wanted)
        for t in range(1, len(seen)):
            assert {b - a for a, b in zip(seen[t - 1], seen[t], strict=True)} in ({1}, {0, 1})
            for run, step in enumerate(seen[t]):
                assert clock.time_of(run, step) == [each[run] for each in seen].index(step)
