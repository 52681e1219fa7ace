# mypy: ignore-errors
# model: modules cupy.cuda cupy.cuda.device cupy.cuda.memory cupy.cuda.pinned_memory
# model: modules cupy.cuda.stream
# needs race: Stream ExternalStream blocking
# needs state: Stream ExternalStream set_allocator set_pinned_memory_allocator
# needs device: Device
"""CuPy's streams, events, graphs, devices and allocators."""

import cupy
from _arrays import (
    BaseEvent,
    BaseStream,
    DeviceScope,
    choose_device,
    handle_of,
    is_none,
    new_stream,
    place,
    synchronize_device,
)
from _model import driver, get_setting, is_instance, set_setting, unknown

_PER_THREAD = 2
_POOLED = "the default pool"
_ALLOCATOR = "CuPy's allocator"
_PINNED_ALLOCATOR = "CuPy's pinned memory allocator"

# The streams of the open `with` blocks.
_entered = [0]


class Event(BaseEvent):
    @property
    def done(self):
        return self.query()

    def record(self, stream=None):
        driver.event_record(self.handle, handle_of(stream, cupy._current.handle))


class _Graph:
    def __init__(self, captured):
        self._executable = driver.graph_instantiate(captured, 0)

    def launch(self, stream=None):
        driver.graph_launch(self._executable, handle_of(stream, cupy._current.handle))

    def upload(self, stream=None):
        pass


def _use(handle):
    cupy._current.handle = handle
    set_setting("CuPy's current stream", handle, 0)


class ExternalStream(BaseStream):
    def __init__(self, ptr, device_id=-1):
        self.handle = self.ptr = ptr

    def __enter__(self):
        _entered.append(self.handle)
        cupy._current.handle = self.handle
        return self

    def __exit__(self, *error):
        """It goes back to the enclosing block's stream, whatever `use()` has chosen."""
        _entered.pop()
        cupy._current.handle = _entered[-1]
        if len(_entered) == 1:
            _use(0)

    def use(self):
        _use(self.handle)
        return self

    @property
    def done(self):
        return self.query()

    def record(self, event=None):
        event = Event() if is_none(event) else event
        driver.event_record(handle_of(event), self.handle)
        return event

    def begin_capture(self, mode=None):
        driver.stream_begin_capture(self.handle, 0)

    def end_capture(self):
        return _Graph(driver.stream_end_capture(self.handle))

    def is_capturing(self):
        return unknown()


class Stream(ExternalStream):
    null = ExternalStream(0)
    ptds = ExternalStream(_PER_THREAD)

    def __init__(self, null=False, non_blocking=False, ptds=False, priority=None):
        super().__init__(0 if null else _PER_THREAD if ptds else new_stream(non_blocking))

    @staticmethod
    def from_external(obj):
        return ExternalStream(handle_of(obj))


def get_current_stream(device_id=-1):
    return ExternalStream(cupy._current.handle)


class Device(DeviceScope):
    def __init__(self, device=None):
        self.id = device.id if is_instance(device) else place.ordinal if is_none(device) else device
        super().__init__(cupy._current, self.id)

    def __int__(self):
        return self.id

    def use(self):
        choose_device(cupy._current, self.id)
        return self

    def synchronize(self):
        synchronize_device(self.id)


class _DefaultPool:
    malloc = _POOLED


def get_allocator():
    return get_setting(_ALLOCATOR)


def set_allocator(allocator=None):
    """None turns the pool off, and so is not the default."""
    set_setting(_ALLOCATOR, allocator, _POOLED)


def set_pinned_memory_allocator(allocator=None):
    set_setting(_PINNED_ALLOCATOR, allocator, _POOLED)
