"""Saves an .npz and an .npy again, in the other forms that NumPy writes and that other hooks give.

Usage: python resave_arrays.py ACTIVATIONS.npz INPUT.npy FOLDER
"""

import sys
from pathlib import Path

import numpy as np

saved, example, folder = dict(np.load(sys.argv[1])), np.load(sys.argv[2]), Path(sys.argv[3])

np.savez_compressed(folder / "compressed.npz", **saved)
np.savez(folder / "fortran.npz", **{key: np.asfortranarray(each) for key, each in saved.items()})
for name, dtype in {"big-endian": ">f4", "double": "<f8", "half": "<f2"}.items():
    np.savez(folder / f"{name}.npz", **{key: each.astype(dtype) for key, each in saved.items()})
np.savez(folder / "sorted.npz", **dict(sorted(saved.items())))
np.savez(folder / "last-call.npz", **{key.partition("@")[0]: each for key, each in saved.items()})
np.savez(folder / "unbatched.npz", **{key: each[0] for key, each in saved.items()})
# What a hook that makes no copy gives, where a block adds in place to its last norm's result.
np.savez(folder / "in-place.npz", **{key: saved[key[:-4]] if key.endswith(".bn2") else saved[key] for key in saved})
np.savez(
    folder / "no-norms.npz", **{key: saved[key] for key in saved if key.endswith(("conv1", "conv2", "stem", "head"))}
)
np.savez(folder / "pickled.npz", **{key: np.array([each, None], dtype=object) for key, each in saved.items()})

np.save(folder / "fortran.npy", np.asfortranarray(example))
np.save(folder / "big-endian.npy", example.astype(">f4"))
np.save(folder / "double.npy", example.astype("<f8"))
for major in (2, 3):
    with (folder / f"version-{major}.npy").open("wb") as file:
        np.lib.format.write_array(file, example, version=(major, 0))
