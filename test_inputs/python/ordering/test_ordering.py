import numpy as np
from cuda.bindings import runtime as rt
from cuda.core import Device, DeviceMemoryResource, LaunchConfig, launch


def written_on_device_1():
    owner = Device(1)
    owner.set_current()
    writer = owner.create_stream()
    pool = DeviceMemoryResource(owner, {"max_size": 1 << 21})
    pool.peer_accessible_by = [0]
    buffer = pool.allocate(64, stream=writer)
    buffer.fill(1, stream=writer)
    Device(0).set_current()
    return buffer, writer, Device(0).create_stream()


def test_no_order(target):
    buffer, writer, reader = written_on_device_1()
    target.copy_from(buffer, stream=reader)
    buffer, writer, reader = written_on_device_1()
    buffer.copy_to(target, stream=reader)  # expect: gpu-unsynced-peer-read


def test_kernel_reads(kernel):
    buffer, writer, reader = written_on_device_1()
    launch(reader, LaunchConfig(grid=1, block=1), kernel, buffer)  # expect: gpu-unsynced-peer-read


def test_ordered(target):
    buffer, writer, reader = written_on_device_1()
    reader.wait(writer.record())
    buffer.copy_to(target, stream=reader)
    buffer, writer, reader = written_on_device_1()
    reader.wait(writer)
    buffer.copy_to(target, stream=reader)
    buffer, writer, reader = written_on_device_1()
    Device(1).sync()
    buffer.copy_to(target, stream=reader)
    target.close()


def test_grant_revoked():
    buffer, writer, reader = written_on_device_1()
    target = Device(0).allocate(64)
    writer.sync()
    buffer.memory_resource.peer_accessible_by = []
    buffer.copy_to(target, stream=reader)  # expect: gpu-missing-peer-access


def test_default_pool_left_open():
    Device(1).memory_resource.peer_accessible_by = [0]  # expect: gpu-leaked-peer-access


def test_bindings():
    rt.cudaSetDevice(1)
    err, source = rt.cudaMalloc(64)
    rt.cudaMemset(source, 1, 64)
    rt.cudaSetDevice(0)
    err, target = rt.cudaMalloc(64)
    err, stream = rt.cudaStreamCreateWithFlags(rt.cudaStreamNonBlocking)
    rt.cudaMemcpyPeerAsync(target, 0, source, 1, 64, stream)  # expect: gpu-unsynced-peer-read
    rt.cudaMemcpyPeer(rt.cudaMalloc(64)[1], 0, source, 1, 64)


def test_host_read():
    host = np.zeros(64)
    err, source = rt.cudaMalloc(64)
    err, stream = rt.cudaStreamCreate()
    rt.cudaMemcpyAsync(host.ctypes.data, source, 64, 2, stream)
    assert host.nbytes == 512
    assert host[0] == 0  # expect: gpu-unsynced-host-read
    rt.cudaMemcpyAsync(host, source, 64, 2, stream)
    rt.cudaStreamSynchronize(stream)
    assert np.array_equal(host, host)
