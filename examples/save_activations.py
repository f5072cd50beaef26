"""Saves what each module of a PyTorch model gives, for `spirv-debuginfo compare`."""

from functools import partial
from typing import Any

import numpy as np
import torch


def save_activations(model: torch.nn.Module, inputs: tuple[torch.Tensor, ...], path: str) -> None:
    saved: dict[str, Any] = {}

    def keep(name: str, _module: torch.nn.Module, _inputs: object, output: object) -> None:
        tensor = output[0] if isinstance(output, tuple) else output
        calls = sum(key.partition("@")[0] == name for key in saved)
        if isinstance(tensor, torch.Tensor):  # A copy, since a later layer may work in place.
            saved[f"{name}@{calls}" if calls else name] = tensor.detach().cpu().float().numpy().copy()

    hooks = [module.register_forward_hook(partial(keep, name)) for name, module in model.named_modules()]
    model(*inputs)
    for hook in hooks:
        hook.remove()
    np.savez(path, **saved)
