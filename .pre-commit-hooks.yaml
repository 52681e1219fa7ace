# The files are chosen by name, as pre-commit's types miss .cu and .hip. A run
# is serial because the command is parallel itself, and reports a header's
# finding once only if it sees all the files together.
- id: gpu-tidy
  name: gpu-tidy
  description: Finds GPU tests that break the tests after them. Compiles gpu-tidy on first use.
  entry: gpu-tidy
  language: python
  files: &sources \.(c|cc|cpp|cxx|c\+\+|C|cu|hip|h|hh|hpp|hxx|cuh|inl|py)$
  exclude: &vendored (^|/)(third[-_]?party|3rdparty|external|vendor|_deps)/
  require_serial: true

- id: gpu-tidy-system
  name: gpu-tidy
  description: Finds GPU tests that break the tests after them. Uses the gpu-tidy on PATH.
  entry: gpu-tidy
  language: system
  files: *sources
  exclude: *vendored
  require_serial: true
