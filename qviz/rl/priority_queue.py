"""A queue of numbered items that gives out the one of highest priority first.

It is a binary heap in arrays, because compiled code cannot make Python's own.
"""

from typing import NamedTuple

import numpy as np

from qviz.rl.mdp import Floats, Ints


class Queue(NamedTuple):
    priority: Floats  # By item. It is 0 for one that is not queued.
    heap: Ints  # The first `size[0]` hold items. None outranks the one at (its index − 1) // 2.
    places: Ints  # By item: where it is in the heap.
    size: Ints


def empty_queue(items: int) -> Queue:
    heap, places = np.zeros((2, items), dtype=np.int64)
    return Queue(np.zeros(items), heap, places, np.zeros(1, dtype=np.int64))


def push(queue: Queue, item: int, priority: float) -> None:
    """An item that is queued already keeps the higher of its two priorities."""
    if priority <= queue.priority[item]:
        return
    at = queue.places[item]
    if queue.priority[item] == 0:
        at = queue.size[0]
        queue.size[0] += 1
    queue.priority[item] = priority
    while at > 0 and queue.priority[queue.heap[(at - 1) // 2]] < priority:
        place(queue, queue.heap[(at - 1) // 2], at)
        at = (at - 1) // 2
    place(queue, item, at)


def pop(queue: Queue) -> int:
    first: int = queue.heap[0]
    queue.priority[first] = 0.0
    queue.size[0] -= 1
    size, at = queue.size[0], 0
    last = queue.heap[size]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and outranks(queue, queue.heap[child + 1], queue.heap[child]):
            child += 1
        if not outranks(queue, queue.heap[child], last):
            break
        place(queue, queue.heap[child], at)
        at = child
    place(queue, last, at)
    return first


def outranks(queue: Queue, item: int, other: int) -> bool:
    return bool(queue.priority[item] > queue.priority[other])


def place(queue: Queue, item: int, at: int) -> None:
    queue.heap[at], queue.places[item] = item, at
