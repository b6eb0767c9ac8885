"""Small training loops, each with a habit that a fix could break. Each yields what it sees, step by step."""

import copy
import io
import json
import math
import random

import settings
import torch
from torch import nn

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
STEPS = 14
temperature = 1.0


def layers(inputs=8, outputs=1):
    hidden = [one for _ in range(2) for one in (nn.Linear(16, 16), nn.BatchNorm1d(16), nn.Tanh(), nn.Dropout(0.1))]
    return nn.Sequential(nn.Linear(inputs, 16), *hidden, nn.Linear(16, outputs)).to(DEVICE)


def batch(size=6):
    return torch.randn(size, 8).to(DEVICE)


def train(model, before_step=lambda step: None, kind=torch.optim.SGD, steps=STEPS, **options):
    optimizer = kind(model.parameters(), lr=0.01, **options)
    for step in range(steps):
        before_step(step)
        loss = model(batch()).square().mean()
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimizer.step()
        yield loss.item()
    yield from (one.float().sum().item() for one in model.buffers())


class Around(nn.Module):
    def __init__(self, forward):
        super().__init__()
        self.inner, self.scale, self.calls, self.config = layers(), 1.0, 0, {"scale": 1.0}
        self.how = forward

    def forward(self, x):
        return self.how(self, x) * temperature


def plain():
    return train(layers(), momentum=0.9)


def adam():
    return train(layers(), kind=torch.optim.AdamW, eps=1e-3)


def adadelta():
    return train(layers(), kind=torch.optim.Adadelta)


def accumulation():
    model = layers()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
    for step in range(3 * STEPS):
        (loss := model(batch()).square().mean()).backward()
        if step % 3 == 2:
            optimizer.step()
            optimizer.zero_grad(set_to_none=step < 20)
        yield loss.item()


def kept_outputs_and_gradients():
    model, kept = layers(), []
    for _ in range(STEPS):
        output = model(batch())
        kept += [output.detach(), *torch.autograd.grad(output.square().sum(), model[0].parameters())]
    return [one.sum().item() for one in kept]


def schedule_and_checkpoint():
    model = layers()
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01, eps=1e-3)
    schedule = torch.optim.lr_scheduler.StepLR(optimizer, 8, 0.3)
    for step in range(3 * STEPS):
        optimizer.zero_grad()
        (loss := model(batch(6 if step % 9 else 3)).square().mean()).backward()
        optimizer.step()
        schedule.step()
        if step == 20:
            torch.save([model, optimizer.state_dict()], file := io.BytesIO())
            saved, state = torch.load(io.BytesIO(file.getvalue()), weights_only=False)
            assert not state["param_groups"][0]["fused"] and state["state"][0]["step"].is_cpu
            model.load_state_dict(copy.deepcopy(saved).state_dict())
            optimizer.load_state_dict(state)
            with torch.no_grad():
                yield model.eval()(batch()).sum().item()
            model.train()
        yield loss.item()


def gan(penalty_every=0):
    maker, judge = layers(8, 8), layers()
    of_maker, of_judge = (torch.optim.SGD(one.parameters(), lr=0.02) for one in (maker, judge))
    for step in range(1, STEPS + 1):
        fake, real = maker(batch()), batch().requires_grad_(bool(penalty_every))
        verdict = judge(real)
        loss = judge(fake.detach()).sigmoid().mean() - verdict.sigmoid().mean()
        if penalty_every and step % penalty_every == 0:
            loss = loss + torch.autograd.grad(verdict.sum(), real, create_graph=True)[0].square().mean()
        of_judge.zero_grad()
        loss.backward()
        of_judge.step()
        of_maker.zero_grad()
        (fooling := -judge(fake).sigmoid().mean()).backward()
        of_maker.step()
        yield from (loss.item(), fooling.item())


def gradient_penalty():
    return gan(penalty_every=1)


def late_gradient_penalty():
    return gan(penalty_every=9)


def recurrent():
    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.words, self.rnn, self.out = nn.Embedding(20, 8), nn.LSTM(8, 8, 2, dropout=0.2), nn.Linear(8, 20)
            self.out.weight = self.words.weight

        def forward(self, words, hidden):
            output, hidden = self.rnn(self.words(words), hidden)
            return self.out(output).flatten(0, 1), hidden

    model, hidden = Model().to(DEVICE), (torch.zeros(2, 3, 8, device=DEVICE),) * 2
    for _ in range(STEPS):
        words = torch.randint(20, (5, 3)).to(DEVICE)
        model.zero_grad()
        output, hidden = model(words, tuple(one.detach() for one in hidden))
        (loss := nn.functional.cross_entropy(output, words.flatten())).backward()
        for parameter in model.parameters():
            parameter.data.add_(parameter.grad, alpha=-0.5)
        yield loss.item()


def causal_transformer():
    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 16), 2, enable_nested_tensor=False)
            self.mask = nn.Transformer.generate_square_subsequent_mask(6).to(DEVICE)

        def forward(self, x):
            return self.encoder(x[:, None], mask=self.mask)[..., 0]

    return train(Model().to(DEVICE))


def _epochs_of(sizes):
    """Its model keeps a mask of the last batch's size, and is evaluated after each epoch."""

    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.inner, self.mask = layers(), None

        def forward(self, x):
            if self.mask is None or len(self.mask) != len(x):
                self.mask = torch.ones(len(x), len(x), device=x.device).tril() / len(x)
            return self.inner(self.mask @ x)

    model = Model()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.001)
    for _ in range(3):
        model.train()
        for size in sizes:
            loss = model(batch(size)).square().mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            yield loss.item()
        model.eval()
        with torch.no_grad():
            yield model(batch(3)).sum().item()


def short_last_batches():
    return _epochs_of([6] * 60 + [4])


def two_common_sizes():
    return _epochs_of([6] * 10 + [4] * 10)


def tested_from_a_checkpoint():
    model = layers()
    yield from train(model, steps=120)
    best = copy.deepcopy(model).eval()
    with torch.no_grad():
        yield from (best(batch(3)).sum().item() for _ in range(STEPS))


def frozen_teacher():
    student, teacher = layers(), layers().eval()
    optimizer = torch.optim.SGD(student.parameters(), lr=0.001)
    for _ in range(STEPS):
        given = batch()
        guess = student(given)
        with torch.no_grad():
            target = teacher(given)
        loss = (guess - target).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        yield loss.item()


def sliced_batches():
    model, rows = layers(), torch.randn(6 * STEPS, 9).to(DEVICE)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.001)
    for some in rows.split(6):
        loss = (model(some[:, :-1]) - some[:, -1:]).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        yield loss.item()


def annealed():
    model = Around(lambda self, x: self.inner(x) * self.scale * self.config["scale"])

    def anneal(step):
        global temperature
        temperature = 1.0 if step < 6 else 0.5
        model.scale, model.config["scale"] = (1.0 if step < 13 else 3.0), (1.0 if step < 12 else 0.7)

    return train(model, anneal)


def annealed_from_afar():
    """Each number changes at a step of its own, in a place that is no attribute of the model."""
    enclosed = 1.0

    class Limits:
        scale = 1.0

    def forward(self, x):
        weight = settings.nested["loss"]["weights"][0]
        return settings.amplify(self.inner(x)) * enclosed * Limits.scale * weight + settings.shift

    model = Around(forward)
    changes = [
        lambda: setattr(settings, "gain", 2.0),
        lambda: setattr(settings, "shift", 1.0),
        lambda: setattr(Limits, "scale", 0.3),
        lambda: settings.nested["loss"]["weights"].insert(0, 3.0),
    ]
    for change in changes:
        yield from train(model, lambda step, change=change: step == 60 and change(), steps=70)
    yield from train(model)
    enclosed = 0.5
    yield from train(model)


def logits_with_their_loss():
    class Scored(nn.Sequential):
        def forward(self, x):
            logits = super().forward(x)
            return logits, logits.square().mean()

    model = Scored(layers())
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    for _ in range(STEPS):
        logits, loss = model(batch())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        yield loss.item() + logits.sum().item()


def frozen_midway():
    model = layers()
    return train(model, lambda step: model[0].requires_grad_(step < 7))


def host_randomness():
    return train(Around(lambda self, x: self.inner(x) * (2 if random.random() < 0.2 else 1)))


def counts_its_calls():
    def forward(self, x):
        self.calls += 1
        return self.inner(x) * (1 + self.calls // 8)

    return train(Around(forward))


def branches_on_data():
    return train(Around(lambda self, x: self.inner(x if x.sum() > 0 else -x)))


def drains_the_device():
    def forward(self, x):
        torch.get_device_module(DEVICE).synchronize()
        return self.inner(x)

    return train(Around(forward))


def hooked():
    model, seen = layers(), []
    model[3].register_forward_hook(lambda module, args, output: seen.append(output.detach()))
    return [*train(model), *(one.sum().item() for one in seen)]


def trains_an_outside_tensor():
    gain = torch.ones(1, device=DEVICE, requires_grad=True)
    return [*train(Around(lambda self, x: self.inner(x) * gain)), gain.grad.item()]


def running_totals():
    total, right, escaping = 0.0, 0, 0.0
    for step in range(300):
        loss = batch().square().mean()
        total += loss.item() * 6
        right += (loss > 1).sum().item()
        escaping += loss.item()
        if step % 140 == 0:
            yield from (math.exp(total / 1e4), float(f"{total:.3f}"), right + 0, json.loads(json.dumps(escaping)))


def convolutions():
    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.second, self.out = nn.Conv2d(2, 4, 1), nn.Conv2d(4, 4, 1), nn.Linear(16, 1)

        def forward(self, x):
            return self.out(self.second(self.first(x.view(-1, 2, 2, 2)).tanh()).tanh().view(len(x), -1)).tanh()

    return train(Model().to(DEVICE))
