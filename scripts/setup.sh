#!/usr/bin/env bash
# On Debian 12 with GCC 16 and CMake 4.4, installs what else is missing, builds gpu-tidy, and lints
# the example.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(
  binutils ca-certificates catch2 clang-22 clang-format-22 clang-tidy-22 doctest-dev git
  libamdhip64-dev libclang-22-dev libgmock-dev libgtest-dev libze-dev libzstd-dev lld-22
  llvm-22-dev make ninja-build procps python3-venv shellcheck zlib1g-dev
)

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "setup.sh: this needs root, and there is no sudo. As root, run: $*" >&2
    exit 1
  fi
}

install_packages() {
  local package missing=()
  for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  as_root sh -c "apt-get update; DEBIAN_FRONTEND=noninteractive apt-get install -y \
--no-install-recommends ${missing[*]}"
}

# Each folder under .deps keeps a copy of the list it was made from, written last.
install_python_tools() {
  cat scripts/requirements{,-data}.txt | cmp -s - .deps/venv/requirements.txt && return
  /usr/bin/python3 -m venv --clear .deps/venv
  .deps/venv/bin/pip install --quiet --requirement scripts/requirements.txt
  .deps/venv/bin/pip install --quiet --no-deps --requirement scripts/requirements-data.txt
  cat scripts/requirements{,-data}.txt >.deps/venv/requirements.txt
}

# Debian does not package it. Without it, the test of the workflow recipes is skipped.
install_actionlint() {
  [[ -x .deps/actionlint/bin/actionlint ]] ||
    micromamba create --quiet --yes --prefix "$PWD/.deps/actionlint" --channel conda-forge actionlint
}

# Debian 12 has only version 2. Without version 3, the audit's adapter for it is not tested.
install_catch2() {
  [[ -d .deps/catch2/include/catch2 ]] ||
    micromamba create --quiet --yes --prefix "$PWD/.deps/catch2" --channel conda-forge --no-deps \
      catch2=3.16.0
}

install_library_headers() {
  cmp -s scripts/requirements-headers.txt .deps/headers/requirements-headers.txt && return
  rm -rf .deps/headers .deps/wheels
  .deps/venv/bin/pip install --quiet --no-deps --target .deps/wheels \
    --requirement scripts/requirements-headers.txt
  mkdir .deps/headers
  cp -r .deps/wheels/{,librmm/,rapids_logger/}include/* .deps/headers
  rm -rf .deps/wheels
  cp scripts/requirements-headers.txt .deps/headers/
}

has_cuda_toolkit() {
  local root nvcc
  nvcc=$(realpath "$(command -v nvcc)" 2>/dev/null) || true
  for root in "${CUDAToolkit_ROOT:-}" "${CUDA_PATH:-}" "${CUDA_HOME:-}" "${nvcc%/bin/nvcc}" \
    /usr/local/cuda /opt/cuda; do
    # Pools have had a cap since 12.2. Debian's own toolkit is older.
    [[ -n $root ]] && grep -qs 'size_t maxSize' "$root/include/cuda.h" && return
  done
  return 1
}

install_cuda() {
  cmp -s scripts/requirements-cuda.txt .deps/cuda/requirements-cuda.txt && return
  rm -rf .deps/cuda .deps/wheels
  .deps/venv/bin/pip install --quiet --no-deps --target .deps/wheels \
    --requirement scripts/requirements-cuda.txt
  mv .deps/wheels/nvidia/cu13 .deps/cuda
  rm -rf .deps/wheels
  # nvcc and CMake expect a toolkit's links, which wheels cannot hold.
  ln -s lib .deps/cuda/lib64
  ln -s libcudart.so.13 .deps/cuda/lib/libcudart.so
  # Clang's CUDA wrapper includes this cuRAND header, and uses nothing from it.
  touch .deps/cuda/include/curand_mtgp32_kernel.h
  cp scripts/requirements-cuda.txt .deps/cuda/
}

build() {
  [[ -f build/build.ninja ]] || cmake -S . -B build -G Ninja
  cmake --build build --parallel "$(nproc)" --target gpu-tidy gpu-tidy-plugin
}

lint_example() {
  local status=0
  echo '$ build/bin/gpu-tidy examples/leaky_test.cu'
  build/bin/gpu-tidy examples/leaky_test.cu || status=$?
  if ((status != 1)); then
    echo "setup.sh: gpu-tidy exited with $status, where the example's findings should give 1" >&2
    exit 1
  fi
  echo 'gpu-tidy works: the example is meant to have these findings.'
}

install_packages
install_python_tools
install_library_headers
if command -v micromamba >/dev/null; then
  install_actionlint
  install_catch2
fi
has_cuda_toolkit || install_cuda
build
lint_example
