"""Writes tiny-net's module into a VGF whose constant table is in the reverse order, with Arm's own encoder.

Usage: python rebind_constants.py MODULE.spv OUT.vgf
"""

import math
import sys
from array import array
from pathlib import Path

import vgfpy

FLOAT32 = 100
SHAPES = [[8, 3, 3, 3], [8, 3, 3, 8], [8, 3, 3, 8], [10, 1, 1, 8]]

encoder = vgfpy.CreateEncoder(0)
module = encoder.AddModule(vgfpy.ModuleType.Graph, "net", "main", array("I", Path(sys.argv[1]).read_bytes()))
data = [array("f", [number] * math.prod(shape)) for number, shape in enumerate(SHAPES)]
constants = {
    number: encoder.AddConstant(encoder.AddConstantResource(FLOAT32, SHAPES[number], []), data[number])
    for number in reversed(range(len(SHAPES)))
}
bindings = [vgfpy.GraphConstantBindingRef(number, constants[number]) for number in sorted(constants)]
encoder.AddSegmentInfo(module, "net", [], [], [], bindings)
encoder.Finish()
with open(sys.argv[2], "wb") as output:
    encoder.WriteTo(output)
