import cupy as cp
import cupyx


def test_two_blocking_streams():
    with cp.cuda.Stream():
        grid = cp.arange(8)
    with cp.cuda.Stream():
        cp.linalg.norm(grid)  # expect: gpu-stream-race


def test_event():
    with cp.cuda.Stream(non_blocking=True) as first:
        grid = cp.arange(8)
    with cp.cuda.Stream(non_blocking=True) as second:
        second.wait_event(first.record())
        cp.testing.assert_array_equal(grid, grid + 0)


def test_kernel():
    scale, grid = cp.RawKernel("...", "scale"), cp.ones(8)
    with cp.cuda.Stream(non_blocking=True):
        scale((1,), (8,), (grid, 2))  # expect: gpu-stream-race


def test_get():
    staging = cupyx.empty_pinned(8)
    cp.ones(8).get(out=staging)
    assert staging[0] == 1
    cp.zeros(8).get(out=staging, blocking=False)
    assert staging[0] == 0  # expect: gpu-unsynced-host-read


def test_graph():
    grid = cp.asarray([1, 2])
    with cp.cuda.Stream(non_blocking=True) as worker:
        worker.begin_capture()
        grid += 1
        graph = worker.end_capture()
    graph.launch(worker)  # expect: gpu-stream-race


def test_stream_left():
    with cp.cuda.Device(0):
        cp.cuda.Stream.ptds.use()  # expect: gpu-unrestored-state


def test_stream_put_back():
    cp.cuda.Stream().use()
    cp.cuda.Stream.null.use()


def test_no_allocator():
    cp.cuda.set_allocator()  # expect: gpu-unrestored-state


def test_allocator_put_back():
    before = cp.cuda.get_allocator()
    cp.cuda.set_allocator(cp.cuda.MemoryAsyncPool().malloc)
    cp.cuda.set_allocator(before)
