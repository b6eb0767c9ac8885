"""Tells a pause in training from the work of every step, such as a frozen teacher's or an inference loop's."""

from __future__ import annotations

import weakref
from typing import Any

import torch

#: After this many training calls of one module, all that a step needs has been called.
_CALLS_TO_SETTLE = 100


class Evaluations:
    def __init__(self) -> None:
        self._training_calls: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        self._has_settled = False

    def note(self, module: Any) -> bool:
        """Whether this call evaluates a module that has trained, or a latecomer such as a reloaded checkpoint."""
        # A latecomer counts as one that has trained.
        count = self._training_calls.get(module, int(self._has_settled))
        count += module.training and torch.is_grad_enabled()
        self._training_calls[module] = count
        self._has_settled |= count >= _CALLS_TO_SETTLE
        return count > 0 and not module.training
