"""Finds a program's rounds from the calls that a framework's hooks report, and drives a plan over them.

A round closes with a step of the optimizer that steps least often; with no optimizer, with a backward pass; with
neither, with a call of the model that is called most. The next starts with the following batch or call of a model.
"""

from __future__ import annotations

import enum
import os
import traceback
from collections import Counter
from collections.abc import Callable, Generator
from threading import get_ident
from time import monotonic
from typing import Any, Protocol

from . import session, source


class Event(enum.Enum):
    ROUND = "an ordinary round has ended, and the next starts"
    BREAK = "the round under way is no ordinary one: it holds an evaluation, a new epoch or a prompt"
    RESUME = "that round has ended, and the next starts"


#: Runs in the program's own thread. Each `yield` lets the program go on until the next event.
Plan = Generator[None, Event, None]


class Backend(Protocol):
    """What a plan needs of a framework."""

    def drain(self) -> None: ...
    def is_capturing(self) -> bool: ...
    def ranks(self) -> tuple[int, int]: ...
    def agree(self, count: int) -> int: ...
    def loader_cycle(self) -> tuple[int, int]: ...
    def loader_pace_s(self) -> float: ...
    def added_start_s(self) -> float: ...
    def note_pause(self, start: float, end: float) -> None: ...
    def peak_bytes(self) -> int | None: ...
    def start_timing(self) -> None: ...
    def end_timing(self, rounds: int) -> None: ...
    def prepare_profiler(self) -> None: ...
    def start_profiler(self) -> None: ...
    def mark(self, label: str) -> None: ...
    def stop_profiler(self, path: str | None) -> None: ...
    def start_survey(self) -> None: ...
    def facts(self, surveyed_rounds: int) -> dict[str, Any]: ...


#: A phase that starts inside one of these belongs to it. An optimizer's closure, though, runs whole passes.
_HIDDEN_IN = {
    "data": ("data", "forward", "backward"),
    "forward": ("data", "forward", "backward"),
    "backward": ("data", "backward"),
    "optimizer": ("data", "backward", "optimizer"),
}
_STRENGTH = {"forward": 1, "backward": 2, "optimizer": 3}
_MOST_OPTIMIZERS = 8
#: After this many backward passes and seconds with no step, the optimizer is taken to be unused or out of sight.
_STEPLESS_PASSES, _STEPLESS_S = 64, 15.0


class Loop:
    backend: Backend

    def __init__(self, plan: Callable[[Loop], Plan]) -> None:
        self.phase = ""
        self.rounds = 0
        self.calls: Counter[str] = Counter()
        self.has_optimizer = False
        self.is_generating = False
        #: The plan sets these: whether the kind of round may still change, and whether breaks are the rule.
        self.is_settled = False
        self.ignores_breaks = False
        #: Hears `+phase` and `-phase`.
        self.listener: Callable[[str], object] | None = None
        self.lines: dict[str, tuple[str, int] | None] = {}
        self._make_plan = plan
        self._plan: Plan | None = None
        self._outer: list[str] = []
        self._thread: int | None = None
        self._closer: tuple[str, int] | None = None
        self._closings: Counter[tuple[str, int]] = Counter()
        self._is_closed = False
        self._stepless_since: float | None = None
        self._asked: str | None = session.options.get("loop")
        os.register_at_fork(after_in_child=self._leave_to_parent)
        self.is_broken = False

    @property
    def kind(self) -> str:
        if self._closer and self._closer[0] != "forward":
            return "training"
        return "generation" if self.is_generating else "inference"

    def is_mine(self) -> bool:
        return self._thread in (None, get_ident())

    def enter(self, phase: str, may_start_round: bool = False) -> bool:
        """False if the call is part of another, or of another thread; it then needs no `leave`."""
        if self.phase in _HIDDEN_IN[phase] or not self.is_mine():
            return False
        if self._thread is None:
            if phase == "data":
                return False
            self._thread = get_ident()
        if may_start_round and self._is_closed and not self.backend.is_capturing():
            self._start_round()
        if phase not in self.lines:
            self.lines[phase] = source.caller()[0]
        self.calls[phase] += 1
        self._outer.append(self.phase)
        self.phase = phase
        if self.listener:
            self.listener("+" + phase)
        return True

    def leave(self) -> None:
        if self.listener:
            self.listener("-" + self.phase)
        self.phase = self._outer.pop()
        if not self._outer and self._closer is None and not self.has_optimizer:
            self._thread = None

    def finished(self, phase: str, actor: int, backend: Backend) -> None:
        """A model, a backward pass or an optimizer has done its part, which may close the round."""
        key = (phase, actor)
        if key != self._closer and self._should_close(key):
            self._closer, self.backend = key, backend
            self._restart()
        self._closings[key] += 1
        if key == self._closer:
            self._is_closed = True

    def interrupt(self, after_round: bool = False) -> None:
        """Says that the round under way is no ordinary one. With `after_round`, one that has closed ends first."""
        if after_round and self._is_closed and not self.phase and self.is_mine():
            self._start_round()
        if self._plan and not (self.is_broken or self.ignores_breaks) and self.is_mine():
            self.is_broken = True
            if not self.backend.is_capturing():
                self._send(Event.BREAK)

    def report_exit(self) -> None:
        session.tell("exited", rounds=self.rounds, modelCalls=self.calls["forward"], hasOptimizer=self.has_optimizer)
        if self._plan:
            self._plan.close()

    def _leave_to_parent(self) -> None:
        if self._plan:
            self._thread = -1

    def _may_close(self, phase: str, count: int) -> bool:
        if self._asked == "inference":
            return phase == "forward"
        if phase == "optimizer":
            return True
        if phase == "forward":
            return not self.has_optimizer and self._asked != "training"
        if self.has_optimizer and self._closer is None and count >= _STEPLESS_PASSES:
            self._stepless_since = self._stepless_since or monotonic()
            return monotonic() - self._stepless_since > _STEPLESS_S
        return not self.has_optimizer

    def _should_close(self, key: tuple[str, int]) -> bool:
        phase, count = key[0], self._closings[key]
        if not self._may_close(phase, count):
            return False
        if self._closer is None or phase != self._closer[0]:
            return self._closer is None or _STRENGTH[phase] > _STRENGTH[self._closer[0]]
        closings = self._closings[self._closer]
        if phase == "forward":
            return not self.is_settled and (count == 0 or count > 2 * closings + 2)
        if count == 0:
            return sum(other == "optimizer" for other, _ in self._closings) < _MOST_OPTIMIZERS
        return not self.is_settled and closings > 2 * count + 1

    def _restart(self) -> None:
        if self._plan:
            self._plan.close()
        self._plan, self.listener, self.rounds = None, None, 0
        self.is_settled = self.ignores_breaks = False

    def _start_round(self) -> None:
        was_broken, self.is_broken, self._is_closed = self.is_broken, False, False
        if self.has_optimizer and self.kind != "training" and self._asked != "inference":
            self._closer = None
            return self._restart()
        self.rounds += 1
        if self._plan:
            return self._send(Event.RESUME if was_broken else Event.ROUND)
        # The lines that count are those of the loop, not of an evaluation before it.
        self.lines.clear()
        self._plan = self._make_plan(self)
        self._send(None)

    def _send(self, event: Any) -> None:
        assert self._plan
        try:
            self._plan.send(event)
        except StopIteration:
            session.halt()
        except Exception:
            session.fail(f"Lapbook's hooks failed inside the program:\n{traceback.format_exc(limit=-3)}")
