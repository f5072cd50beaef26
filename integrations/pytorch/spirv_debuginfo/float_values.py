"""What the float model computes at each node of an export."""

import copy
from typing import Any

import torch
from torch import fx
from torchao.quantization.pt2e.quantize_pt2e import prepare_pt2e

from .graphs import is_work, source_of, values_of


def origin_of(node: fx.Node) -> str:
    """The name that a node had before the quantised model was exported again."""
    sources = node.meta.get("from_node", [])
    # The first step is from the exported program to its module, which keeps names.
    sources = sources[0].from_node if sources else []
    return str(sources[0].name) if sources and node.op != "placeholder" else str(node.name)


def fold_norms(work: list[fx.Node], values: dict[fx.Node, torch.Tensor], kept: set[str]) -> list[fx.Node]:
    """Where the export has folded a batch norm into the layer before it, that layer has the norm's value."""
    folded = [node for node in work if "batch_norm" in str(node.target) and node.name not in kept]
    for norm in folded:
        values[source_of(norm.all_input_nodes[0])] = values[norm]
    return [node for node in work if node not in folded]


def float_values(
    model: torch.nn.Module,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    inputs: list[Any],
    nodes: list[fx.Node],
    quantizer: object,
) -> dict[fx.Node, torch.Tensor]:
    """By node of the export. The quantiser splits some operators up, so the float model is prepared in the same way."""
    module = torch.export.export(copy.deepcopy(model), args, kwargs).module()
    if quantizer is not None:
        module = prepare_pt2e(module, quantizer)
    values = values_of(module, inputs)
    name_of = origin_of if quantizer is not None else lambda node: node.name
    work = [node for node in module.graph.nodes if is_work(node) and node in values]
    # The quantiser puts a cast straight after its input, while an export lists all inputs first.
    work.sort(key=lambda node: node.op != "placeholder")
    work = fold_norms(work, values, {name_of(node) for node in nodes})
    # Names are numbered by operator, so one operator that differs renames those after it. The order still holds.
    if len(work) == len(nodes):
        return {node: values[twin] for node, twin in zip(nodes, work, strict=True)}
    twins = {(twin.name, str(twin.target)): twin for twin in work}
    keys = {node: (name_of(node), str(node.target)) for node in nodes}
    return {node: values[twins[key]] for node, key in keys.items() if key in twins}
