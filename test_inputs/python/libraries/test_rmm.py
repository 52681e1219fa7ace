import rmm
from cuda.bindings import runtime
from rmm.pylibrmm.stream import Stream


def test_copies():
    worker = Stream()
    buffer = rmm.DeviceBuffer.to_device(b"abc")
    assert buffer.copy_to_host()[0] == 97
    assert buffer.copy_to_host(stream=worker)[0] == 97  # expect: gpu-unsynced-host-read


def test_resource_left():
    upstream = rmm.mr.get_current_device_resource()
    limited = rmm.mr.LimitingResourceAdaptor(upstream, 1024)
    rmm.mr.set_current_device_resource(limited)  # expect: gpu-unrestored-state


def test_resource_put_back():
    rmm.reinitialize(pool_allocator=True)
    rmm.mr.set_current_device_resource(rmm.mr.CudaMemoryResource())


def test_a_view_borrows():
    props = runtime.cudaMemPoolProps()
    props.maxSize = 1 << 20
    _, pool = runtime.cudaMemPoolCreate(props)  # expect: gpu-leaked-pool
    rmm.mr.CudaAsyncViewMemoryResource(pool)
