"""Writes the reference that docs/probes.md describes."""

import json
import operator
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from executorch.exir import EdgeProgramManager
from torch import fx
from torch.utils import _pytree as pytree

from .float_values import float_values
from .graphs import copied, is_dequantize, is_quantize, is_work, quantizer_of, run, source_of, values_of


def as_array(tensor: torch.Tensor) -> object:
    """NumPy has no bfloat16."""
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).detach().cpu().contiguous().numpy()


def values_alone(
    module: fx.GraphModule, inputs: list[Any], floats: dict[fx.Node, torch.Tensor]
) -> dict[fx.Node, torch.Tensor]:
    """What each node gives from the float model's inputs to it, with its own weights, before it is rounded."""
    values: dict[fx.Node, torch.Tensor] = {}
    passed: dict[fx.Node, torch.Tensor] = {}

    def step(node: fx.Node, compute: Callable[[], Any]) -> object:
        given = node.all_input_nodes[0] if is_quantize(node) or is_dequantize(node) else None
        if given in passed:
            passed[node] = passed[given]
            return copied(passed[node]) if is_dequantize(node) else compute()
        value = compute()
        if node not in floats or floats[node].shape != value.shape:
            return value
        values[node], passed[node] = copied(value), floats[node].to(value.dtype)
        return copied(passed[node])

    run(module, inputs, step)
    return values


def delegate_inputs(lowered: EdgeProgramManager, inputs: list[Any]) -> list[list[torch.Tensor]]:
    """In the order of the calls. Some are made on the CPU, as a mask is."""
    module = lowered.exported_program().module()
    values = values_of(module, inputs)
    calls = [node for node in module.graph.nodes if "executorch_call_delegate" in str(node.target)]
    return [[values[given] for given in call.args[1:] if given in values] for call in calls]


def recorded_inputs(node: fx.Node, recorded: set[fx.Node]) -> Iterator[fx.Node]:
    """A node that gives a list, such as a split, has no value of its own, and stands for its inputs."""
    for source in map(source_of, node.all_input_nodes):
        yield from [source] if source in recorded else recorded_inputs(source, recorded)


def describe(node: fx.Node, recorded: set[fx.Node]) -> dict[str, object]:
    quantize = quantizer_of(node)
    op = "getitem" if node.target is operator.getitem else str(node.target)
    return {
        "name": node.name,
        "op": "input" if node.op == "placeholder" else op,
        "inputs": [source.name for source in recorded_inputs(node, recorded)],
        "quantization": quantize and dict(zip(("scale", "zeroPoint", "min", "max"), quantize.args[1:5], strict=True)),
        "torch_info": {key: node.meta.get(key) for key in ("stack_trace", "nn_module_stack")},
    }


def record_reference(
    path: str | os.PathLike[str],
    model: torch.nn.Module,
    args: tuple[Any, ...],
    kwargs: dict[str, Any] | None = None,
    *,
    exported: torch.export.ExportedProgram,
    lowered: EdgeProgramManager,
    quantizer: object = None,
) -> None:
    """Saves every node's value for one input, as the float model and as the export compute it.

    `model` is the float model. `exported` is what was given to `to_edge_transform_and_lower`, and `lowered` is its
    result. `quantizer` is the one that prepared a quantised model. Call it in the process that exported them.
    """
    if any(each.training for each in model.modules()):
        raise ValueError("the model is in training mode: call model.eval() before you export it")
    inputs = pytree.tree_leaves((args, kwargs or {}))
    module = exported.module()
    if quantizer is None and any(map(is_quantize, module.graph.nodes)):
        raise ValueError("the export is quantised: give the quantizer that prepared it")
    values = values_of(module, inputs)
    nodes = [node for node in module.graph.nodes if is_work(node) and node in values]
    floats = float_values(model, args, kwargs or {}, inputs, nodes, quantizer)
    delegates = delegate_inputs(lowered, inputs)

    arrays = {f"exported/{node.name}": values[quantizer_of(node) or node] for node in nodes}
    for node, value in values_alone(module, inputs, floats).items():
        arrays |= {f"float/{node.name}": floats[node], f"alone/{node.name}": value}
    for call, tensors in enumerate(delegates):
        arrays |= {f"delegate/{call}/{position}": tensor for position, tensor in enumerate(tensors)}
    recorded = set(nodes)
    index = {
        "version": 1,
        # The operators of the .pte name their nodes by this. It holds only for this export.
        "graph": id(exported.graph),
        "nodes": [describe(node, recorded) for node in nodes],
        "outputs": [source_of(node).name for node in module.graph.output_node().all_input_nodes],
        "delegates": [len(tensors) for tensors in delegates],
    }
    text = np.frombuffer(json.dumps(index, default=str).encode(), np.uint8)
    unfinished = Path(f"{os.fspath(path)}.{os.getpid()}.tmp")
    try:
        with unfinished.open("wb") as file:
            np.savez(file, spirv_debuginfo=text, **{key: as_array(tensor) for key, tensor in arrays.items()})
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
