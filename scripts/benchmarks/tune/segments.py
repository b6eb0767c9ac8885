"""A U-Net under Lightning that finds discs in made-up noisy pictures, with a Dice loss and clipped gradients."""

import lightning
import torch
from torch import nn
from torch.nn import functional

SIDE = 96


class Discs(torch.utils.data.Dataset):
    def __init__(self, count):
        self.discs = torch.rand(count, 3, 3, generator=torch.Generator().manual_seed(count))
        self.grid = torch.stack(torch.meshgrid(*[torch.linspace(0, 1, SIDE)] * 2, indexing="ij"))

    def __len__(self):
        return len(self.discs)

    def __getitem__(self, index):
        centres, radii = self.discs[index, :, :2, None, None], self.discs[index, :, 2, None, None] / 5
        mask = ((self.grid - centres).square().sum(1) < radii**2).any(0, keepdim=True).float()
        return mask + 2 * torch.randn(3, SIDE, SIDE), mask


def block(before, after):
    layers = []
    for width in (before, after):
        layers += [nn.Conv2d(width, after, 3, padding=1, bias=False), nn.BatchNorm2d(after), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers)


class UNet(nn.Module):
    def __init__(self, widths=(32, 64, 128, 256)):
        super().__init__()
        self.down = nn.ModuleList(map(block, (3, *widths), widths))
        self.widen = nn.ModuleList(nn.ConvTranspose2d(width, width // 2, 2, 2) for width in widths[:0:-1])
        self.up = nn.ModuleList(block(width, width // 2) for width in widths[:0:-1])
        self.head = nn.Conv2d(widths[0], 1, 1)

    def forward(self, x):
        skips = []
        for down in self.down[:-1]:
            skips.append(down(x))
            x = functional.max_pool2d(skips[-1], 2)
        x = self.down[-1](x)
        for widen, up in zip(self.widen, self.up, strict=True):
            x = up(torch.cat([widen(x), skips.pop()], 1))
        return self.head(x)


class Segmenter(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.net = UNet()

    def training_step(self, batch, _index):
        pictures, masks = batch
        logits = self.net(pictures)
        found = logits.sigmoid()
        dice = (2 * (found * masks).sum() + 1) / (found.sum() + masks.sum() + 1)
        loss = functional.binary_cross_entropy_with_logits(logits, masks) + 1 - dice
        self.log_dict({"loss": loss, "dice": dice}, prog_bar=True)
        return loss

    def configure_optimizers(self):
        return torch.optim.AdamW(self.parameters(), lr=1e-3)


lightning.seed_everything(3)
loader = torch.utils.data.DataLoader(Discs(40_000), batch_size=32, shuffle=True, num_workers=4, pin_memory=True)
lightning.Trainer(max_epochs=30, gradient_clip_val=1.0).fit(Segmenter(), loader)
