"""Exports models with and without planted faults, and records each export's reference.

Usage: python export_recorded.py FOLDER MODEL.PRECISION[.FAULT.PATH]...

These faults are in the quantised graph: `narrow` and `wide` miscalibrate a module's result, `weights` shuffles its
weights, `scaled` makes them 4 times too large, and `subtract` turns its last add into a subtraction.
"""

import copy
import sys
from pathlib import Path

import torch
from executorch.backends.arm.quantizer import VgfQuantizer, get_symmetric_quantization_config
from executorch.backends.arm.vgf import VgfPartitioner
from executorch.exir import EdgeCompileConfig, to_edge_transform_and_lower
from export_executorch import shorten_recorded_paths, shortened
from export_faults import MODELS, RANGE_FACTORS, observer_after
from models import TokenNet
from torch import fx, nn
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e

sys.path.append(str(Path(__file__).resolve().parents[3] / "integrations/pytorch"))
from spirv_debuginfo import debug_compile_spec, record_reference


def model_and_inputs(name: str) -> tuple[nn.Module, list[tuple[torch.Tensor, ...]]]:
    if name == "tokens":
        return TokenNet().eval(), [(torch.randint(50, (1, 10)), torch.randint(2, (1, 10))) for _ in range(9)]
    make, shape = MODELS[name]
    return make().eval(), [(torch.randn(shape),) for _ in range(9)]


def with_fault(model: nn.Module, example: tuple[torch.Tensor, ...], fault: str, path: str) -> fx.GraphModule:
    faulty = copy.deepcopy(model)
    if fault in ("weights", "scaled"):
        weight = faulty.get_parameter(f"{path}.weight")
        shuffled = weight.data.flatten()[torch.randperm(weight.numel())].reshape(weight.shape)
        weight.data = shuffled if fault == "weights" else 4 * weight.data
    module = torch.export.export(faulty, example).module()
    if fault == "subtract":
        adds = module.graph.find_nodes(op="call_function", target=torch.ops.aten.add.Tensor)
        own = [node for node in adds if list(node.meta["nn_module_stack"].values())[-1][0] == path]
        own[-1].target = torch.ops.aten.sub.Tensor
        module.recompile()
    return module


def export(variant: str, folder: Path) -> None:
    name, precision, fault, path = [*variant.split(".", 3), "", ""][:4]
    torch.manual_seed(0)
    model, (example, *samples) = model_and_inputs(name)
    spec = debug_compile_spec("TOSA-1.0+INT" if precision == "int8" else "TOSA-1.0+FP")
    # The .pte records this folder.
    spec.dump_intermediate_artifacts_to(str(folder / variant))
    module, quantizer = with_fault(model, example, fault, path), None
    if precision == "int8":
        quantizer = VgfQuantizer(spec).set_global(get_symmetric_quantization_config())
        prepared = prepare_pt2e(module, quantizer)
        for sample in samples:
            prepared(*sample)
        for bound in ("min_val", "max_val") if fault in RANGE_FACTORS else ():
            observer_after(prepared, path).get_buffer(bound).mul_(RANGE_FACTORS[fault])
        module = convert_pt2e(prepared)
    exported = torch.export.export(module, example)
    for node in exported.graph.nodes:
        node.meta["stack_trace"] = shortened(node.meta.get("stack_trace") or "")
    lowered = to_edge_transform_and_lower(
        exported, partitioner=[VgfPartitioner(spec)], compile_config=EdgeCompileConfig(_check_ir_validity=False)
    )
    (folder / f"{variant}.pte").write_bytes(lowered.to_executorch().buffer)
    reference = folder / f"{variant}.npz"
    record_reference(reference, model, example, exported=exported, lowered=lowered, quantizer=quantizer)


if __name__ == "__main__":
    shorten_recorded_paths()
    for each_variant in sys.argv[2:]:
        export(each_variant, Path(sys.argv[1]))
