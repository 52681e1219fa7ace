# mypy: ignore-errors
# model: modules warp
# needs race: Stream pinned
# needs state: set_device set_stream
"""Warp's arrays, launches, streams and default device. Only "cuda:0" is followed."""

from _arrays import BaseEvent, BaseStream, handle_of, is_none, new_stream, wait_for
from _model import (
    device_array,
    driver,
    get_setting,
    is_a,
    is_instance,
    is_same,
    is_text,
    named,
    on_unknown,
    pinned_array,
    reads,
    set_setting,
    unknown,
    unseen,
    uses,
    writes,
)

_HOST = -1
_ORDINALS = {"cpu": _HOST, "cuda": 0, "cuda:0": 0, "cuda:1": 1}
_DEFAULT_DEVICE = "Warp's default device"


class _State:
    def __init__(self):
        self.ordinal = 0
        self.handle = self.usual = new_stream(0)


_state = _State()


def _ordinal(device):
    if is_instance(device):
        return device._ordinal
    if is_text(device):
        return _ORDINALS.get(device, unknown())
    return _state.ordinal if is_none(device) else device


def _queue(device, stream=None):
    return handle_of(stream, _state.handle if is_same(_ordinal(device), 0) else unknown())


class Event(BaseEvent):
    @property
    def is_complete(self):
        return self.query()


class _Stream(BaseStream):
    def __init__(self, handle, ordinal):
        self.handle = self.cuda_stream = handle
        self._ordinal = ordinal

    @property
    def is_complete(self):
        return self.query()

    def record_event(self, event=None, **options):
        event = Event() if is_none(event) else event
        driver.event_record(handle_of(event), self.handle)
        return event

    def wait_stream(self, other_stream, *args, **options):
        wait_for(self.handle, handle_of(other_stream))


def Stream(device=None, priority=0, **kwargs):
    is_new = is_same(_ordinal(device), 0) and "cuda_stream" not in kwargs
    return _Stream(new_stream(0) if is_new else unknown(), _ordinal(device))


class _Device:
    def __init__(self, ordinal, saved):
        self._ordinal = ordinal
        self._saved = saved

    @property
    def stream(self):
        return get_stream(self)

    @stream.setter
    def stream(self, stream):
        set_stream(stream, self, True)


def get_device(ident=None):
    ordinal = _ordinal(ident)
    return _Device(ordinal, get_setting(_DEFAULT_DEVICE) if is_none(ident) else ordinal)


def set_device(ident):
    _state.ordinal = _ordinal(ident)
    set_setting(_DEFAULT_DEVICE, ident._saved if is_a(ident, _Device) else _state.ordinal, 0)


class ScopedDevice:
    def __init__(self, device):
        self._device = get_device(device)

    def __enter__(self):
        self._outer, self._saved = _state.ordinal, get_setting(_DEFAULT_DEVICE)
        _state.ordinal = self._device._ordinal
        return self._device

    def __exit__(self, *error):
        if not is_same(_state.ordinal, self._device._ordinal):
            set_device(_Device(self._outer, self._saved))
        _state.ordinal = self._outer


def get_stream(device=None):
    return _Stream(_queue(device), _ordinal(device))


def _switch_stream(handle, sync):
    if sync:
        wait_for(handle, _state.handle)
    _state.handle = handle


def set_stream(stream, device=None, sync=False):
    _switch_stream(handle_of(stream), sync)
    set_setting("Warp's current stream", _state.handle, _state.usual)


class ScopedStream:
    def __init__(self, stream, sync_enter=True, sync_exit=False):
        self._stream = stream
        self._sync_enter, self._sync_exit = sync_enter, sync_exit

    def __enter__(self):
        self._outer, self._outer_ordinal = _state.handle, _state.ordinal
        _state.ordinal = _ordinal(self._stream)
        _switch_stream(handle_of(self._stream, self._outer), self._sync_enter)
        return self._stream

    def __exit__(self, *error):
        _switch_stream(self._outer, self._sync_exit)
        _state.ordinal = self._outer_ordinal


def record_event(event=None, **options):
    return get_stream().record_event(event)


def wait_event(event, **options):
    get_stream().wait_event(event)


def wait_stream(other_stream, *args, **options):
    get_stream().wait_stream(other_stream)


def synchronize_event(event):
    event.synchronize()


def synchronize_stream(stream_or_device=None):
    is_stream = is_a(stream_or_device, _Stream)
    driver.stream_synchronize(stream_or_device.handle if is_stream else _queue(stream_or_device))


@named("synchronize synchronize_device")
def _synchronize(*args, **kwargs):
    driver.ctx_synchronize()


class _Array:
    """Memory on the host is followed only if it is pinned."""

    def __init__(self, ordinal, pinned=False):
        self._ordinal = ordinal
        self.ptr = None
        if is_same(ordinal, 0):
            self.ptr = device_array(_state)
        elif is_same(ordinal, _HOST) and pinned:
            self.ptr = pinned_array()

    @property
    def device(self):
        return _Device(self._ordinal, self._ordinal)

    def numpy(self):
        if is_same(self._ordinal, _HOST):
            return self.ptr or unknown()
        # It copies on the legacy stream, which waits for all of Warp's.
        driver.stream_synchronize(0)
        return unknown()

    def assign(self, src):
        copy(self, src)

    @named("fill_ zero_")
    def _fill(self, *args):
        if is_same(self._ordinal, 0):
            writes(_state.handle, self.ptr)
        return self

    @named("*")
    def _untracked(self, *args, **kwargs):
        return unseen()


@named("empty")
def _empty(*args, device=None, pinned=False, **kwargs):
    return _Array(_ordinal(device), pinned)


@named("array from_numpy full ones zeros")
def _filled(*args, device=None, pinned=False, **kwargs):
    return unknown() if "ptr" in kwargs else _Array(_ordinal(device), pinned)._fill()


def copy(dest, src, dest_offset=0, src_offset=0, count=0, stream=None):
    if not is_a(dest, _Array) or not is_a(src, _Array) or dest.ptr is None:
        unseen()
    elif is_same(dest._ordinal, 0) or is_same(src._ordinal, 0):
        reads(_queue(0, stream), src.ptr + unknown() if count and src.ptr else src.ptr)
        writes(_queue(0, stream), dest.ptr + unknown() if count else dest.ptr)


@named("launch launch_tiled")
def _launch(kernel, dim=0, inputs=(), outputs=(), *args, device=None, stream=None, **kwargs):
    if args or "record_cmd" in kwargs:
        return unseen()
    return uses(_queue(device, stream), inputs, outputs)


def capture_begin(device=None, stream=None, *args, **kwargs):
    driver.stream_begin_capture(_queue(device, stream), 0)


def capture_end(device=None, stream=None):
    return driver.graph_instantiate(driver.stream_end_capture(_queue(device, stream)), 0)


def capture_launch(graph, stream=None):
    driver.graph_launch(graph, _queue(0, stream))


class ScopedCapture:
    def __init__(self, device=None, stream=None, *args, **kwargs):
        self._device, self._stream = device, stream

    def __enter__(self):
        capture_begin(self._device, self._stream)
        return self

    def __exit__(self, *error):
        self.graph = capture_end(self._device, self._stream)


@on_unknown("list numpy to")
def _may_block():
    driver.stream_synchronize(0)
