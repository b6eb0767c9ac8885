"""Replays each model and loss as CUDA graphs, forward and backward. Of one that cannot be, it tries the parts."""

from __future__ import annotations

import operator
import weakref
from collections.abc import Hashable
from typing import Any

import torch
from torch.utils._pytree import tree_flatten, tree_unflatten

from . import Outcome, calls, causal_masks
from .evaluations import Evaluations
from .graphs import Uncapturable, device
from .graphs.reach import is_value
from .graphs.variant import Outdated, TooSmall, Variant

_MOST_VARIANTS, _MOST_REPLAYED, _MOST_RENEWALS = 64, 4, 3
_needs_gradient = operator.attrgetter("requires_grad")


class Switch:
    #: A recording turns the graphs off, to see the operators inside them.
    is_on = True


class _Model:
    def __init__(self, module: Any) -> None:
        self.parameters = list(module.parameters())
        #: None for one that stays eager.
        self.variants: dict[Hashable, Variant | None] = {}
        #: How often in a row it changed before its graphs had paid for themselves.
        self.renewals = 0
        self.is_small = False


def _describe(leaf: Any) -> Hashable:
    if is_value(leaf):
        return type(leaf), leaf
    if type(leaf) not in (torch.Tensor, torch.nn.Parameter) or leaf.layout != torch.strided or leaf.is_nested:
        raise Uncapturable(f"it is given a {type(leaf).__name__}")
    if leaf.device.type != device.TYPE or not device.is_current(leaf):
        raise TooSmall
    return leaf.shape, leaf.stride(), leaf.dtype, leaf.requires_grad


def _mode(module: Any, model: _Model) -> Hashable:
    autocast = torch.is_autocast_enabled(device.TYPE) and torch.get_autocast_dtype(device.TYPE)
    trained = tuple(map(_needs_gradient, model.parameters))
    return module.training, torch.is_grad_enabled(), torch.is_inference_mode_enabled(), autocast, trained


class _Graphs:
    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._models: weakref.WeakKeyDictionary[Any, _Model] = weakref.WeakKeyDictionary()
        self._evaluations = Evaluations()

    def layer(self, call: calls.Call, module: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        model = self._models.get(module) or self._models.setdefault(module, _Model(module))
        # An evaluation's graphs would hold memory all through training. With gradients, it may be part of each step.
        is_evaluation = self._evaluations.note(module) and not torch.is_grad_enabled()
        if model.is_small or is_evaluation or not Switch.is_on:
            return call(module, args, options)
        state = calls.state
        outer = state.for_parts, state.is_inside
        state.for_parts, state.is_inside = None, True
        try:
            is_done, result = self._as_a_whole(call, module, model, (args, options))
            if is_done:
                return result
            state.for_parts = None if calls.has_layer(calls.Depth.COMPILER) else self.layer
            return call(module, args, options)
        finally:
            state.for_parts, state.is_inside = outer

    def _as_a_whole(self, call: calls.Call, module: Any, model: _Model, given: Any) -> tuple[bool, Any]:
        leaves, shape = tree_flatten(given)
        inputs = [one for one in leaves if isinstance(one, torch.Tensor)]

        def run(tensors: list[Any]) -> Any:
            others = iter(tensors)
            filled = [next(others) if isinstance(one, torch.Tensor) else one for one in leaves]
            return call(module, *(given if tensors is inputs else tree_unflatten(filled, shape)))

        key: Hashable = None
        try:
            if not inputs:
                raise TooSmall
            key = (*map(_describe, leaves), *given[1], _mode(module, model))
            if device.is_capturing() or torch._C._are_functorch_transforms_active():
                return False, None
            variant = self._variant(module, model, key)
            if variant is None:
                return False, None
            result = variant.call(module, run, inputs, model.parameters)
            self._outcome.has_acted |= variant.has_replayed
            return True, result
        except Outdated as change:
            model.renewals = 0 if change.has_paid else model.renewals + 1
            model.parameters, model.variants = list(module.parameters()), {}
        except TooSmall:
            model.is_small = key is not None or not model.parameters
        except Uncapturable as why:
            if len(model.variants) < _MOST_VARIANTS or key in model.variants:
                model.variants[key] = None
            if module._modules:
                self._outcome.stand_back(f"{type(module).__name__} is not captured whole: {why}.")
        return False, None

    def _variant(self, module: Any, model: _Model, key: Hashable) -> Variant | None:
        variant = model.variants.get(key)
        if variant and variant.has_replayed:
            return variant
        replayed = sum(bool(one and one.has_replayed) for one in model.variants.values())
        if replayed >= _MOST_REPLAYED or len(model.variants) >= _MOST_VARIANTS or model.renewals > _MOST_RENEWALS:
            raise Uncapturable("its shapes or its attributes keep changing")
        if key not in model.variants:
            variant = model.variants[key] = Variant(module)
        return variant


def install(outcome: Outcome) -> None:
    graphs = _Graphs(outcome)
    causal_masks.remember()
    calls.add_layer(calls.Depth.GRAPH, graphs.layer)
    calls.state.for_parts = graphs.layer
