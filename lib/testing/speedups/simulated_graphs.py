"""Stands in for CUDA graphs on a CPU: a capture notes operators and changes nothing, and a replay runs just those."""

import contextlib

import torch
from lapbook_hooks.speedups.graphs import device
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only


def tensors(tree):
    return [one for one in tree_leaves(tree) if isinstance(one, torch.Tensor)]


def at_address(tensor):
    """The same memory, whatever becomes of the tensor. Like a graph, it is no owner of it."""
    storage = tensor.untyped_storage()
    memory = torch._C._construct_storage_from_data_pointer(storage.data_ptr(), tensor.device, storage.nbytes())
    return tensor.new_empty(0).set_(memory, tensor.storage_offset(), tensor.shape, tensor.stride())


class Capture(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.steps, self.outside, self.own = [], {}, {}

    @classmethod
    def ignore_compile_internals(cls):
        """Or compiled code would not run under it."""
        return True

    def __torch_dispatch__(self, operator, types, args=(), options=None):
        for storage in (one.untyped_storage() for one in tensors((args, options))):
            if storage.data_ptr() not in self.own and storage.data_ptr() not in self.outside:
                self.outside[storage.data_ptr()] = storage, storage.clone()
        given = tree_map_only(torch.Tensor, at_address, (args, options or {}))
        result = operator(*args, **(options or {}))
        known = self.own.keys() | self.outside.keys()
        made = [None if one.untyped_storage().data_ptr() in known else at_address(one) for one in tensors(result)]
        new = [one.untyped_storage() for one, copy in zip(tensors(result), made) if copy is not None]
        self.own.update({storage.data_ptr(): storage for storage in new})
        if not operator.is_view and torch.Tag.inplace_view not in operator.tags:
            self.steps.append((operator, given, made))
        return result

    def replay(self):
        with torch.no_grad():
            for operator, (args, options), made in self.steps:
                for own, result in zip(made, tensors(operator(*args, **options))):
                    if own is not None:
                        own.copy_(result)


def capture(work):
    with torch.random.fork_rng(devices=[]), Capture() as graph:
        result = work()
    for storage, before in graph.outside.values():
        storage.copy_(before)
    for storage in graph.own.values():
        storage.fill_(255)
    graph.outside.clear()
    return graph.replay, result


@contextlib.contextmanager
def random_offset_at(state):
    with torch.random.fork_rng(devices=[]):
        torch.set_rng_state(state)
        yield


def install():
    from lapbook_hooks.speedups import randomness

    host_state = randomness.host_state
    # Here PyTorch's generator is the device's.
    randomness.host_state = lambda: host_state()[:2]
    vars(device).update(
        TYPE="cpu",
        capture=capture,
        noting_waits=lambda places: contextlib.nullcontext(),
        is_capturing=lambda: False,
        is_current=lambda tensor: True,
        make_room=lambda: True,
        random_offset=torch.get_rng_state,
        random_offset_at=random_offset_at,
    )
