from unittest import mock

import cupy
from cuda.bindings import driver
from rmm.mr import PinnedMemoryResource


@mock.patch("cuda.bindings.driver.cuCtxCreate")
def test_decorator(create):
    driver.cuCtxCreate(None, 0, 0)


def test_manager():
    with mock.patch.object(driver, "cuMemPoolCreate"):
        driver.cuMemPoolCreate(driver.CUmemPoolProps())


def test_monkeypatch(monkeypatch):
    monkeypatch.setattr(driver, "cuCtxCreate", lambda *args: (0, 1))
    driver.cuCtxCreate(None, 0, 0)


def test_stand_in():
    driver = mock.Mock()
    driver.cuCtxCreate(None, 0, 0)
    driver.CUmemPoolProps()


def test_other_libraries():
    cupy.cuda.runtime.deviceEnablePeerAccess(1)
    PinnedMemoryResource({})


def test_unrelated_patch():
    with mock.patch("os.getenv"):
        driver.cuCtxCreate(None, 0, 0)  # expect: gpu-leaked-context
