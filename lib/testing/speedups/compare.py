"""Runs loops as they are and with fixes, and prints how far they differ: compare.py '{"LOOP": {"FIX": {}}, ...}'

The folder python/ must be on PYTHONPATH.
"""

import functools
import json
import math
import multiprocessing
import random
import sys
import traceback

import torch
import torch._dynamo
from lapbook_hooks import speedups


def run(name, fixes, answers):
    try:
        import loaders
        import loops

        if loops.DEVICE == "cpu":
            import simulated_graphs

            torch.backends.mkldnn.enabled = False
            if "cuda-graph" in fixes:
                simulated_graphs.install()
        # Dynamo decides when to compile again; making kernels would only take time.
        torch.compile = functools.partial(torch.compile, backend="eager")
        speedups.apply({fix: {"device": loops.DEVICE} if fix == "host-sync" else one for fix, one in fixes.items()})
        torch.manual_seed(0)
        random.seed(0)
        values = list((vars(loops) | vars(loaders))[name]())
        outcomes = speedups.outcomes.values()
        acted, remarks = (
            [one.name for one in outcomes if one.has_acted],
            [why for one in outcomes for why in one.remarks],
        )
        compilations = torch._dynamo.utils.counters["stats"]["unique_graphs"]
        answers.send({"values": values, "acted": acted, "remarks": remarks, "compilations": compilations})
    except Exception:
        answers.send({"error": traceback.format_exc()})
        raise


def started(name, fixes):
    own, theirs = multiprocessing.Pipe(duplex=False)
    multiprocessing.get_context("fork").Process(target=run, args=(name, fixes, theirs)).start()
    return own


def compare(name, fixes):
    before, after = (answers.recv() for answers in [started(name, {}), started(name, fixes)])
    if "error" in before or "error" in after:
        return {"error": before.get("error") or after["error"]}
    pairs = zip(before["values"], after.pop("values"), strict=True)
    gaps = [abs(one - other) / (abs(one) + 1e-2) for one, other in pairs]
    return {"gap": max(1e9 if math.isnan(gap) else gap for gap in gaps), **after}


print(json.dumps({name: compare(name, fixes) for name, fixes in json.loads(sys.argv[1]).items()}))
