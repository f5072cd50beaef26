"""Prints, as JSON, what ExecuTorch's own parser finds in a .pte, and saves each delegate's data beside it.

Usage: python read_pte.py FILE.pte
"""

import json
import sys
from pathlib import Path

from executorch.exir._serialize._program import deserialize_pte_binary


def describe(path: Path) -> list[dict[str, str]]:
    program = deserialize_pte_binary(path.read_bytes()).program
    delegates = []
    for plan in program.execution_plan:
        for number, delegate in enumerate(plan.delegates):
            saved = path.with_suffix(f".{plan.name}.{number}.vgf")
            saved.write_bytes(program.backend_delegate_data[delegate.processed.index].data)
            delegates.append({"method": plan.name, "backend": delegate.id, "data": str(saved)})
    return delegates


if __name__ == "__main__":
    print(json.dumps(describe(Path(sys.argv[1]))))
