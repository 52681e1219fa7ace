import multiprocessing as mp

from cuda.bindings import driver
from cuda.core import Device, DeviceMemoryResource, EventOptions


def filled(ordinal=1):
    device = Device(ordinal)
    device.set_current()
    stream = device.create_stream()
    pool = DeviceMemoryResource(device, {"max_size": 1 << 21, "ipc_enabled": True})
    buffer = pool.allocate(64, stream=stream)
    buffer.fill(1, stream=stream)
    return buffer, stream


def idle(*received):
    driver.cuDevicePrimaryCtxRetain(0)


def read_from_a_peer(buffer):
    buffer.memory_resource.peer_accessible_by = [0]
    Device(0).set_current()
    stream = Device(0).create_stream()
    buffer.copy_to(Device(0).allocate(64, stream=stream), stream=stream)  # expect: gpu-unsynced-peer-read


def read_after_a_sync(buffer):
    buffer.memory_resource.peer_accessible_by = [0]
    Device(1).sync()
    Device(0).set_current()
    stream = Device(0).create_stream()
    buffer.copy_to(Device(0).allocate(64, stream=stream), stream=stream)


def test_pending_for_a_child_that_reads_nothing():
    buffer, stream = filled()
    child = mp.Process(target=idle, args=(buffer,))
    child.start()
    child.join()


def test_pending():
    buffer, stream = filled()
    child = mp.Process(target=read_after_a_sync, args=(buffer,))
    child.start()  # expect: gpu-unsynced-peer-read
    child.join()


def test_queue_and_pool():
    queue = mp.get_context("spawn").Queue()
    queue.put([filled()[0]])  # expect: gpu-unsynced-peer-read
    with mp.Pool(2) as workers:
        workers.map(idle, [filled()[0].get_ipc_descriptor()])  # expect: gpu-unsynced-peer-read


def test_exported_handle():
    err, pointer = driver.cuMemAlloc(64)
    driver.cuMemsetD8(pointer, 1, 64)
    err, handle = driver.cuIpcGetMemHandle(pointer)
    ours, theirs = mp.Pipe()
    ours.send(handle.reserved)  # expect: gpu-unsynced-peer-read


def test_synchronised():
    buffer, stream = filled()
    stream.sync()
    child = mp.Process(target=read_after_a_sync, args=(buffer,))
    child.start()
    child.join()


def test_event_follows():
    buffer, stream = filled()
    queue = mp.Queue()
    queue.put(buffer)
    queue.put(stream.record(options=EventOptions(ipc_enabled=True)))


def test_import_is_pending_in_the_child():
    buffer, stream = filled()
    stream.sync()
    child = mp.Process(target=read_from_a_peer, args=(buffer,))
    child.start()
    child.join()
