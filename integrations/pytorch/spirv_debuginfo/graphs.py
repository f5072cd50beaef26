"""Runs and reads torch.fx graphs."""

from collections.abc import Callable
from typing import Any

import torch
from torch import fx

Step = Callable[[fx.Node, Callable[[], Any]], Any]


def run(module: fx.GraphModule, inputs: list[Any], step: Step) -> None:
    """`step` gets each node and what computes it, and gives the value to go on with."""

    class Stepper(fx.Interpreter):
        def run_node(self, node: fx.Node) -> object:
            compute = super().run_node
            return step(node, lambda: compute(node))

    with torch.no_grad():
        Stepper(module, garbage_collect_values=False).run(*map(copied, inputs), enable_io_processing=False)


def copied(value: object) -> object:
    """A later node may work in place."""
    return value.detach().clone() if isinstance(value, torch.Tensor) else value


def values_of(module: fx.GraphModule, inputs: list[Any]) -> dict[fx.Node, torch.Tensor]:
    values: dict[fx.Node, torch.Tensor] = {}

    def keep(node: fx.Node, compute: Callable[[], Any]) -> object:
        value = compute()
        if isinstance(value, torch.Tensor):
            values[node] = copied(value)
        return value

    run(module, inputs, keep)
    return values


def is_quantize(node: fx.Node) -> bool:
    return ".quantize_per_" in str(node.target)


def is_dequantize(node: fx.Node) -> bool:
    return ".dequantize_per_" in str(node.target)


def is_work(node: fx.Node) -> bool:
    """Whether it is the model's own, and not a weight, an observer or a change of encoding."""
    return node.op in ("placeholder", "call_function") and not is_quantize(node) and not is_dequantize(node)


def source_of(node: fx.Node) -> fx.Node:
    """The node whose value this is, behind any observers and changes of encoding."""
    while not is_work(node) and node.all_input_nodes:
        node = node.all_input_nodes[0]
    return node


def quantizer_of(node: fx.Node) -> fx.Node | None:
    return next((user for user in node.users if is_quantize(user) and "per_tensor" in str(user.target)), None)
