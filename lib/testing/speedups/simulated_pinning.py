"""Has a DataLoader pin its batches where there is no GPU. A pinned tensor is then a copy."""

from unittest import mock

import torch

if not torch.cuda.is_available():
    made = torch.utils.data.dataloader._BaseDataLoaderIter.__init__

    def make(iterator, loader):
        with mock.patch.multiple(torch.accelerator, is_available=lambda: True, current_accelerator=lambda: None):
            made(iterator, loader)

    torch.utils.data.dataloader._BaseDataLoaderIter.__init__ = make
    torch.accelerator.current_device_index = lambda: 0
    torch.accelerator.set_device_index = lambda index: None
    torch.Tensor.pin_memory = lambda tensor, device=None: tensor.clone()
