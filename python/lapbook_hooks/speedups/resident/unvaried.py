"""A data set as it would be without its random transforms, if they are the last that happens to its pictures."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch.utils._pytree import tree_flatten, tree_unflatten

from ...pytorch.transforms import base_of
from .. import datasets, randomness
from .table import Unfit


class Unvaried:
    """The data set gets a stand-in without values from its transform. Whatever it does with that shows in the item."""

    def __init__(self, dataset: Any, fixed: list[Any], size: tuple[int, ...] | None) -> None:
        self._dataset, self._fixed, self._size = dataset, fixed, size

    def __len__(self) -> int:
        return len(self._dataset)

    def __getitem__(self, index: int) -> Any:
        made: list[tuple[Any, Any]] = []

        def transform(picture: Any) -> Any:
            for step in self._fixed:
                picture = step(picture)
            shape = (len(picture), *(self._size or picture.shape[1:]))
            made.append((picture, torch.empty(shape, dtype=picture.dtype, device="meta")))
            return made[-1][1]

        (first, *others), layout = tree_flatten(self._fetch(index, transform))
        [(picture, stand_in)] = made
        if first is not stand_in or first._version > 0 or any(getattr(one, "is_meta", False) for one in others):
            raise ValueError(f"Item {index} is not its transformed picture.")
        return tree_unflatten([picture, *others], layout)

    def check(self) -> None:
        own, calls = base_of(self._dataset).transform, []

        def counted(picture: Any) -> Any:
            calls.append(picture)
            return own(picture)

        with randomness.restored():
            # First, since a data set with a cache would keep a stand-in.
            for _ in range(2):
                self._fetch(0, counted)
            if len(calls) != 2:
                raise Unfit("it does not call `self.transform` once for each item")
            try:
                for index in datasets.some_indices(self):
                    self[index]
            except Exception as error:
                raise Unfit("it does more with a transformed picture than return it first") from error

    def _fetch(self, index: int, transform: Callable[[Any], Any]) -> Any:
        base = base_of(self._dataset)
        own, base.transform = base.transform, transform
        try:
            return self._dataset[index]
        finally:
            base.transform = own
