#!/usr/bin/env bash
# Installs other people's tools, pinned, into .toolchains/. Needs Linux on x86-64, Python 3.11, a C compiler, cargo and micromamba.
# Usage: install-toolchains.sh GROUP…, each one of: linters, compilers, runtimes, frameworks
set -euo pipefail
cd "$(dirname "$0")/.."
ROOT="$PWD/.toolchains"
mkdir -p "$ROOT/bin"

# Runs `COMMAND FOLDER ARGUMENTS…`, unless the same has already succeeded.
once() {
  local folder="$ROOT/$2"
  [[ -f "$folder/installed" && "$(<"$folder/installed")" == "$ROOT $*" ]] && return
  echo "installing $2"
  rm -rf "$folder"
  "$1" "$folder" "${@:3}"
  echo "$ROOT $*" >"$folder/installed"
}
from_conda() { micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}"; }
from_cargo() { cargo install --quiet --locked --debug --root "$1" "${@:2}"; }
from_npm() { npm install --silent --global --allow-scripts=bun,deno,workerd --prefix "$1" "${@:2}"; }
from_pip() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet "${@:2}"
}
packages_of() { echo "$ROOT/$1"/lib/python3*/site-packages; }
link() { for program in "${@:2}"; do ln -sf "$ROOT/$1/bin/$program" "$ROOT/bin/"; done; }

linters() {
  once from_pip linters ruff==0.17.8 mypy==2.5.0
  link linters ruff mypy
}

compilers() {
  once from_conda vulkan spirv-tools=2026.4 glslang=16.6.0 mesa-lavapipe=26.2.3 libvulkan-loader=1.4.341.0
  link vulkan spirv-as spirv-dis spirv-opt spirv-val glslang
  once from_conda layers vulkan-validation-layers=1.4.341.0 libvulkan-headers=1.4.341.0

  once from_pip arm ai-ml-{sdk-model-converter,sdk-scenario-runner,sdk-vgf-library,emulation-layer-for-vulkan}==0.11.0
  link arm model-converter scenario_runner vgf_dump emulation_layer

  # Converter 0.10 needs glibc 2.38, which is newer than Debian 12's, so it runs under conda-forge's.
  once from_pip converter-0.10 ai-ml-sdk-model-converter==0.10.0
  once from_conda glibc sysroot_linux-64=2.39 libstdcxx=16.2.0
  local libc="$ROOT/glibc/x86_64-conda-linux-gnu/sysroot/lib64"
  printf '#!/bin/sh\nexec "%s" --library-path "%s" "%s" "$@"\n' "$libc/ld-linux-x86-64.so.2" "$libc:$ROOT/glibc/lib" \
    "$(packages_of converter-0.10)/model_converter/binaries/bin/model-converter" >"$ROOT/bin/model-converter-0.10"
  chmod +x "$ROOT/bin/model-converter-0.10"

  once from_pip tflite tosa-converter-for-tflite==2026.2.0
  link tflite tosa-converter-for-tflite

  # slangtorch carries slangc without its optimiser, which slangpy has.
  once from_pip slang --no-deps slangtorch==1.3.22 slangpy==0.43.1
  local slang
  slang="$(packages_of slang)"
  ln -sf "$slang/slangpy/libslang-glslang-2026.12.so" "$slang/slangtorch/bin/libslang-glslang-2026.14.1.so"
  ln -sf "$slang/slangtorch/bin/slangc" "$ROOT/bin/"

  once from_cargo naga naga-cli@30.0.1
  link naga naga

  once from_pip wgpu wgpu==0.33.0

  once from_conda shaderc shaderc=2026.3
  link shaderc glslc

  once from_conda llvm clang-19=19.1.7 llvm-spirv-19=19.1.13
  link llvm clang-19 llvm-spirv-19

  once from_conda cmake cmake=4.1.2 make=4.4.1
  link cmake cmake make

  once from_conda lcov lcov=1.16
  link lcov genhtml

  once from_conda nginx nginx=1.31.1
  ln -sf "$ROOT/nginx/sbin/nginx" "$ROOT/bin/"

  once from_pip model-explorer ai-edge-model-explorer==0.1.34
}

runtimes() {
  once from_npm runtimes bun@1.5.0 deno@2.9.6 workerd@1.20261217.1
  link runtimes bun deno workerd
}

frameworks() {
  once from_pip executorch 'executorch[vgf]==1.6.0' torch==2.15.0 torchvision==0.29.2
  once from_pip tensorflow tensorflow-cpu==2.22.0 keras==3.16.0
}

for group in "$@"; do "$group"; done
