"""The audit as a pytest plugin: `pytest -p gputest` fails a test for the GPU state it leaves."""

from __future__ import annotations

import gc
from collections.abc import Generator, Iterator

import pytest

from gputest._native import attach, audit

_WAIVER = "gputest_waive"


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests() -> None:
    """Attaches before any conftest.py can use the GPU."""
    attach()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{_WAIVER}(*checks): the test may leave these behind")


def pytest_sessionstart(session: pytest.Session) -> None:
    obstacle = attach()
    if obstacle and not session.config.option.collectonly:
        raise pytest.UsageError(obstacle)


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: pytest.FixtureDef[object]) -> Generator[None, object, None]:
    """A fixture that outlives the test is set-up, even if the test asks for it half way."""
    if fixturedef.scope == "function":
        yield
        return
    audit.gputest_audit_enter_set_up()
    yield
    audit.gputest_audit_leave_set_up()


# A plugin's autouse fixture comes before the test's other fixtures, and after the wider ones.
@pytest.fixture(autouse=True)
def _gputest_audit(request: pytest.FixtureRequest) -> Iterator[None]:
    audit.gputest_audit_begin_test()
    for marker in request.node.iter_markers(_WAIVER):
        for check in marker.args:
            audit.gputest_audit_waive(check.encode())
    yield
    if audit.gputest_audit_would_fail():
        gc.collect()  # An owner in a cycle may yet release it.
    if report := audit.gputest_audit_end_test():
        pytest.fail(report.decode(errors="replace"), pytrace=False)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    if notes := audit.gputest_audit_notes():
        terminalreporter.write_line(notes.decode(errors="replace"))
