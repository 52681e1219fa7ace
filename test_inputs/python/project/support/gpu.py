import os

import pytest
from cuda.bindings import driver


def open_context():
    return driver.cuCtxCreate(None, 0, 0)[1]


def close_context(ctx):
    driver.cuCtxDestroy(ctx)


def needs(variable):
    if not os.getenv(variable):
        pytest.skip(variable)


def pool_of(size):
    props = driver.CUmemPoolProps()  # expect: gpu-uncapped-pool
    props.maxSize = size
    driver.cuMemPoolDestroy(driver.cuMemPoolCreate(props)[1])
