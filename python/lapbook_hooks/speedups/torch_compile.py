"""Compiles each model's usual calls. An evaluation, or an epoch's short batch, would not repay it and stays eager."""

from __future__ import annotations

import collections
import functools
import weakref
from collections.abc import Hashable
from typing import Any

import torch

from ..pytorch.wrapping import is_compiled
from . import Outcome, calls
from .evaluations import Evaluations

#: An epoch of 50 steps has this share of odd calls: its short batch, and the one after it.
_RARE_SHARE = 0.04


def _run(module: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return module(*args, **options)


class _History:
    """A model's calls, and whether the latest is worth compiling."""

    def __init__(self, module: Any) -> None:
        self.should_compile = False
        self._is_compiled = any(map(is_compiled, module.modules()))
        self._has_run = False
        self._last_shapes: Hashable = None
        self._counts: collections.Counter[Hashable] = collections.Counter()
        self._calls = self._usual_calls = 0

    def note(self, given: tuple[Any, ...], is_evaluation: bool) -> None:
        if self._is_compiled or is_evaluation:
            self.should_compile, self._last_shapes = False, None
            return
        shapes = tuple(one.shape for one in given if isinstance(one, torch.Tensor))
        # A call that is first, or follows one of other shapes, may run other code, to fill a cache such as a mask's.
        kind = shapes, shapes == self._last_shapes
        is_first, self._has_run, self._last_shapes = not self._has_run, True, shapes
        if is_first:
            return
        self._counts[kind] += 1
        self._calls += 1
        self._usual_calls = max(self._usual_calls, self._counts[kind])
        are_others_common = self._calls - self._usual_calls > _RARE_SHARE * self._calls
        self.should_compile = self._counts[kind] == self._usual_calls or are_others_common


def install(outcome: Outcome) -> None:
    compiled = functools.cache(lambda: torch.compile(_run))
    histories: weakref.WeakKeyDictionary[Any, _History] = weakref.WeakKeyDictionary()
    evaluations = Evaluations()

    def count(call: calls.Call, module: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        history = histories.get(module) or histories.setdefault(module, _History(module))
        history.note((*args, *options.values()), evaluations.note(module))
        return call(module, args, options)

    def layer(call: calls.Call, module: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if calls.state.is_eager or not histories[module].should_compile:
            return call(module, args, options)
        outcome.has_acted = True
        return compiled()(module, args, options)

    # Outermost, since a call that a graph replays never reaches the compiler's layer.
    calls.add_layer(calls.Depth.SETTINGS, count)
    calls.add_layer(calls.Depth.COMPILER, layer)
