"""A ResNet-18 on made-up small pictures, with random crops and flips, a one-cycle schedule and a running accuracy."""

import numpy as np
import torch
import torchvision
from PIL import Image
from torch import nn
from torchvision import transforms

device = "cuda" if torch.cuda.is_available() else "cpu"
EPOCHS = 60


class Tiles(torch.utils.data.Dataset):
    def __init__(self, count, transform):
        tiles = np.random.default_rng(0).integers(0, 96, (100, 4, 4, 3), dtype=np.uint8).repeat(8, 1).repeat(8, 2)
        rng = np.random.default_rng(count)
        self.targets, self.transform = rng.integers(0, 100, count).tolist(), transform
        self.data = tiles[self.targets] + rng.integers(0, 160, (count, 32, 32, 3), dtype=np.uint8)

    def __len__(self):
        return len(self.data)

    def __getitem__(self, index):
        return self.transform(Image.fromarray(self.data[index])), self.targets[index]


plain = [transforms.ToTensor(), transforms.Normalize((0.5,) * 3, (0.25,) * 3)]
varied = transforms.Compose([transforms.RandomCrop(32, padding=4), transforms.RandomHorizontalFlip(), *plain])
training = torch.utils.data.DataLoader(Tiles(50_000, varied), batch_size=128, shuffle=True, num_workers=2)
testing = torch.utils.data.DataLoader(Tiles(2_000, transforms.Compose(plain)), batch_size=250, num_workers=2)

model = torchvision.models.resnet18(num_classes=100)
model.conv1, model.maxpool = nn.Conv2d(3, 64, 3, padding=1, bias=False), nn.Identity()
model.to(device)
criterion = nn.CrossEntropyLoss(label_smoothing=0.1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9, weight_decay=5e-4, nesterov=True)
schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.1, epochs=EPOCHS, steps_per_epoch=len(training))

for epoch in range(EPOCHS):
    model.train()
    total_loss, right = 0.0, 0
    for pictures, labels in training:
        pictures, labels = pictures.to(device), labels.to(device)
        optimizer.zero_grad()
        logits = model(pictures)
        loss = criterion(logits, labels)
        loss.backward()
        optimizer.step()
        schedule.step()
        total_loss += loss.item()
        right += logits.argmax(1).eq(labels).sum().item()

    model.eval()
    with torch.no_grad():
        held_out = sum((model(x.to(device)).argmax(1).cpu() == y).sum().item() for x, y in testing)
    print(epoch, total_loss / len(training), right / len(training.dataset), held_out / len(testing.dataset))
