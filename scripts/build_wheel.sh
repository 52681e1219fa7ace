#!/usr/bin/env bash
# Builds dist/gpu_tidy-*.whl for this processor and any Linux with glibc 2.28 or later, and tries it
# out. The compiler, LLVM and the C library come from conda-forge, so it needs only micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

machine=$(uname -m)
platform=linux-${machine/x86_64/64}
tools=$PWD/.deps/wheel
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! command -v micromamba >/dev/null; then
  echo 'build_wheel.sh: this needs micromamba on the PATH' >&2
  exit 1
fi

install_tools() {
  [[ -x $tools/bin/auditwheel ]] && return
  micromamba create --quiet --yes --prefix "$tools" --override-channels --channel conda-forge \
    clangdev=22 llvmdev=22 "sysroot_$platform=2.28" "gxx_$platform=16" zlib zstd-static \
    cmake=4.4 ninja patchelf python pip
  "$tools/bin/python" -m pip install --quiet --root-user-action=ignore auditwheel wheel
}

# The environment is not activated, since its flags would write its own path into the binaries.
build() {
  local target=$machine-conda-linux-gnu
  PATH=$tools/bin:$PATH CC=$target-gcc CXX=$target-g++ "$tools/bin/python" -m pip wheel --quiet . \
    --wheel-dir "$scratch/built" --config-settings=cmake.define.CMAKE_PREFIX_PATH="$tools" \
    --config-settings=wheel.tags="py3-none-manylinux_2_28_$machine"
}

# conda-forge's compiler makes what it links look for libraries in its own folder.
forget_build_folder() {
  "$tools/bin/wheel" unpack "$1" --dest "$scratch/unpacked" >/dev/null
  "$tools/bin/patchelf" --remove-rpath "$scratch"/unpacked/*/*.data/{scripts/*,data/lib/*}
  "$tools/bin/wheel" pack "$scratch"/unpacked/* --dest-dir "$scratch/built" >/dev/null
}

audit() {
  local report needed
  report=$("$tools/bin/auditwheel" show "$1" | tr '\n' ' ')
  needed=$(sed -En 's/.* consistent with the following platform tag: "manylinux_2_([0-9]+)_.*/\1/p' \
    <<<"$report")
  if [[ -z $needed ]] || ((needed > 28)); then
    echo "build_wheel.sh: the wheel is not portable: $report" >&2
    exit 1
  fi
}

try_out() {
  "$tools/bin/python" -m venv "$scratch/user"
  "$scratch/user/bin/pip" install --quiet --no-index "$1"
  cp examples/leaky_test.cu "$scratch"
  (cd "$scratch" && user/bin/gpu-tidy --plugin-path >/dev/null &&
    grep -q gpu-uncapped-pool < <(user/bin/gpu-tidy --no-cache leaky_test.cu))
}

install_tools
build
forget_build_folder "$scratch"/built/*.whl
audit "$scratch"/built/*.whl
try_out "$scratch"/built/*.whl
mkdir -p dist
mv --verbose "$scratch"/built/*.whl dist/
