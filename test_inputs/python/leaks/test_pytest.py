import contextlib
import functools

import pytest
from somewhere_else import check_unseen, supported

try:
    from cuda.bindings import driver as cu, runtime as rt
except ImportError:
    from cuda import cuda as cu, cudart as rt


def check(result):
    err, *values = result
    if err != cu.CUresult.CUDA_SUCCESS:
        raise RuntimeError(err)
    return values[0] if len(values) == 1 else values


def new_context():
    return check(cu.cuCtxCreate(None, 0, 0))


@contextlib.contextmanager
def guarded():
    ctx = new_context()
    try:
        yield ctx
    finally:
        cu.cuCtxDestroy(ctx)


@contextlib.contextmanager
def unguarded():
    ctx = new_context()  # expect: gpu-leaked-context
    yield ctx
    cu.cuCtxDestroy(ctx)


@contextlib.contextmanager
def plain():
    ctx = new_context()
    yield ctx
    cu.cuCtxDestroy(ctx)


class Owner:
    def __enter__(self):
        self.ctx = new_context()
        return self

    def __exit__(self, *error):
        cu.cuCtxDestroy(self.ctx)


@pytest.fixture
def torn_down():
    ctx = new_context()
    yield ctx
    cu.cuCtxDestroy(ctx)


@pytest.fixture
def skips_before_yield():
    ctx = new_context()  # expect: gpu-leaked-context
    if not supported():
        pytest.skip()
    yield ctx
    cu.cuCtxDestroy(ctx)


@pytest.fixture
def finalised(request):
    ctx = new_context()
    request.addfinalizer(lambda: cu.cuCtxDestroy(ctx))
    pytest.importorskip("numpy")
    return ctx


@pytest.fixture
def forgotten():
    yield new_context()  # expect: gpu-leaked-context


@pytest.fixture(scope="session")
def for_the_session():
    ctx = new_context()
    return ctx


def test_fixtures(torn_down, finalised, for_the_session):
    if not supported():
        pytest.skip()


def test_bad_fixtures(skips_before_yield, forgotten):
    pass


def test_managers():
    with guarded() as a, guarded() as b, Owner(), contextlib.ExitStack() as stack:
        stack.callback(cu.cuCtxDestroy, new_context())
        if not supported():
            pytest.skip()


def test_skip_passes_the_yield():
    with unguarded():
        if not supported():
            pytest.skip()


def test_return_resumes_the_generator():
    with plain():
        if not supported():
            return


def test_unseen_check():
    ctx = check_unseen(cu.cuCtxCreate(None, 0, 0))  # expect: gpu-leaked-context
    other = check_unseen(cu.cuCtxCreate(0, 0))
    check_unseen(cu.cuCtxDestroy(other))


def test_except_exception_misses_a_skip():
    ctx = new_context()  # expect: gpu-leaked-context
    try:
        pytest.importorskip("numpy")
    except Exception:
        cu.cuCtxDestroy(ctx)
        raise
    cu.cuCtxDestroy(ctx)


def test_base_exception_catches_it():
    ctx = new_context()
    try:
        pytest.importorskip("numpy")
    except BaseException:
        cu.cuCtxDestroy(ctx)
        raise
    cu.cuCtxDestroy(ctx)


def test_skip_in_a_handler():
    ctx = new_context()  # expect: gpu-leaked-context
    try:
        import numpy
    except ImportError:
        pytest.skip()
    cu.cuCtxDestroy(ctx)


def test_failed_create_owns_nothing():
    err, ctx = cu.cuCtxCreate(None, 0, 0)
    if err != cu.CUresult.CUDA_SUCCESS:
        pytest.skip()
    cu.cuCtxDestroy(ctx)
    try:
        ctx = new_context()
    except RuntimeError:
        pytest.skip()
    cu.cuCtxDestroy(ctx)


def test_refused():
    err, _ = cu.cuCtxCreate(None, 0, -1)
    assert err == cu.CUresult.CUDA_ERROR_INVALID_DEVICE
    with pytest.raises(RuntimeError):
        new_context()


def test_only_on_failure():
    ctx = new_context()  # expect-strict: gpu-leaked-context
    assert supported()
    cu.cuCtxDestroy(ctx)


def test_containers(request, count):
    contexts = [new_context() for _ in range(count)]  # expect-strict: gpu-leaked-context
    for ctx in reversed(contexts):
        cu.cuCtxDestroy(ctx)
    by_name = {"a": new_context()}
    for ctx in by_name.values():
        cu.cuCtxDestroy(ctx)
    request.addfinalizer(functools.partial(cu.cuCtxDestroy, new_context()))


def test_only_the_first_is_released():
    contexts = []
    for device in range(2):
        contexts.append(check(cu.cuCtxCreate(None, 0, device)))  # expect: gpu-leaked-context
    cu.cuCtxDestroy(contexts[0])


@pytest.mark.parametrize("own", [True, False])
def test_correlated(own):
    ctx = None
    if own:
        ctx = new_context()
    if ctx is not None:
        cu.cuCtxDestroy(int(ctx))


def test_other_resources(handle):
    check(cu.cuDevicePrimaryCtxRetain(dev=0))  # expect: gpu-leaked-context
    check(rt.cudaDeviceEnablePeerAccess(1, 0))  # expect: gpu-leaked-peer-access
    check(rt.cudaIpcOpenMemHandle(handle, 1))  # expect: gpu-leaked-ipc-handle
