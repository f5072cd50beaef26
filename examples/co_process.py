"""Names a model's operators from Python, with one spirv-debuginfo process for any number of questions.

Usage: python examples/co_process.py examples/tiny-net.vgf 45 59 [--module N]
Set SPIRV_DEBUGINFO to the command, such as "node dist/cli.cjs", if it is not on PATH.
"""

import argparse
import json
import os
import shlex
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

COMMAND = shlex.split(os.environ.get("SPIRV_DEBUGINFO", "spirv-debuginfo"))


@contextmanager
def open_model(model: str, module: str | None = None) -> Iterator[Callable[[int], dict[str, Any] | None]]:
    """Gives a function from an id to its location, or to None if the model has no such id.

    Each module numbers its ids afresh, so a model that has several needs `module`.
    """
    arguments = [*COMMAND, "lookup", "--json", *([f"--module={module}"] if module else []), "--", model]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:

        def lookup(spirv_id: int) -> dict[str, Any] | None:
            assert process.stdin and process.stdout
            # Every line gets one line back. If the model cannot be read, that line says why.
            with suppress(BrokenPipeError):
                process.stdin.write(f"{spirv_id}\n".encode())
            answer: dict[str, Any] | None = json.loads(process.stdout.readline())
            if answer and "error" in answer:
                raise RuntimeError(answer["error"]["message"])
            return answer

        yield lookup


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("ids", nargs="+", type=int)
    parser.add_argument("--module")
    options = parser.parse_args()
    with open_model(options.model, options.module) as lookup:
        for spirv_id in options.ids:
            found = lookup(spirv_id)
            if found is None:
                print(f"%{spirv_id}: not found")
            else:
                stride = found.get("attributes", {}).get("stride")
                print(f"%{spirv_id}: {found['op']} of {found['layer']!r}, stride {stride}")
