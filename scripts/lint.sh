#!/usr/bin/env bash
# Runs the formatters and linters on the project's own code. Run setup.sh first.
#
#   scripts/lint.sh [format|python|shell|self|tidy]...    By default, all of them.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
export PATH="$PWD/.deps/venv/bin:$PATH"

# Lists our files that match the patterns. Inputs and stand-ins imitate other people's code.
ours() {
  git ls-files --cached --others --exclude-standard -- "$@" \
    ':!test_inputs/' ':!examples/' ':!frontend/cxx/standins/' ':!models/cxx/'
}

format() {
  ours '*.cpp' '*.h' '*.hpp' | xargs clang-format-22 --dry-run --Werror
}

python() {
  ours '*.py' | xargs ruff check &&
    ours '*.py' | xargs ruff format --check &&
    { ours '*.py' ':!test/' && ours 'test/benchmark/*.py' 'test/support/*.py'; } |
    xargs mypy --strict
}

shell() {
  ours '*.sh' .ci/run test/benchmark/run | xargs shellcheck
}

self() {
  build/bin/gpu-tidy --strict -p build runtime test/runtime
}

# Clang cannot read GCC's precompiled headers, so clang-tidy gets a database of its own. It infers
# a command for the few sources that only a test compiles.
tidy() {
  # Otherwise a name that comes from a macro is judged by the configuration above the build folder.
  local config='{InheritParentConfig: true,
    CheckOptions: {readability-identifier-naming.GetConfigPerFile: false}}'
  cmake -S . -B build/lint -G Ninja --log-level=WARNING -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON \
    -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 >/dev/null &&
    ours '*.cpp' | xargs ls -S |
    xargs -n 1 -P "$(nproc)" clang-tidy-22 --quiet -p build/lint --config="$config"
}

(($#)) || set -- format python shell self tidy
failed=()
for step; do
  echo "== $step"
  case $step in
  format) format ;;
  python) python ;;
  shell) shell ;;
  self) self ;;
  tidy) tidy ;;
  *) echo "lint.sh: there is no step '$step'" >&2 && false ;;
  esac || failed+=("$step")
done
if ((${#failed[@]})); then
  echo "lint.sh: failed: ${failed[*]}" >&2
  exit 1
fi
