#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/.."
folder=test/toolchains/python
.toolchains/bin/ruff check --config "$folder/pyproject.toml" "$folder" examples integrations/pytorch
.toolchains/bin/ruff format --check --config "$folder/pyproject.toml" "$folder" examples integrations/pytorch
.toolchains/bin/mypy --config-file "$folder/pyproject.toml" "$folder" examples integrations/pytorch/spirv_debuginfo
