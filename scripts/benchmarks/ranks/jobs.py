"""Records small gloo jobs with planted faults, and measures what each change really saves.

    python jobs.py OUT_DIR [JOB...]

Work is sleep, and long, so that a fault holds on a busy machine with fewer cores than ranks. The jobs run side by side.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from contextlib import nullcontext

import torch
import torch.distributed as dist
from torch.multiprocessing import start_processes
from torch.nn.parallel import DistributedDataParallel
from torch.profiler import profile, record_function

ROUNDS, REPEATS, TRACED = 4, 3, 12
# Seconds for each unit of a lap's time.
UNIT = 0.03


class Work:
    """Sleeps for a lap's time, as the lever under test scales it."""

    def __init__(self, rank):
        self.rank, self.lever, self.round = rank, "", 0

    def sleep(self, lap, units):
        scale, _, only = self.lever.partition("@")
        if scale.startswith(f"host:{lap}=") and only in ("", str(self.rank)):
            units *= float(scale.split("=")[1])
        if units > 0:
            time.sleep(units * UNIT)

    def __call__(self, lap, units):
        with record_function(lap):
            self.sleep(lap, units)


class Slow(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, work, units):
        ctx.work, ctx.units = work, units
        work.sleep("forward", units)
        return x.clone()

    @staticmethod
    def backward(ctx, gradient):
        ctx.work.sleep("backward", 2 * ctx.units)
        return gradient, None, None


class Model(torch.nn.Module):
    def __init__(self, work):
        super().__init__()
        self.work, self.layers = work, torch.nn.ModuleList(torch.nn.Linear(128, 128) for _ in range(4))

    def forward(self, x, units):
        for layer in self.layers:
            x = Slow.apply(layer(x), self.work, units / 4)
        return x.sum()


def data_parallel(work, data=None, forward=None, log=None, passes=1):
    model = DistributedDataParallel(Model(work), bucket_cap_mb=0.05)
    optimizer, x = torch.optim.SGD(model.parameters(), 1e-6), torch.ones(2, 128)

    def step():
        for done in range(passes):
            with model.no_sync() if work.lever == "no-sync" and done < passes - 1 else nullcontext():
                work("data", data(done) if data else 20)
                with record_function("forward"):
                    loss = model(x, forward() if forward else 40)
                with record_function("backward"):
                    loss.backward()
        with record_function("optimizer"):
            optimizer.step()
            optimizer.zero_grad()
        work("log", log() if log else 0)

    return step


def by_hand(work, compute, groups=()):
    """Blocking all-reduces between laps, the first within a pair of ranks if there are groups."""
    pairs = [dist.new_group(ranks) for ranks in groups]
    pair = next((group for group, ranks in zip(pairs, groups, strict=True) if work.rank in ranks), None)
    x = torch.ones(4096)

    def step():
        for lap, group in (("attention", pair), ("mlp", None)):
            work(lap, compute(lap))
            dist.all_reduce(x, group=group)
            x.fill_(1)

    return step


def pipeline(work, stages, batches=3):
    rank, last, x = work.rank, dist.get_world_size() - 1, torch.ones(4096)

    def step():
        for lap, source, target, times in (("forward", rank - 1, rank + 1, 1), ("backward", rank + 1, rank - 1, 1.5)):
            for _ in range(batches):
                if 0 <= source <= last:
                    dist.recv(x, source)
                work(lap, stages[rank] * times)
                if 0 <= target <= last:
                    dist.send(x, target)

    return step


def overlapped(work):
    """An all-reduce that runs beside Python's own work, and is waited for later."""
    x = torch.ones(4096)

    def step():
        work("data", 110 if work.rank == 1 else 30)
        handle = dist.all_reduce(x, async_op=True)
        work("metrics", 50)
        with record_function("sync"):
            handle.wait()
        work("update", 40)

    return step


# By name: the ranks, the steady straggler, the levers, and what makes a round.
JOBS = {
    "slow-data": (4, 1, ["host:data=0", "host:data=0@1", "host:data=0@2", "host:forward=0.5"],
                  lambda w: data_parallel(w, data=lambda _: 90 if w.rank == 1 else 20)),
    "even": (3, None, ["host:data=0", "host:data=0@1", "host:backward=0.5"], data_parallel),
    "wandering": (4, None, ["host:data=0", "host:data=0@0"],
                  lambda w: data_parallel(w, data=lambda _: 90 if w.round % 4 == w.rank else 20)),
    "pipeline": (3, 1, ["host:forward=0.5@1", "host:backward=0.5@0", "host:backward=0.5"],
                 lambda w: pipeline(w, [12, 30, 12])),
    "pairs": (4, 3, ["host:attention=0@3", "host:mlp=0.5", "host:attention=0@0"],
              lambda w: by_hand(w, lambda lap: 120 if (lap, w.rank) == ("attention", 3) else 60, [[0, 1], [2, 3]])),
    "logging": (4, 0, ["host:log=0", "host:log=0.5@0", "host:data=0@3", "host:data=0"],
                lambda w: data_parallel(w, log=lambda: 60 if w.rank == 0 else 0)),
    "slow-card": (3, 2, ["host:backward=0.5@2", "host:forward=0.5@2", "host:backward=0.5", "host:forward=0@0"],
                  lambda w: data_parallel(w, forward=lambda: 70 if w.rank == 2 else 40)),
    "two-faults": (4, 3, ["host:data=0@3", "host:log=0", "host:data=0"],
                   lambda w: data_parallel(w, data=lambda _: 110 if w.rank == 3 else 20,
                                           log=lambda: 45 if w.rank == 0 else 0)),
    "lengths": (3, None, ["host:forward=0.5", "host:backward=0.5@1"],
                lambda w: data_parallel(w, forward=lambda: 70 if (0, 2, 1, 2)[w.round % 4] == w.rank else 30)),
    "accumulation": (2, None, ["no-sync", "host:data=0"],
                     lambda w: data_parallel(w, data=lambda done: 50 if done % 2 == w.rank else 5,
                                             forward=lambda: 12, passes=4)),
    "overlapped": (3, 1, ["host:metrics=0", "host:data=0@1", "host:update=0@2"], overlapped),
    "last-stage": (4, 3, ["host:backward=0.5@3", "host:forward=0@1", "host:forward=0.5"],
                   lambda w: pipeline(w, [8, 8, 8, 24], batches=4)),
    "even-blocking": (4, None, ["host:mlp=0.5", "host:mlp=0@2"], lambda w: by_hand(w, lambda _: 80)),
    "triples": (6, 4, ["host:mlp=0.5@4", "host:attention=0.5", "host:mlp=0@1"],
                lambda w: by_hand(w, lambda lap: 110 if (lap, w.rank) == ("mlp", 4) else 50, [[0, 1, 2], [3, 4, 5]])),
    # The method was built on the jobs above, and on none of those below.
    "slow-pair": (4, 2, ["host:data=0@2", "host:data=0@1", "host:data=0.5", "host:backward=0.5"],
                  lambda w: data_parallel(w, data=lambda _: (10, 45, 80, 10)[w.rank])),
    "checkpoints": (3, None, ["host:log=0", "host:forward=0@1", "host:data=0"],
                    lambda w: data_parallel(w, log=lambda: 150 if (w.rank, w.round % 4) == (0, 2) else 0)),
    "throttled": (5, 4, ["host:backward=0.5@4", "host:forward=0@4", "host:data=0@0", "host:forward=0.5"],
                  lambda w: data_parallel(w, forward=lambda: 56 if w.rank == 4 else 32)),
    "micro-batches": (3, 1, ["no-sync", "host:data=0@1", "host:backward=0.5"],
                      lambda w: data_parallel(w, data=lambda done: 8 + 20 * (done == w.rank) + 15 * (w.rank == 1),
                                              forward=lambda: 10, passes=3)),
    "first-stage": (3, 0, ["host:forward=0.5@0", "host:backward=0@2", "host:backward=0.5"],
                    lambda w: pipeline(w, [22, 9, 12], batches=2)),
    "balanced": (4, None, ["host:data=0", "host:backward=0@3", "host:log=0"],
                 lambda w: data_parallel(w, log=lambda: 15)),
}  # fmt: skip


def record(rank, name, folder, store):
    size, straggler, levers, make = JOBS[name]
    torch.set_num_threads(1)
    dist.init_process_group("gloo", init_method=f"file://{store}", rank=rank, world_size=size)
    work = Work(rank)
    step = make(work)

    def run(rounds):
        for work.round in range(rounds):
            with record_function("step"):
                step()

    def timed(lever):
        work.lever = lever
        run(1)
        dist.all_reduce(torch.ones(1))
        start = time.perf_counter()
        run(ROUNDS)
        dist.all_reduce(torch.ones(1))
        return (time.perf_counter() - start) * 1e3 / ROUNDS

    samples = {lever: [] for lever in ["", *levers]}
    for _ in range(REPEATS):
        for lever, times in samples.items():
            times.append(timed(lever))
    work.lever = ""
    with profile(record_shapes=size == 3) as profiler:
        run(TRACED)
    profiler.export_chrome_trace(f"{folder}/rank-{rank}.json")
    if rank == 0:
        medians = {lever: statistics.median(times) for lever, times in samples.items()}
        saved = {lever: medians[""] - medians[lever] for lever in levers}
        with open(f"{folder}/truth.json", "w") as file:
            json.dump({"straggler": straggler, "roundMs": medians[""], "savedMs": saved, "samples": samples}, file)
    dist.barrier()
    dist.destroy_process_group()


if __name__ == "__main__":
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    # Forked ranks share one import of PyTorch.
    import torch._dynamo

    with tempfile.TemporaryDirectory() as scratch:
        started = []
        for job in sys.argv[2:] or JOBS:
            os.makedirs(out := f"{sys.argv[1]}/{job}", exist_ok=True)
            arguments = (job, out, f"{scratch}/{job}")
            started.append(start_processes(record, arguments, JOBS[job][0], join=False, start_method="fork"))
        for processes in started:
            while not processes.join():
                pass
