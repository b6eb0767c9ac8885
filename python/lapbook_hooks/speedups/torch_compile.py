"""Compiles each model's calls. An evaluation between epochs stays eager, since it would not repay its compilation."""

from __future__ import annotations

import functools
import weakref
from typing import Any

import torch

from ..pytorch.wrapping import is_compiled
from . import Outcome, calls


def _run(module: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return module(*args, **options)


def _shapes(args: tuple[Any, ...], options: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(one.shape for one in (*args, *options.values()) if isinstance(one, torch.Tensor))


#: A second shape that is rarer than this is an epoch's last, short batch, and stays eager too.
_RARE_SHARE = 0.02


def install(outcome: Outcome) -> None:
    compiled = functools.cache(lambda: torch.compile(_run))
    seen: weakref.WeakKeyDictionary[Any, dict[object, int]] = weakref.WeakKeyDictionary()
    trained: weakref.WeakSet[Any] = weakref.WeakSet()

    def layer(call: calls.Call, module: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if module not in seen:
            seen[module] = {} if any(map(is_compiled, module.modules())) else {None: 0}
        counts = seen[module]
        if module.training and torch.is_grad_enabled():
            trained.add(module)
        if not counts or calls.state.is_eager or (module in trained and not module.training):
            return call(module, args, options)
        shapes = _shapes(args, options)
        counts[None] += 1
        counts[shapes] = counts.get(shapes, 0) + 1
        # A first call may fill a cache, such as a mask's, and the model would then be compiled twice.
        if counts[None] == 1 or (len(counts) == 3 and counts[shapes] < _RARE_SHARE * counts[None]):
            return call(module, args, options)
        outcome.has_acted = True
        return compiled()(module, args, options)

    calls.add_layer(calls.Depth.COMPILER, layer)
