import pytest
from cuda.bindings import driver, runtime


@pytest.fixture
def context():
    err, ctx = driver.cuCtxCreate(None, 0, 0)
    yield ctx
    driver.cuCtxDestroy(ctx)


@pytest.fixture(name="borrowed")
def make_borrowed():
    return driver.cuCtxCreate(None, 0, 0)[1]  # expect: gpu-leaked-context


@pytest.fixture(autouse=True)
def peers_off():
    yield
    runtime.cudaDeviceDisablePeerAccess(1)
