"""Names a model's operators from Python, with one spirv-debuginfo process for any number of questions.

Usage: python examples/co_process.py examples/tiny-net.vgf 45 59
Set SPIRV_DEBUGINFO to the command, such as "node dist/cli.cjs", if it is not on PATH.
"""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

COMMAND = shlex.split(os.environ.get("SPIRV_DEBUGINFO", "spirv-debuginfo"))


@contextmanager
def open_model(model: str) -> Iterator[Callable[[int], dict[str, Any] | None]]:
    """Gives a function from an id to its location, or to None if the model has no such id."""
    arguments = [*COMMAND, "lookup", "--json", "--", model]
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
    with open_model(sys.argv[1]) as lookup:
        for text in sys.argv[2:]:
            found = lookup(int(text))
            if found is None:
                print(f"%{text}: not found")
            else:
                stride = found.get("attributes", {}).get("stride")
                print(f"%{text}: {found['op']} of {found['layer']!r}, stride {stride}")
