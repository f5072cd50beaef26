"""Exports models with and without planted faults, and saves each one's input and PyTorch's activations.

Usage: python export_faults.py FOLDER MODEL.VARIANT...

A VARIANT is `float` or `int8`, and may go on with a fault and the module that has it:
`int8.narrow.PATH` and `int8.wide.PATH` miscalibrate its result, and `float.weights.PATH` shuffles its weights.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
import torchvision
from executorch.backends.arm.quantizer import VgfQuantizer, get_symmetric_quantization_config
from executorch.backends.arm.vgf import VgfCompileSpec, VgfPartitioner
from executorch.exir import EdgeCompileConfig, to_edge_transform_and_lower
from export_executorch import shorten_recorded_paths
from models import ConvNet, Detector, SortingNet, TransformerBlock
from torch import Tensor, fx, nn
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e

sys.path.append(str(Path(__file__).resolve().parents[3] / "examples"))
from save_activations import save_activations

MODELS: dict[str, tuple[Callable[[], nn.Module], tuple[int, ...]]] = {
    "conv": (ConvNet, (1, 3, 8, 8)),
    "attention": (lambda: TransformerBlock(16), (1, 16, 16)),
    "detector": (Detector, (1, 3, 8, 8)),
    "sorting": (SortingNet, (4, 8)),
    "resnet18": (torchvision.models.resnet18, (1, 3, 64, 64)),
}
RANGE_FACTORS = {"narrow": 1 / 12, "wide": 60}


def observer_after(prepared: fx.GraphModule, path: str) -> nn.Module:
    """The one that measures a module's result, or that of the activation which is fused with it."""
    paths = {node: [each for each, _ in node.meta.get("nn_module_stack", {}).values()] for node in prepared.graph.nodes}
    node = [each for each, stack in paths.items() if stack[-1:] == [path] and each.op == "call_function"][-1]
    while node.op != "call_module":
        node = next(iter(node.users))
    return prepared.get_submodule(node.target)


def quantised(model: nn.Module, samples: list[Tensor], spec: VgfCompileSpec, fault: str, path: str) -> nn.Module:
    quantizer = VgfQuantizer(spec)
    quantizer.set_global(get_symmetric_quantization_config())
    prepared = prepare_pt2e(torch.export.export(model, (samples[0],)).module(), quantizer)
    for sample in samples:
        prepared(sample)
    if fault in RANGE_FACTORS:
        observer = observer_after(prepared, path)
        observer.get_buffer("min_val").mul_(RANGE_FACTORS[fault])
        observer.get_buffer("max_val").mul_(RANGE_FACTORS[fault])
    converted: nn.Module = convert_pt2e(prepared)
    return converted


def export(variant: str, folder: Path) -> None:
    name, precision, fault, path = [*variant.split(".", 3), "", ""][:4]
    torch.manual_seed(0)
    make, shape = MODELS[name]
    model = make().eval()
    example, *samples = [torch.randn(shape) for _ in range(9)]
    np.save(folder / f"{name}.input.npy", example.numpy())
    save_activations(model, (example,), str(folder / f"{name}.npz"))
    if fault == "weights":
        weight = model.get_parameter(f"{path}.weight")
        weight.data = weight.data.flatten()[torch.randperm(weight.numel())].reshape(weight.shape)

    spec = VgfCompileSpec(
        "TOSA-1.0+INT" if precision == "int8" else "TOSA-1.0+FP", compiler_flags=["--emit-debug-info"]
    )
    spec.dump_debug_info(VgfCompileSpec.DebugMode.TOSA)
    spec.dump_intermediate_artifacts_to(str(folder / variant))
    if precision == "int8":
        model = quantised(model, samples, spec, fault, path)
    lowered = to_edge_transform_and_lower(
        torch.export.export(model, (example,)),
        partitioner=[VgfPartitioner(spec)],
        compile_config=EdgeCompileConfig(_check_ir_validity=False),
    )
    (folder / f"{variant}.pte").write_bytes(lowered.to_executorch().buffer)


if __name__ == "__main__":
    shorten_recorded_paths()
    for each_variant in sys.argv[2:]:
        export(each_variant, Path(sys.argv[1]))
