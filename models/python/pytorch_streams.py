# mypy: ignore-errors
# model: modules torch.accelerator torch.cuda torch.cuda.graphs torch.cuda.streams torch.xpu
# needs race: Stream ExternalStream
# needs state: set_stream
# needs device: set_device set_device_idx set_device_index
"""PyTorch's streams, events, graphs and current device, on CUDA and XPU alike."""

import torch
from _arrays import (
    BaseEvent,
    BaseStream,
    DeviceScope,
    choose_device,
    enter_device,
    handle_of,
    is_none,
    new_stream,
    place,
    synchronize_device,
    wait_for,
)
from _model import driver, is_a, is_same, named, set_setting, unknown, unseen

_NON_BLOCKING = 1


def _ordinal(device):
    return torch._ordinal(device, place.ordinal)


class Event(BaseEvent):
    def record(self, stream=None):
        driver.event_record(self.handle, handle_of(stream, torch._current.handle))

    def wait(self, stream=None):
        driver.stream_wait_event(handle_of(stream, torch._current.handle), self.handle, 0)

    def elapsed_time(self, end_event):
        """It raises unless both have happened."""
        self.synchronize()
        end_event.synchronize()
        return unknown()

    def ipc_handle(self):
        return self


class ExternalStream(BaseStream):
    def __init__(self, stream_ptr, device=None):
        self.handle = self.cuda_stream = self.sycl_queue = stream_ptr
        self._ordinal = _ordinal(device)

    @property
    def device(self):
        return torch.device(self._ordinal)

    def record_event(self, event=None):
        event = Event() if is_none(event) else event
        driver.event_record(handle_of(event), self.handle)
        return event

    def wait_stream(self, stream):
        wait_for(self.handle, handle_of(stream))

    def __enter__(self):
        self._scope = stream(self)
        self._scope.__enter__()
        return self

    def __exit__(self, *error):
        self._scope.__exit__()


class Stream(ExternalStream):
    def __init__(self, device=None, priority=0, **kwargs):
        is_here = is_same(_ordinal(device), place.ordinal)
        super().__init__(new_stream(_NON_BLOCKING) if is_here else unknown(), device)


def default_stream(device=None):
    return ExternalStream(0 if is_same(_ordinal(device), place.ordinal) else unknown(), device)


def current_stream(device=None):
    is_here = is_same(_ordinal(device), place.ordinal)
    return ExternalStream(torch._current.handle if is_here else unknown(), device)


def set_stream(stream):
    torch._current.handle = handle_of(stream, torch._current.handle)
    set_setting("PyTorch's current stream", torch._current.handle, 0)


class stream:
    def __init__(self, stream):
        self._stream = stream

    def __enter__(self):
        self._outer, self._outer_ordinal = torch._current.handle, place.ordinal
        if is_a(self._stream, ExternalStream):
            enter_device(torch._current, self._stream._ordinal)
        self._inner = torch._current.handle = handle_of(self._stream, self._outer)

    def __exit__(self, *error):
        if torch._current.handle is not self._inner:
            set_stream(self._outer)
        enter_device(torch._current, self._outer_ordinal)
        torch._current.handle = self._outer


StreamContext = stream


def synchronize(device=None):
    synchronize_device(_ordinal(device))


def current_accelerator(check_available=False):
    return torch.device("cuda")


def current_device():
    return place.ordinal


def set_device(device):
    choose_device(torch._current, _ordinal(device))


def device(device):
    return DeviceScope(torch._current, _ordinal(device))


current_device_idx = current_device_index = current_device
set_device_idx = set_device_index = set_device
device_index = device_of = device


class CUDAGraph:
    def __init__(self, *args, **kwargs):
        self._executable = unknown()

    def capture_begin(self, *args, **kwargs):
        driver.stream_begin_capture(torch._current.handle, 0)

    def capture_end(self):
        captured = driver.stream_end_capture(torch._current.handle)
        self._executable = driver.graph_instantiate(captured, 0)

    def replay(self):
        driver.graph_launch(self._executable, torch._current.handle)


XPUGraph = CUDAGraph


class graph:
    def __init__(self, cuda_graph, pool=None, stream=None, **options):
        self._graph = cuda_graph
        self._scope = StreamContext(Stream() if is_none(stream) else stream)

    def __enter__(self):
        synchronize()
        self._scope.__enter__()
        self._graph.capture_begin()

    def __exit__(self, *error):
        self._graph.capture_end()
        self._scope.__exit__()


@named("empty_cache make_graphed_callables")
def _may_wait(*args, **kwargs):
    return unseen(args)


@named("_sleep get_* manual_seed* max_memory_* mem_get_info memory_* reset_* set_rng_state*")
def _harmless(*args, **kwargs):
    return unknown()
