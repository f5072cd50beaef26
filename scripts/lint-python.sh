#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/.."
folder=test/toolchains/python
.toolchains/bin/ruff check "$folder"
.toolchains/bin/ruff format --check "$folder"
.toolchains/bin/mypy --config-file "$folder/pyproject.toml" "$folder"
