# mypy: ignore-errors
# model: modules cuda.core cuda.core.* !*.system*
"""cuda.core, in terms of the driver calls that it makes.

Garbage collection releases all of these objects, so each handle is forgotten as soon as it is
made; only a pool is owed while something keeps it alive. A device that the lint cannot see stands
for its own ordinal.
"""

from _model import (
    ACTS_ON_CURRENT_CONTEXT,
    collected,
    forget,
    is_instance,
    is_known,
    is_unset,
    unknown,
    unseen,
)
from cuda.bindings import driver as types
from cuda.bindings._v2 import driver, runtime

_NON_BLOCKING = 1
_DEVICE_LOCATION = 1
_READ_WRITE = 3


def _ordinal(device):
    return device.device_id if is_instance(device) else device


def _handle(thing):
    return thing.handle if is_instance(thing) else thing


def _option(options, name, default):
    if options is None or is_unset(options, name):
        return default
    return options[name]


def _context(device):
    context = driver.device_primary_ctx_retain(_ordinal(device))
    driver.device_primary_ctx_release(_ordinal(device))
    return context


def _on(device, action):
    driver.ctx_push_current(_context(device))
    try:
        return action()
    finally:
        driver.ctx_pop_current()


def handle_return(result):
    if result[0] != 0:
        raise RuntimeError
    if len(result) == 1:
        return None
    return result[1] if len(result) == 2 else result[1:]


def _optional(stream):
    return None if stream is None else _handle(stream)


def _retain(*values):
    """A graph keeps its buffers, so closing one of them frees nothing yet."""
    for value in values:
        if is_instance(value) and isinstance(value, Buffer):
            value._freed_on = None


class _Closable:
    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()


class Event:
    def __init__(self):
        self.handle = driver.event_create(0)
        forget(self.handle)

    def __int__(self):
        return self.handle

    def sync(self):
        driver.event_synchronize(self.handle)

    @property
    def is_done(self):
        return types.cuEventQuery(self.handle)[0] == 0

    @property
    def ipc_descriptor(self):
        return self

    def get_ipc_descriptor(self):
        return self

    @staticmethod
    def from_ipc_descriptor(descriptor):
        return unseen()

    def _imported(self):
        return unknown()

    def close(self):
        pass


class Stream:
    def __init__(self, handle):
        self.handle = handle

    def __int__(self):
        return self.handle

    @staticmethod
    def from_handle(handle):
        return Stream(handle)

    @staticmethod
    def legacy_default():
        return Stream(1)

    @staticmethod
    def per_thread_default():
        return Stream(2)

    @property
    def device(self):
        return Device(driver.stream_get_device(self.handle))

    def sync(self):
        driver.stream_synchronize(self.handle)

    def record(self, event=None, options=None):
        if event is None:
            event = Event()
        driver.event_record(_handle(event), self.handle)
        return event

    def wait(self, event_or_stream):
        event = event_or_stream
        if is_instance(event) and isinstance(event, Stream):
            event = event.record()
        driver.stream_wait_event(self.handle, _handle(event), 0)

    def create_graph_builder(self):
        return GraphBuilder(self.handle)

    def close(self):
        pass


class Graph:
    def __init__(self, source):
        self.handle = driver.graph_instantiate(source.graph_definition.handle, 0)

    def launch(self, stream):
        driver.graph_launch(self.handle, _handle(stream))

    def update(self, source):
        driver.graph_exec_update(self.handle, source.graph_definition.handle, None)

    def upload(self, stream):
        pass

    def close(self):
        pass


class GraphDefinition:
    """It stands for its nodes and its branches too, as all their work is part of one launch."""

    def __init__(self):
        self.handle = driver.graph_create(0)
        self.graph = self.graph_definition = self.body = self.then = self.else_ = self

    def _add(self, enqueue):
        stream = driver.stream_create(_NON_BLOCKING)
        forget(stream)
        driver.stream_begin_capture_to_graph(stream, self.handle, None, None, 0, 0)
        enqueue(stream)
        driver.stream_end_capture(stream)
        return self

    def launch(self, config, kernel, *args):
        _retain(*args)
        return self._add(lambda on: launch(on, config, kernel, *args))

    def memset(self, dst, *shape, dst_owner=None, **options):
        _retain(dst, dst_owner)
        return self._add(lambda on: driver.memset_d8_async(_handle(dst), 0, 1, on))

    def memcpy(self, dst, src, size, dst_owner=None, src_owner=None):
        _retain(dst, src, dst_owner, src_owner)
        return self._add(lambda on: driver.memcpy_async(_handle(dst), _handle(src), 1, on))

    def callback(self, fn, user_data=None):
        return self._add(lambda on: driver.launch_host_func(on, fn, None))

    def embed(self, child):
        return self._add(lambda on: Graph(child).launch(on))

    def record(self, event):
        return self._add(lambda on: driver.event_record(_handle(event), on))

    def wait(self, event):
        return self._add(lambda on: driver.stream_wait_event(on, _handle(event), 0))

    def empty(self, *operands, **options):
        return self

    allocate = deallocate = join = if_then = if_else = while_loop = switch = empty

    def create_condition(self, default_value=None):
        return unknown()

    def destroy(self):
        driver.graph_node_set_enabled(self.handle, None, 0)

    def nodes(self):
        return unknown()

    edges = nodes

    def instantiate(self, options=None):
        return Graph(self)


class GraphBuilder(Stream):
    """Its forks and branches share its stream, and neither begin nor end the capture."""

    def __init__(self, handle, definition=None):
        self.handle = handle
        self.graph_definition = definition or GraphDefinition()
        self._is_primary = definition is None

    @property
    def stream(self):
        return Stream(self.handle)

    def begin_building(self, mode=None):
        if self._is_primary:
            graph = self.graph_definition.handle
            driver.stream_begin_capture_to_graph(self.handle, graph, None, None, 0, 0)
        return self

    def end_building(self):
        if self._is_primary:
            driver.stream_end_capture(self.handle)
        self._is_primary = False
        return self

    close = end_building

    def if_then(self, condition=None):
        return GraphBuilder(self.handle, self.graph_definition)

    while_loop = if_then

    def switch(self, condition, count=2):
        return tuple([self.if_then() for _ in range(count)])

    if_else = switch

    def split(self, count):
        return (self, *self.switch(None, count - 1))

    @staticmethod
    def join(*builders):
        return builders[0]

    def create_condition(self, default_value=None):
        return unknown()

    def embed(self, child):
        Graph(child).launch(self)

    def callback(self, fn, user_data=None):
        driver.launch_host_func(self.handle, fn, None)

    def complete(self, options=None):
        return Graph(self)


class OpaqueArray(_Closable):
    def copy_to(self, dst, *, stream):
        driver.memcpy_atoh_async(_handle(dst), unknown(), 0, 1, _handle(stream))
        return dst

    def copy_from(self, src, *, stream):
        driver.memcpy_htoa_async(unknown(), 0, _handle(src), 1, _handle(stream))

    def close(self):
        pass


LEGACY_DEFAULT_STREAM = Stream(1)
PER_THREAD_DEFAULT_STREAM = Stream(2)


def StreamOptions(nonblocking=True, priority=None):
    return {"nonblocking": nonblocking}


def EventOptions(*args, **kwargs):
    return {}


def LaunchConfig(*args, **kwargs):
    return unknown()


class Device:
    def __init__(self, device_id=None):
        if is_known(device_id) and device_id is None:
            self.device_id = runtime.get_device()
        else:
            self.device_id = _ordinal(device_id)

    def __int__(self):
        return self.device_id

    @staticmethod
    def get_all_devices():
        return tuple([Device(i) for i in range(runtime.get_device_count())])

    def can_access_peer(self, peer):
        return runtime.device_can_access_peer(_ordinal(self), _ordinal(peer))

    def set_current(self, ctx=None):
        if ctx is None:
            runtime.set_device(_ordinal(self))
        else:
            driver.ctx_set_current(None)

    def sync(self):
        # Which of the two it waits for depends on the version.
        driver.ctx_synchronize()
        if not ACTS_ON_CURRENT_CONTEXT:
            driver.ctx_synchronize(_context(self))

    def create_stream(self, obj=None, options=None):
        if obj is not None:
            return Stream(_handle(obj))
        flags = _option(options, "nonblocking", _NON_BLOCKING)
        if ACTS_ON_CURRENT_CONTEXT:
            handle = driver.stream_create(flags)
        else:
            handle = _on(self, lambda: driver.stream_create(flags))
        forget(handle)
        return Stream(handle)

    def create_event(self, options=None):
        return Event()

    def create_opaque_array(self, options):
        return OpaqueArray()

    @property
    def default_stream(self):
        return Stream(0)

    @property
    def memory_resource(self):
        return DeviceMemoryResource(self)

    @memory_resource.setter
    def memory_resource(self, resource):
        driver.device_set_mem_pool(self.device_id, _handle(resource))

    def create_graph_builder(self):
        return GraphBuilder(self.create_stream().handle)

    def allocate(self, size, stream=None):
        return self.memory_resource.allocate(size, stream)


class Buffer(_Closable):
    def __init__(self, handle, size, memory_resource, stream=None):
        forget(handle)
        self._freed_on = stream
        self.handle = handle
        self.size = size
        self.memory_resource = memory_resource

    def __int__(self):
        return self.handle

    @staticmethod
    def from_handle(ptr, size, mr=None, owner=None):
        return Buffer(ptr, size, mr)

    @property
    def device_id(self):
        return self.memory_resource.device_id

    def copy_to(self, dst=None, *, stream):
        if dst is None:
            dst = self.memory_resource.allocate(self.size, stream=stream)
        driver.memcpy_async(_handle(dst), self.handle, 1, _handle(stream))
        return dst

    def copy_from(self, src, *, stream):
        driver.memcpy_async(self.handle, _handle(src), 1, _handle(stream))

    def fill(self, value, *, stream):
        driver.memset_d8_async(self.handle, value, 1, _handle(stream))

    @property
    def ipc_descriptor(self):
        return self.get_ipc_descriptor()

    def get_ipc_descriptor(self):
        return (self.handle,)

    @staticmethod
    def from_ipc_descriptor(mr, ipc_descriptor=None, stream=None):
        if not is_instance(mr) or not isinstance(mr, DeviceMemoryResource):
            return unknown()
        # An ordinal that is not a number may be any that the importer names.
        if not is_known(mr.device_id):
            return unknown()
        pointer = _on(
            mr.device_id, lambda: collected(driver.mem_pool_import_pointer(mr.handle, None))
        )
        return Buffer(pointer, unknown(), mr)

    def _imported(self):
        if not is_instance(self.memory_resource) or not hasattr(self.memory_resource, "_imported"):
            return unknown()
        return Buffer.from_ipc_descriptor(self.memory_resource._imported())

    def close(self, stream=None):
        # Only a pool frees in the order of a stream, by default the one that allocated.
        if self._freed_on is not None:
            queue = self._freed_on if stream is None else _handle(stream)
            driver.mem_free_async(self.handle, queue)
            self._freed_on = None


class MemoryResource(_Closable):
    _owned = None

    def close(self):
        if self._owned is not None:
            driver.mem_pool_destroy(self._owned)


class LegacyPinnedMemoryResource(MemoryResource):
    def allocate(self, size, stream=None):
        return Buffer(driver.mem_alloc_host(size), size, self)


class ManagedMemoryResource(MemoryResource):
    def allocate(self, size, stream=None):
        return Buffer(driver.mem_alloc_managed(size, 1), size, self, _optional(stream))


class GraphMemoryResource(MemoryResource):
    def __init__(self, device_id):
        self.device_id = _ordinal(device_id)

    def allocate(self, size, stream=None):
        return Buffer(driver.mem_alloc_async(size, _handle(stream)), size, self)


def _create_pool(options, ordinal):
    properties = options
    if is_instance(options) and isinstance(options, dict):
        properties = types.CUmemPoolProps()
        properties.max_size = _option(options, "max_size", 0)
    elif not is_instance(options):
        properties = types.CUmemAllocationProp()
        properties.max_size = unknown()
    properties.location.type = _DEVICE_LOCATION
    properties.location.id = ordinal
    return collected(driver.mem_pool_create(properties))


def _pool_options(ipc_enabled=False, max_size=0, **others):
    """The options classes, where they are passed around as values."""
    properties = types.CUmemPoolProps()
    properties.max_size = max_size
    return properties


class PinnedMemoryResource(LegacyPinnedMemoryResource):
    def __init__(self, options=None):
        self._owned = _create_pool(options, 0) if is_instance(options) else None

    def allocate(self, size, stream=None):
        return Buffer(driver.mem_alloc_host(size), size, self, _optional(stream))


class _PeerSet(list):
    def __init__(self, resource):
        super().__init__(resource._peers)
        self._resource = resource

    def add(self, device):
        self._resource._peers.append(device)
        self._resource._grant(device, _READ_WRITE)

    def discard(self, device):
        self._resource._grant(device, 0)

    remove = discard

    def clear(self):
        self._resource.peer_accessible_by = []

    def _change(self, *others):
        self._resource.peer_accessible_by = unknown()

    difference_update = intersection_update = symmetric_difference_update = _change
    pop = update = _change


class DeviceMemoryResource(MemoryResource):
    def __init__(self, device_id, options=None):
        self.device_id = _ordinal(device_id)
        self._peers = []
        self._copy = None
        if is_known(options) and options is None:
            self.handle = driver.device_get_mem_pool(self.device_id)
        else:
            self.handle = self._owned = _create_pool(options, self.device_id)

    @staticmethod
    def from_allocation_handle(device_id, alloc_handle):
        resource = DeviceMemoryResource(device_id)
        resource.handle = resource._owned = _on(
            device_id, lambda: collected(driver.mem_pool_import_from_shareable_handle(None, 0, 0))
        )
        return resource

    def _imported(self):
        if not is_known(self.device_id):
            return unknown()
        if self._copy is None:
            self._copy = DeviceMemoryResource.from_allocation_handle(self.device_id, None)
        return self._copy

    def allocate(self, size, stream=None):
        queue = _handle(stream) if stream is not None else driver.stream_create(_NON_BLOCKING)
        pointer = driver.mem_alloc_from_pool_async(size, self.handle, queue)
        if stream is None:
            # A test that names no stream has none to wait for, so this is taken to block.
            driver.stream_synchronize(queue)
            forget(queue)
        return Buffer(pointer, size, self, _optional(stream))

    def _grant(self, device, flags):
        access = types.CUmemAccessDesc()
        if not is_known(device) or device is not None:
            access.location.type = _DEVICE_LOCATION
            access.location.id = _ordinal(device)
        access.flags = flags
        driver.mem_pool_set_access(self.handle, [access], 1)

    @property
    def peer_accessible_by(self):
        return _PeerSet(self)

    @peer_accessible_by.setter
    def peer_accessible_by(self, devices):
        for device in self._peers:
            self._grant(device, 0)
        # Another object for the same pool may have made grants too.
        self._grant(None, 0)
        self._peers = list(devices)
        if not is_known(len(self._peers)) or not is_instance(devices):
            unseen()
            return
        for device in self._peers:
            self._grant(device, _READ_WRITE)

    def get_allocation_handle(self):
        return unknown()


def launch(stream, config, kernel, *args):
    pointers = [_handle(arg) for arg in args]
    driver.launch_kernel(kernel, 1, 1, 1, 1, 1, 1, 0, _handle(stream), (pointers, None), 0)
