import atexit
import shutil
import tempfile

from executorch.backends.arm.vgf import VgfCompileSpec


def debug_compile_spec(tosa_spec: str = "TOSA-1.0+INT", compiler_flags: tuple[str, ...] = ()) -> VgfCompileSpec:
    """The compile spec with which each operator keeps its module, its node and its Python line."""
    spec = VgfCompileSpec(tosa_spec, compiler_flags=["--emit-debug-info", *compiler_flags])
    spec.dump_debug_info(VgfCompileSpec.DebugMode.TOSA)
    # ExecuTorch writes debug info only if it has a folder for its other files.
    folder = tempfile.mkdtemp(prefix="spirv-debuginfo-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    spec.dump_intermediate_artifacts_to(folder)
    return spec
