"""Holds a small data set of pictures on the device, and does its random crops and flips there, a batch at a time.

The other transforms are applied once. So those after a random one must treat each pixel alike wherever it lies.
"""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable
from typing import Any

import torch

from ..pytorch.transforms import random_transforms, transforms_of
from . import Outcome
from .resident.loaders import Source, serve
from .resident.table import Unfit
from .resident.unvaried import Unvaried

_FLIPS = {"RandomVerticalFlip": 0, "RandomHorizontalFlip": 1}
_PIXEL_BY_PIXEL = ("ToTensor", "PILToTensor", "ToImage", "ToDtype", "ConvertImageDtype", "Normalize", "ToPureTensor")


def _name(step: Any) -> str:
    return type(step).__name__ if type(step).__module__.startswith("torchvision.") else ""


def _steps_of(dataset: Any) -> list[tuple[Any, str]]:
    """With their settings, which a program may change between epochs."""
    return [(step, repr(step)) for step in transforms_of(dataset)]


class _Pictures(Source):
    def __init__(self, dataset: Any) -> None:
        self._fixed: list[Any] = []
        self._random: list[Any] = []
        for step in transforms_of(dataset):
            self._take(step)
        self._steps = _steps_of(dataset)
        self._crop = next((tuple(step.size) for step in self._random if _name(step) == "RandomCrop"), None)
        if not self._random:
            raise Unfit("it has no random crops or flips of torchvision's")
        unvaried = Unvaried(dataset, self._fixed, self._crop)
        unvaried.check()
        super().__init__(unvaried)
        if self.table.fields[0].dim() != 4:
            raise Unfit("its first field is no picture")
        self._size = self._crop or tuple(self.table.fields[0].shape[2:])

    def _take(self, step: Any) -> None:
        name = _name(step)
        if name == "RandomCrop":
            if step.pad_if_needed or any(_name(one) == name for one in self._random):
                raise Unfit("its crop pads as it needs, or comes twice")
            if step.padding is not None:
                if self._random and not isinstance(step.padding, int) and len(set(step.padding)) > 1:
                    raise Unfit("it is padded unevenly after a flip")
                pad = importlib.import_module(type(step).__module__).Pad
                padding = step.padding
                # The second version of the transforms keeps it as left, right, top, bottom.
                if ".v2" in pad.__module__:
                    padding = [padding[0], padding[2], padding[1], padding[3]]
                self._fixed.append(pad(padding, step.fill, step.padding_mode))
        if name == "RandomCrop" or name in _FLIPS:
            self._random.append(step)
        elif self._random and name not in _PIXEL_BY_PIXEL:
            raise Unfit(f"{type(step).__name__} follows a random transform")
        else:
            self._fixed.append(step)

    def is_current(self, dataset: Any) -> bool:
        return _steps_of(dataset) == self._steps and super().is_current(Unvaried(dataset, self._fixed, self._crop))

    def describe(self, field: int) -> tuple[tuple[int, ...], Any]:
        shape, dtype = super().describe(field)
        return ((shape[0], *self._size) if field == 0 else shape), dtype

    def gatherer(self, field: int, count: int) -> Callable[[Any, Any], Any]:
        if field > 0:
            return super().gatherer(field, count)
        # For each picture, the rows and the columns that it is made of. They are drawn once, whoever asks for it.
        lines = [torch.arange(side).expand(count, side) for side in self.table.fields[0].shape[2:]]
        for step in self._random:
            if _name(step) in _FLIPS:
                axis = _FLIPS[_name(step)]
                lines[axis] = torch.where(torch.rand(count, 1) < step.p, lines[axis].flip(1), lines[axis])
            else:
                for axis, side in enumerate(self._size):
                    start = torch.randint(lines[axis].size(1) - side + 1, (count, 1))
                    lines[axis] = lines[axis].gather(1, start + torch.arange(side))
        return functools.partial(self._gather, torch.cat(lines, 1))

    def _gather(self, lines: Any, indices: Any, device: Any) -> Any:
        pictures = self.table.rows(0, indices, device)
        rows, columns = lines.to(device, non_blocking=True).split(self._size, 1)
        count, channels, _, width = pictures.shape
        pictures = pictures.gather(2, rows[:, None, :, None].expand(count, channels, -1, width))
        return pictures.gather(3, columns[:, None, None, :].expand(count, channels, self._size[0], -1))


def install(outcome: Outcome) -> None:
    def hold(dataset: Any) -> Source:
        # A validation set, which has no random transforms, is simply held.
        if not random_transforms(dataset):
            return Source(dataset)
        pictures = _Pictures(dataset)
        outcome.changes_random_stream = True
        return pictures

    serve(outcome, hold)
