"""Records what a PyTorch model computes, for `spirv-debuginfo compare`. It decides nothing."""

from .compile_spec import debug_compile_spec
from .record import record_reference

__all__ = ["debug_compile_spec", "record_reference"]
