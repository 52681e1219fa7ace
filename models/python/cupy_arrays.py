# mypy: ignore-errors
# model: modules cupy cupy.fft cupy.linalg cupy.random cupy.testing cupyx
"""CuPy's arrays. Any operation on one is work on the current stream."""

import numpy
from _arrays import Array, Current, check, handle_of, is_none, is_sequence, operate, place
from _model import (
    device_array,
    driver,
    is_a,
    is_instance,
    is_known,
    is_same,
    named,
    on_unknown,
    pinned_array,
    unknown,
    unseen,
    uses,
    writes,
)
from cupy import cuda as _cuda

_current = Current()


def _wait():
    driver.stream_synchronize(_current.handle)


class _Array(Array):
    _streams = _current

    def _wrap(self, pointer, has_rows):
        return _Array(pointer, self._ordinal, has_rows)

    @property
    def device(self):
        return _cuda.Device(self._ordinal)

    @property
    def data(self):
        return self._wrap(self._pointer, False)

    T = data

    @property
    def ptr(self):
        return self._pointer

    @property
    def size(self):
        return unknown()

    def get(self, stream=None, order="C", out=None, blocking=True):
        if not is_same(self._ordinal, place.ordinal):
            return unseen()
        handle = handle_of(stream, _current.handle)
        target = numpy.empty(1) if is_none(out) else out
        driver.memcpy_async(target, self._pointer, unknown(), handle)
        if not blocking:
            return target
        driver.stream_synchronize(handle)
        return unknown()

    def set(self, arr, stream=None):
        driver.memcpy_async(self._pointer, arr, unknown(), handle_of(stream, _current.handle))

    @named("ravel reshape squeeze swapaxes transpose view")
    def _view(self, *args, **kwargs):
        return self._wrap(self._pointer, False)

    @named("item tobytes tofile tolist")
    def _fetch(self, *args, **kwargs):
        return self.__array__()

    @named("fill partition put sort")
    def _in_place(self, *args, **kwargs):
        self.__update__(args)

    @named("compress nonzero repeat")
    def _blocking_operation(self, *args, **kwargs):
        return self._operate_and_wait(args)

    @named("copy_* diagonal memset* toDlpack")
    def _untracked(self, *args, **kwargs):
        return unseen()

    @named("*")
    def _operation(self, *args, out=None, **kwargs):
        return operate((self, *args), kwargs, out)


@named("empty empty_like ndarray")
def _empty(*args, **kwargs):
    return unknown() if "memptr" in kwargs else _Array(device_array(_current), place.ordinal)


@named("""
    arange eye full full_like identity linspace normal ones ones_like rand randint randn random
    random_sample standard_normal uniform zeros zeros_like""")
def _filled(*args, **kwargs):
    made = _empty()
    writes(_current.handle, made._pointer)
    return made


def array(obj, *args, blocking=False, **kwargs):
    if is_a(obj, _Array):
        return obj.__operate__()
    # Another library's array may be wrapped, and its stream waited for.
    if not is_known(obj) or (is_instance(obj) and not is_sequence(obj)):
        return unseen()
    made = _filled()
    if blocking:
        _wait()
    return made


def asarray(a, *args, blocking=False, **kwargs):
    return a if is_a(a, _Array) else array(a, blocking=blocking)


asanyarray = ascontiguousarray = asarray


def asnumpy(a, stream=None, order="C", out=None, *, blocking=True):
    return a.get(stream, order, out, blocking) if is_a(a, _Array) else unseen()


@named("empty_like_pinned empty_pinned zeros_like_pinned zeros_pinned")
def _pinned(*args, **kwargs):
    return pinned_array()


@named("copyto fill_diagonal put putmask scatter_add shuffle")
def _in_place(dst, *args, **kwargs):
    return dst.__update__(args) if is_a(dst, _Array) else unknown()


@named("""
    *split atleast_* broadcast_* diagonal expand_dims flip* imag moveaxis ravel real reshape
    rollaxis squeeze swapaxes transpose""")
def _view(a=None, *args, **kwargs):
    return a._wrap(a._pointer + unknown(), False) if is_a(a, _Array) else unknown()


@named("can_cast get_array_module is* may_share_memory ndim result_type shape size")
def _describe(*args, **kwargs):
    return unknown()


@named("assert_*")
def _assert(actual=None, desired=None, *args, **kwargs):
    return check(_current, actual, desired)


@named("argwhere bincount flatnonzero histogram* nonzero repeat save* unique")
def _blocking_operation(*args, **kwargs):
    result = operate(args, kwargs, None)
    _wait()
    return result


@named("from_dlpack fromDlpack")
def _exchange(*args, **kwargs):
    return unseen()


def RawKernel(*args, **kwargs):
    return lambda grid, block, args, stream=None, **options: uses(
        handle_of(stream, _current.handle), args
    )


def get_default_memory_pool():
    return _cuda._DefaultPool()


get_default_pinned_memory_pool = get_default_memory_pool


@named("*")
def _operation(*args, out=None, **kwargs):
    return operate(args, kwargs, out)


@on_unknown("all any get item max mean min nonzero sum tolist")
def _may_block():
    """These wait, or their result is tested, if the object is an array."""
    _wait()
