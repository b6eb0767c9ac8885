"""A class-conditional GAN with two optimizers, spectral normalization and a hinge loss, on made-up pictures of rings."""

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm
from torch.utils.data import DataLoader, TensorDataset

device = "cuda" if torch.cuda.is_available() else "cpu"
CLASSES, NOISE, WIDTH = 10, 128, 128

torch.manual_seed(11)
axis, classes = torch.linspace(-1, 1, 32), torch.randint(CLASSES, (30_000,))
centres, colours = (torch.rand(len(classes), 2, 1, 1, 1) - 0.5) * 0.6, torch.rand(len(classes), 3, 1, 1)
radius = torch.hypot(axis[:, None] - centres[:, 0], axis - centres[:, 1])
rings = torch.cos(radius * (4 + 2 * classes[:, None, None, None])) * colours
loader = DataLoader(TensorDataset(rings, classes), batch_size=64, shuffle=True, drop_last=True)


class Up(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm, self.style = nn.BatchNorm2d(WIDTH, affine=False), nn.Embedding(CLASSES, 2 * WIDTH)
        self.first, self.second = nn.Conv2d(WIDTH, WIDTH, 3, padding=1), nn.Conv2d(WIDTH, WIDTH, 3, padding=1)
        nn.init.zeros_(self.style.weight)

    def forward(self, x, labels):
        gain, bias = self.style(labels)[:, :, None, None].chunk(2, 1)
        hidden = functional.interpolate(functional.relu(self.norm(x) * (1 + gain) + bias), scale_factor=2)
        return functional.interpolate(x, scale_factor=2) + self.second(functional.relu(self.first(hidden)))


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.seed, self.ups = nn.Linear(NOISE, WIDTH * 16), nn.ModuleList(Up() for _ in range(3))
        self.paint = nn.Sequential(nn.BatchNorm2d(WIDTH), nn.ReLU(), nn.Conv2d(WIDTH, 3, 3, padding=1), nn.Tanh())

    def forward(self, noise, labels):
        x = self.seed(noise).view(-1, WIDTH, 4, 4)
        for up in self.ups:
            x = up(x, labels)
        return self.paint(x)


class Critic(nn.Module):
    def __init__(self):
        super().__init__()
        layers = []
        for inputs, outputs in ((3, 64), (64, 128), (128, 256)):
            layers += [spectral_norm(nn.Conv2d(inputs, outputs, 3, padding=1)), nn.LeakyReLU(0.1)]
            layers += [spectral_norm(nn.Conv2d(outputs, outputs, 4, 2, 1)), nn.LeakyReLU(0.1)]
        self.features = nn.Sequential(*layers)
        self.score, self.classes = spectral_norm(nn.Linear(256, 1)), spectral_norm(nn.Embedding(CLASSES, 256))

    def forward(self, pictures, labels):
        features = self.features(pictures).sum((2, 3))
        return self.score(features)[:, 0] + (self.classes(labels) * features).sum(1)


generator, critic = Generator().to(device), Critic().to(device)
of_generator = torch.optim.Adam(generator.parameters(), lr=1e-4, betas=(0.0, 0.9))
of_critic = torch.optim.Adam(critic.parameters(), lr=4e-4, betas=(0.0, 0.9))

for epoch in range(100):
    critic_total = generator_total = 0.0
    for real, labels in loader:
        real, labels = real.to(device), labels.to(device)
        with torch.no_grad():
            fake = generator(torch.randn(len(real), NOISE, device=device), labels)
        critic_loss = functional.relu(1 - critic(real, labels)).mean() + functional.relu(1 + critic(fake, labels)).mean()
        of_critic.zero_grad()
        critic_loss.backward()
        of_critic.step()

        labels = torch.randint(CLASSES, (len(real),), device=device)
        generator_loss = -critic(generator(torch.randn(len(real), NOISE, device=device), labels), labels).mean()
        of_generator.zero_grad()
        generator_loss.backward()
        of_generator.step()

        critic_total += critic_loss.item()
        generator_total += generator_loss.item()
    print(f"epoch {epoch}: critic {critic_total / len(loader):.3f}, generator {generator_total / len(loader):.3f}")
    torch.save(generator.state_dict(), "generator.pt")
