"""How the app offers and explains the Deep Q-Network. The rule is in qviz/rl/dqn.py."""

from numpy.random import Generator

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail, moves
from qviz.algorithms.families import NETWORK
from qviz.algorithms.network_inputs import inputs_of
from qviz.rl.dqn import OFF, RULE, Training
from qviz.rl.network import Network
from qviz.rl.rule import Transition
from qviz.rl.settings import Settings
from qviz.settings import SETTINGS
from qviz.worlds import World


def begin(world: World, settings: Settings, rng: Generator) -> Network:
    inputs = inputs_of(world, SETTINGS["inputs"].written(settings.inputs))
    return Network.random(inputs, world.offered, rng)


def explain(memory: Training, move: Transition, settings: Settings) -> Detail:
    _, copied, batch, best, loss = memory.notes.item()
    learns = f"on a batch of *{moves(batch)}*" if batch > 1 else "on *this move alone*"
    return Detail(
        f"the network trains {learns}",
        sources=[best],
        next_label="" if copied == OFF else "the copy's best",
        asides={"batch loss": loss, "last copied": "off" if copied == OFF else f"step {copied}"},
    )


ALGORITHM = Algorithm(
    name="dqn",
    title="Deep Q-Network",
    summary="A network guesses every value, so each update moves cells that it never stood on.",
    family=NETWORK,
    order=1,
    begin=begin,
    own_settings=("learning_rate", "inputs", "replay", "target_network"),
    tabular=False,
    compiles=False,
    step_limit=40_000,
    rule=RULE,
    captions=Captions(explain, q_label="the network's output"),
)
