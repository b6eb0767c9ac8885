"""Pins a loader's batches, and keeps each upload from waiting for the kernels before it."""

from __future__ import annotations

from typing import Any

import torch

from ..patching import Function, replace
from . import Outcome, overlap_upload, pinning


def _pin_batches(original: Function) -> Function:
    def get_iterator(self: Any) -> Any:
        # Without workers there is no thread to pin in, and the loop would only copy each batch once more.
        self.pin_memory |= self.num_workers > 0 and torch.cuda.is_initialized()
        return original(self)

    return get_iterator


def install(outcome: Outcome) -> None:
    overlap_upload.install(outcome)
    replace(torch.utils.data.DataLoader, "_get_iterator", _pin_batches)
    pinning.spread()
