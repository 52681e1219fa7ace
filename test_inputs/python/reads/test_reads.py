import ctypes
import weakref

import numpy as np
from cuda.bindings import cufile, driver
from cuda.core import Device, LaunchConfig, LegacyPinnedMemoryResource, launch
from cuda.core.graph import GraphBuilder, GraphDefinition

ONE = LaunchConfig(grid=1, block=1)


def pinned():
    buffer = LegacyPinnedMemoryResource().allocate(8)
    return buffer, np.from_dlpack(buffer).view(np.int32)


def test_view(kernel):
    stream = Device().create_stream()
    buffer, values = pinned()
    launch(stream, ONE, kernel, buffer)
    print(sorted([2, 1]))
    assert values[0] == 1  # expect: gpu-unsynced-host-read
    stream.sync()
    launch(stream, ONE, kernel, buffer)
    stream.sync()
    assert values.sum() == 2


def test_ctypes(source):
    stream = Device().create_stream()
    number = ctypes.c_int()
    driver.cuMemcpyDtoHAsync(ctypes.addressof(number), source, 4, stream)
    assert number.value == 1  # expect: gpu-unsynced-host-read
    stream.sync()


def test_length_of_a_file_transfer(file, source, sizes):
    stream = Device().create_stream()
    length = ctypes.c_ssize_t(0)
    cufile.write_async(file, source, sizes, sizes, sizes, ctypes.addressof(length), int(stream))
    assert length.value == 8  # expect: gpu-unsynced-host-read
    stream.sync()


def test_built_graph(kernel, condition):
    stream = Device().create_stream()
    _, values = pinned()
    left, right = stream.create_graph_builder().begin_building().split(2)
    branch = right.if_then(condition).begin_building()
    launch(branch, ONE, kernel, values.ctypes.data)
    branch.end_building()
    graph = GraphBuilder.join(left, right).end_building().complete()
    assert values[0] == 0
    graph.launch(stream)
    assert values[0] == 1  # expect: gpu-unsynced-host-read
    stream.sync()


def test_defined_graph():
    stream = Device().create_stream()
    calls = []

    def record():
        calls.append(1)

    alive = weakref.ref(record)
    definition = GraphDefinition()
    definition.empty().callback(record)
    assert calls == []
    definition.instantiate().launch(stream)
    assert calls == [1]  # expect: gpu-unsynced-host-read
    stream.sync()
    assert alive()


def test_a_stream_that_is_held_back_on_purpose(gate, source):
    stream = Device().create_stream()
    flag, is_open = pinned()
    target, values = pinned()
    launch(stream, ONE, gate, flag)
    target.copy_from(source, stream=stream)
    assert values[0] == 0
    is_open[0] = 1
    stream.sync()
