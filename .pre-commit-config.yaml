# Lints gputest and its tests with the command that scripts/setup.sh builds. The
# other folders hold faults on purpose, or no GPU code.
repos:
  - repo: local
    hooks:
      - id: gpu-tidy
        name: gpu-tidy
        entry: build/bin/gpu-tidy
        args: [--strict]
        language: system
        files: ^(test/)?runtime/.*\.(cpp|hpp)$
        require_serial: true
