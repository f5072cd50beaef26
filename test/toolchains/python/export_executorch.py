"""Exports the models of models.py, and a quantised MobileNetV2, through ExecuTorch's VGF back end.

Usage: python export_executorch.py FOLDER MODEL...
"""

import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

import torch
import torchvision
from executorch.backends.arm.debug.schema import TorchDebugSchema
from executorch.backends.arm.quantizer import VgfQuantizer, get_symmetric_quantization_config
from executorch.backends.arm.vgf import VgfCompileSpec, VgfPartitioner
from executorch.exir import EdgeCompileConfig, ExecutorchBackendConfig, to_edge_transform_and_lower
from models import SmallNet, TransformerBlock
from torch import Tensor, nn
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e

# Each model's constructor, its input's shape, and whether it is quantised.
MODELS: dict[str, tuple[Callable[[], nn.Module], tuple[int, ...], bool]] = {
    "small": (SmallNet, (1, 3, 8, 8), False),
    "small-int8": (SmallNet, (1, 3, 8, 8), True),
    "transformer": (TransformerBlock, (1, 4, 8), False),
    "mobilenet-int8": (torchvision.models.mobilenet_v2, (1, 3, 224, 224), True),
}


def shortened(trace: str) -> str:
    """As -fdebug-prefix-map does for C, so that a fixture holds no path of the machine that made it."""
    packages, here = sysconfig.get_path("purelib"), f"{Path(__file__).resolve().parent}/"
    return trace.replace(packages, "venv/site-packages").replace(here, "")


def shorten_recorded_paths() -> None:
    describe = TorchDebugSchema.from_node

    def from_node(node: torch.fx.Node) -> TorchDebugSchema:
        info = describe(node)
        info.stack_trace = [shortened(line) for line in info.stack_trace]
        return info

    TorchDebugSchema.from_node = staticmethod(from_node)


def quantised(model: nn.Module, example: Tensor, spec: VgfCompileSpec) -> nn.Module:
    quantizer = VgfQuantizer(spec)
    quantizer.set_global(get_symmetric_quantization_config())
    prepared = prepare_pt2e(torch.export.export(model, (example,)).module(), quantizer)
    prepared(example)
    converted: nn.Module = convert_pt2e(prepared)
    return converted


def export(name: str, folder: Path) -> None:
    torch.manual_seed(0)
    make, shape, quantise = MODELS[name]
    model, example = make().eval(), torch.randn(shape)
    spec = VgfCompileSpec("TOSA-1.0+INT" if quantise else "TOSA-1.0+FP", compiler_flags=["--emit-debug-info"])
    spec.dump_debug_info(VgfCompileSpec.DebugMode.TOSA)
    spec.dump_intermediate_artifacts_to(str(folder / name))
    if quantise:
        model = quantised(model, example, spec)
    for layout in ("segmented", "inline"):
        lowered = to_edge_transform_and_lower(
            torch.export.export(model, (example,)),
            partitioner=[VgfPartitioner(spec)],
            compile_config=EdgeCompileConfig(_check_ir_validity=False),
        )
        program = lowered.to_executorch(ExecutorchBackendConfig(extract_delegate_segments=layout == "segmented"))
        (folder / f"{name}.{layout}.pte").write_bytes(program.buffer)


if __name__ == "__main__":
    shorten_recorded_paths()
    for model_name in sys.argv[2:]:
        export(model_name, Path(sys.argv[1]))
