"""The plan of one arm of `lapbook tune`: the program with some fixes on, which runs only when it is told to.

The job writes orders, and each gets one answer. The first names the fixes and is answered with the first losses.
"""

from __future__ import annotations

import importlib
import json
import multiprocessing
import os
import signal
import time
from collections.abc import Generator
from typing import Any

from . import record, session, speedups
from .loop import Event, Loop, Plan
from .timing import rounds_in, skip, time_rounds, warm_up

_POLL_S = 0.005
_SAMPLE_S, _FEWEST_SAMPLED, _MOST_SAMPLED = 0.2, 3, 300
#: By then all has been compiled and captured.
_STARTING_ROUNDS = 10
#: Workers deliver in bursts, which shows in a loop that is not well ahead of them.
_NEAR_LOADER = 0.7
#: With a smaller share of a round spent on getting batches, they were all there.
_NO_WAIT = 0.05


class _Arm:
    """What outlasts the plan, which the loop starts again when it finds a better kind of round."""

    answered = 0
    began = 0.0
    pace_s = 0.0
    losses: Any = None


def _next_order() -> dict[str, Any]:
    path = session.path(f"order-{_Arm.answered}.json")
    while not os.path.exists(path):
        if not os.path.isdir(session.folder):
            os._exit(1)
        time.sleep(_POLL_S)
    with open(path, encoding="utf-8") as file:
        return dict(json.load(file))


def _signal_workers(number: int) -> None:
    for worker in multiprocessing.active_children():
        if worker.daemon and worker.pid:
            os.kill(worker.pid, number)


def prepare(loop: Loop) -> None:
    """Runs as PyTorch is imported. A process waits here until it is needed, with its slow imports behind it."""
    importlib.import_module("torch._dynamo")
    session.tell("waiting")
    order = _next_order()
    _Arm.began = time.perf_counter()
    losses = importlib.import_module(".pytorch.losses", __package__)
    losses.fix_seeds(order["seed"], loop)
    speedups.install(order["fixes"])
    _Arm.losses = losses.Losses(order["losses"], order["isNudged"], session.options.get("loop") == "inference", loop)


def _check(loop: Loop) -> Generator[None, Event, dict[str, Any]]:
    start = {"seconds": time.perf_counter() - _Arm.began, "rounds": loop.rounds}
    while not loop.backend.agree(_Arm.losses.is_complete):
        yield from skip(1)
        if loop.rounds <= _STARTING_ROUNDS:
            start = {"seconds": time.perf_counter() - _Arm.began, "rounds": loop.rounds}
    outcomes = {
        name: {"hasActed": one.has_acted, "changesRandomStream": one.changes_random_stream, "remarks": one.remarks}
        for name, one in speedups.outcomes.items()
    }
    return {"losses": _Arm.losses.read(), "outcomes": outcomes, **start}


def _sample(loop: Loop) -> Generator[None, Event, dict[str, Any]]:
    backend, most = loop.backend, min(_MOST_SAMPLED, record.share(0.1))
    if not _Arm.pace_s:
        _Arm.pace_s, _ = yield from warm_up(loop, min(record.share(0.2), 3 * _MOST_SAMPLED), _SAMPLE_S)
    workers = backend.loader_cycle()[0] if backend.loader_pace_s() > _NEAR_LOADER * _Arm.pace_s else 1
    count = rounds_in(loop, _SAMPLE_S, _Arm.pace_s, max(_FEWEST_SAMPLED, workers), max(most, workers), workers)
    timing = yield from time_rounds(loop, count)
    while not backend.agree(bool(timing.rounds)):
        yield from time_rounds(loop, count, timing)
    timing.drop_stalls()
    # A loop that outruns its loader is using up batches that were made while it started, and cannot go on so.
    lasting_s = backend.loader_pace_s() if timing.data_s < _NO_WAIT * timing.round_s else 0.0
    return {"roundS": max(timing.round_s, lasting_s) + backend.added_start_s(), "peakBytes": backend.peak_bytes()}


def _record(loop: Loop, shows_operators: bool) -> Generator[None, Event, dict[str, Any]]:
    if shows_operators and speedups.outcomes.keys() & {"cuda-graph", "graph-optimizer"}:
        importlib.import_module(".speedups.cuda_graph", __package__).Switch.is_on = False
        yield from skip(2)
    yield from record.plan(loop)
    return {}


def plan(loop: Loop) -> Plan:
    session.tell("stage", stage="warming")
    order: dict[str, Any] = {"do": "check"} if _Arm.answered == 0 else _next_order()
    while True:
        if order["do"] == "record":
            answer = yield from _record(loop, order["showsOperators"])
        else:
            answer = yield from (_check if order["do"] == "check" else _sample)(loop)
        # Or they would get ahead of the loop, and take cores from the other arm.
        _signal_workers(signal.SIGSTOP)
        stopped = time.monotonic()
        if loop.backend.ranks()[0] == 0:
            session.tell("answer", order=_Arm.answered, answer=answer)
        _Arm.answered += 1
        order = _next_order()
        _signal_workers(signal.SIGCONT)
        loop.backend.note_pause(stopped, time.monotonic())
