# mypy: ignore-errors
# model: modules rmm rmm.mr rmm.pylibrmm rmm.pylibrmm.device_buffer rmm.pylibrmm.memory_resource
# model: modules rmm.pylibrmm.stream
# needs race: Stream PER_THREAD_DEFAULT_STREAM
# needs state: reinitialize set_current_device_resource
"""RMM's streams, buffers and current resource."""

import numpy
from _arrays import BaseStream, handle_of, is_none, new_stream
from _model import device_array, driver, get_setting, is_a, is_same, set_setting, unknown

_RESOURCE = "RMM's current device resource"
_PLAIN = "cudaMalloc"


class CudaStreamFlags:
    SYNC_DEFAULT, NON_BLOCKING = 0, 1


class Stream(BaseStream):
    def __init__(self, obj=None, flags=None):
        self.handle = new_stream(flags) if is_none(obj) else handle_of(obj)


DEFAULT_STREAM = Stream(0)
LEGACY_DEFAULT_STREAM = Stream(1)
PER_THREAD_DEFAULT_STREAM = Stream(2)


def _copy(target, source, stream):
    handle = handle_of(stream)
    driver.memcpy_async(target, source, unknown(), handle)
    if is_same(handle, 0) or is_same(handle, 1):
        driver.stream_synchronize(handle)


class DeviceBuffer:
    def __init__(self, *, ptr=0, size=0, stream=None, mr=None):
        self.ptr = device_array()
        self.size = self.nbytes = size
        if ptr:
            _copy(self.ptr, ptr, stream)

    @staticmethod
    def to_device(b, stream=None):
        return DeviceBuffer(ptr=b, size=unknown(), stream=stream)

    def copy_to_host(self, ary=None, stream=None):
        target = numpy.empty(1) if is_none(ary) else ary
        _copy(target, self.ptr, stream)
        return target

    def copy_from_host(self, ary, stream=None):
        _copy(self.ptr, ary, stream)

    def copy_from_device(self, cuda_ary, stream=None):
        source = cuda_ary.ptr if is_a(cuda_ary, DeviceBuffer) else None
        driver.memcpy_async(self.ptr, source, unknown(), handle_of(stream))

    def tobytes(self, stream=None):
        return self.copy_to_host(None, stream)


def to_device(b, stream=None):
    return DeviceBuffer.to_device(b, stream)


class CudaMemoryResource:
    pass


class CudaAsyncViewMemoryResource:
    """It only borrows its pool."""

    def __init__(self, pool_handle):
        pass


def get_current_device_resource():
    return get_setting(_RESOURCE)


def set_current_device_resource(mr):
    set_setting(_RESOURCE, _PLAIN if is_a(mr, CudaMemoryResource) else mr, _PLAIN)


def set_per_device_resource(device, mr):
    if is_same(device, 0):
        set_current_device_resource(mr)


def reinitialize(pool_allocator=False, managed_memory=False, *args, logging=False, **kwargs):
    is_plain = not (pool_allocator or managed_memory or logging)
    set_setting(_RESOURCE, _PLAIN if is_plain else "another", _PLAIN)
