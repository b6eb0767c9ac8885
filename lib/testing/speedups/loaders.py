"""Loops over a DataLoader, each with a habit that a fix could break. Each yields what it sees of its batches."""

import threading
import time

import torch
from loops import DEVICE, batch
from torch import nn
from torch.utils import data


def epochs():
    class Items(data.Dataset):
        shift = 0

        def __len__(self):
            return 50

        def __getitem__(self, index):
            return {"x": torch.full((8,), index / 50 + self.shift), "y": index % 3}

    items = Items()
    batch()
    for workers in (0, 1):
        loader = data.DataLoader(items, 8, shuffle=True, num_workers=workers, persistent_workers=workers > 0)
        for epoch in range(3):
            items.shift = int(workers == 1)
            for one in loader:
                if epoch == 1:
                    one["x"].mul_(2)
                yield from (one["x"].to(DEVICE).sum().item(), int(one["y"].numpy().sum()), len(one["x"]))


class Late:
    """Some batches take longer to pin than all that follow them."""

    def __init__(self, seconds):
        self.seconds = seconds

    def pin_memory(self):
        time.sleep(self.seconds)
        return self


def pinned_epochs():
    import simulated_pinning  # noqa: F401

    def collate(indices):
        return torch.tensor(indices).float().repeat(300_000), Late(0.2 * (indices[0] % 5 == 0))

    for is_persistent in (False, True):
        options = {"num_workers": 1, "prefetch_factor": 4, "pin_memory": True, "persistent_workers": is_persistent}
        loader = data.DataLoader(range(16), shuffle=True, collate_fn=collate, **options)
        for length in (3, 1, 6, 2, 16):
            yield from (pictures.mean().item() for _, (pictures, _) in zip(range(length), loader))
    del loader
    yield sum("pin" in thread.name for thread in threading.enumerate())


def crops_and_flips():
    """Whether each picture is one that the transforms could have made, and whether they vary."""
    from torchvision import datasets, transforms

    steps = [transforms.RandomCrop(4, 1), transforms.RandomHorizontalFlip(), transforms.ToTensor()]
    pictures = datasets.FakeData(3, (3, 4, 4), 3, transforms.Compose([*steps, transforms.Normalize(0.5, 0.5)]))
    padded = nn.functional.pad(datasets.FakeData(3, (3, 4, 4), 3, steps[2])[0][0], (1, 1, 1, 1)) * 2 - 1
    crops = [padded[:, top : top + 4, left : left + 4] for top in range(3) for left in range(3)]
    possible, seen = torch.stack([*crops, *(one.flip(2) for one in crops)]).to(DEVICE), set()
    for x, _ in data.DataLoader(data.Subset(pictures, [0] * 400), 50):
        for picture in x.to(DEVICE):
            seen.add(int((possible - picture).abs().sum((1, 2, 3)).lt(1e-4).nonzero()))
    yield len(seen)


def own_pictures(finish=lambda picture, index, cache: (picture, index)):
    """A data set of the program's own, which does `finish` after its transform. Yields the pictures that it can give."""
    from torchvision import transforms

    class Own(data.Dataset):
        transform = transforms.Compose([transforms.RandomCrop(3, 1), transforms.RandomHorizontalFlip()])

        def __len__(self):
            return 600

        def __getitem__(self, index):
            return cache.get(index) or finish(self.transform(torch.arange(1.0, 10).view(1, 3, 3)), index, cache)

    cache, seen = {}, set()
    for pictures, others in data.DataLoader(Own(), 50):
        assert len(others) == len(pictures)
        seen |= {tuple(picture) for picture in pictures.to(DEVICE).flatten(1).tolist()}
    yield from (value for picture in sorted(seen) for value in picture)


def erased_pictures():
    return own_pictures(lambda picture, index, cache: (picture.index_fill_(1, torch.tensor([0]), 0), index))


def pictures_as_targets():
    return own_pictures(lambda picture, index, cache: (picture, picture))


def one_odd_picture():
    return own_pictures(lambda picture, index, cache: (picture * 0 if index == 7 else picture, index))


def cached_pictures():
    return own_pictures(lambda picture, index, cache: cache.setdefault(index, (picture, index)))


def growing_crops():
    from torchvision import datasets, transforms

    crop = transforms.RandomCrop(2)
    loader = data.DataLoader(datasets.FakeData(4, (3, 4, 4), 3, transforms.Compose([crop, transforms.ToTensor()])), 4)
    for side in (2, 3):
        crop.size = (side, side)
        yield from (pictures.size(-1) for pictures, _ in loader)
