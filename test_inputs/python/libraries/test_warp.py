import warp as wp
from kernels import step


def test_scope_waits_when_it_is_entered():
    state = wp.zeros(8)
    with wp.ScopedStream(wp.Stream()):
        wp.launch(step, dim=8, inputs=[state])
    assert state.numpy().all()


def test_scope_does_not_wait_when_it_is_left():
    with wp.ScopedStream(wp.Stream()):
        state = wp.ones(8)
    wp.launch(step, dim=8, inputs=[state])  # expect: gpu-stream-race


def test_launch_on_a_stream():
    state, worker = wp.zeros(8, device="cuda:0"), wp.Stream()
    worker.wait_stream(wp.get_stream())
    wp.launch(step, dim=8, inputs=[state], stream=worker)
    state.zero_()  # expect: gpu-stream-race


def test_pinned():
    staging = wp.empty(8, device="cpu", pinned=True)
    wp.copy(staging, wp.ones(8))
    assert staging.numpy().all()  # expect: gpu-unsynced-host-read
    wp.copy(staging, wp.ones(8))
    wp.synchronize_device()
    assert staging.numpy().all()


def test_device_left():
    wp.set_device("cpu")  # expect: gpu-unrestored-state


def test_device_put_back():
    before = wp.get_device()
    wp.set_device("cuda:1")
    wp.set_device(before)
    with wp.ScopedDevice("cuda:1"):
        wp.set_device("cpu")
