# mypy: ignore-errors
# model: modules numba.cuda numba.cuda.api
# needs race: cuda.stream default_stream external_stream legacy_default_stream
# needs race: per_thread_default_stream create_stream managed_array mapped_array mapped_array_like
# needs process: get_ipc_handle
# needs device: select_device
"""Numba's CUDA target. Work goes to the stream that it is given, or else to its array's."""

import _model
import numpy
from _arrays import (
    BaseEvent,
    BaseStream,
    Current,
    DeviceScope,
    choose_device,
    handle_of,
    is_none,
    new_stream,
)
from _model import driver, is_a, is_known, is_number, named, on_unknown, unknown, unseen, uses

# The host arrays that a kernel uses in place.
_shared = []


class _Stream(BaseStream):
    def __init__(self, handle):
        self.handle = handle

    def auto_synchronize(self):
        return self

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.synchronize()


def stream():
    return _Stream(new_stream(0))


def default_stream():
    return _Stream(0)


def legacy_default_stream():
    return _Stream(1)


def per_thread_default_stream():
    return _Stream(2)


def external_stream(ptr):
    return _Stream(ptr)


class event(BaseEvent):
    def record(self, stream=0):
        driver.event_record(self.handle, handle_of(stream))

    def wait(self, stream=0):
        driver.stream_wait_event(handle_of(stream), self.handle, 0)


def _copy(target, source, stream):
    if stream:
        driver.memcpy_async(target, source, unknown(), handle_of(stream))
    else:
        driver.memcpy(target, source, unknown())


class _IpcHandle:
    def __init__(self, pointer):
        self._pointer = pointer

    def _imported(self):
        return unknown()


class _DeviceArray:
    def __init__(self, pointer, stream):
        self._pointer = pointer
        self.stream = stream

    def copy_to_device(self, ary, stream=0):
        source = ary._pointer if is_a(ary, _DeviceArray) else ary
        _copy(self._pointer, source, stream or self.stream)

    def copy_to_host(self, ary=None, stream=0):
        target = numpy.empty(1) if is_none(ary) else ary
        _copy(target, self._pointer, stream or self.stream)
        return target

    def __array__(self):
        return self.copy_to_host()

    def __getitem__(self, *args):
        return unseen()

    __setitem__ = __getitem__

    def bind(self, stream=0):
        return _DeviceArray(self._pointer, stream)

    def get_ipc_handle(self):
        return _IpcHandle(self._pointer)


def device_array(shape, dtype=None, strides=None, order="C", stream=0):
    return _DeviceArray(_model.device_array(), stream)


def device_array_like(ary, stream=0):
    return _DeviceArray(_model.device_array(), stream)


def to_device(obj, stream=0, copy=True, to=None):
    if is_a(obj, _DeviceArray) and is_none(to):
        return obj
    made = device_array_like(obj, stream) if is_none(to) else to
    if copy:
        made.copy_to_device(obj, stream)
    return made


@named("pinned_array pinned_array_like")
def _pinned_array(*args, **kwargs):
    return _model.pinned_array()


@named("managed_array mapped_array mapped_array_like")
def _shared_array(*args, **kwargs):
    made = _model.managed_array()
    _shared.append(made)
    return made


def _is_copied_back(argument):
    if is_a(argument, _DeviceArray) or is_number(argument):
        return False
    for each in _shared:
        if is_known(argument) and each is argument:
            return False
    return True


class _Kernel:
    """It is also the decorator that makes one."""

    def __call__(self, *args):
        return self

    def __getitem__(self, configuration):
        is_plain = is_a(configuration, tuple) and len(configuration) == 2
        return self.forall(0, 0, 0 if is_plain else configuration[2])

    def forall(self, ntasks, tpb=0, stream=0, sharedmem=0):
        return lambda *args: _launch(handle_of(stream), args)


def jit(*args, **kwargs):
    return _Kernel()


def _launch(handle, arguments):
    uses(handle, arguments)
    for argument in arguments:
        if _is_copied_back(argument):
            driver.stream_synchronize(handle)


def synchronize():
    driver.ctx_synchronize()


class _Context:
    def synchronize(self):
        synchronize()

    def create_stream(self):
        return stream()


def current_context(devnum=None):
    return _Context() if is_none(devnum) else unseen()


class _Devices:
    def __getitem__(self, ordinal):
        return DeviceScope(Current(), ordinal)


gpus = _Devices()


def select_device(device_id):
    choose_device(Current(), device_id)
    return unknown()


@named("as_cuda_array close from_cuda_array_interface")
def _may_wait(*args, **kwargs):
    return unseen()


@on_unknown("copy_to_host")
def _may_block():
    unseen()
