"""Tests for `pytest -p gputest` that reach the driver through ctypes."""

from __future__ import annotations

import ctypes
import importlib
from collections.abc import Iterator
from pathlib import Path

import pytest

driver = ctypes.CDLL("libcuda.so.1")
HOST = ctypes.create_string_buffer(4096)


class Registration:
    def __init__(self) -> None:
        self.cycle = self
        assert driver.cuMemHostRegister_v2(HOST, ctypes.c_size_t(len(HOST)), 0) == 0

    def __del__(self) -> None:
        driver.cuMemHostUnregister(HOST)


def retain(device: int) -> ctypes.c_void_p:
    context = ctypes.c_void_p()
    assert driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), device) == 0
    return context


@pytest.fixture(scope="module", autouse=True)
def first() -> Iterator[None]:
    assert driver.cuInit(0) == 0
    assert driver.cuCtxPushCurrent_v2(retain(0)) == 0
    yield
    assert driver.cuCtxPopCurrent_v2(None) == 0


@pytest.fixture(scope="session")
def second() -> ctypes.c_void_p:
    return retain(1)


@pytest.fixture
def released() -> Iterator[ctypes.c_void_p]:
    yield retain(2)
    assert driver.cuDevicePrimaryCtxRelease_v2(2) == 0


@pytest.fixture
def forgotten() -> ctypes.c_void_p:
    return retain(2)


def test_asks_for_a_wider_fixture(request: pytest.FixtureRequest) -> None:
    assert request.getfixturevalue("second")


def test_leaks_peer_access(second: ctypes.c_void_p) -> None:
    # expect: peer access * enabled: cuCtxEnablePeerAccess at {next} [gpu-leaked-peer-access]
    assert driver.cuCtxEnablePeerAccess(second, 0) == 0


def test_after_peer_access(second: ctypes.c_void_p) -> None:
    assert driver.cuCtxEnablePeerAccess(second, 0) == 0
    assert driver.cuCtxDisablePeerAccess(second) == 0


def test_its_fixture_releases(released: ctypes.c_void_p) -> None:
    assert released


def test_its_fixture_leaks(forgotten: ctypes.c_void_p) -> None:
    # expect: the primary context of device 2 is not released: * [gpu-leaked-context]
    assert forgotten


def test_garbage_is_collected_first() -> None:
    assert Registration()


def test_an_import_may_keep(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "starts_up.py").write_text(f"from {__name__} import retain\ncontext = retain(3)\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert importlib.import_module("starts_up").context


@pytest.mark.gputest_waive("gpu-leaked-context")
def test_waives() -> None:
    assert retain(1)


def test_the_last_is_not_blamed_for_wider_teardowns(second: ctypes.c_void_p) -> None:
    assert second
