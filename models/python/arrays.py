# mypy: ignore-errors
# model: modules _arrays
"""What the libraries that work on a current stream have in common.

Only arrays of the current device are followed. Work on any other may wait for anything.
"""

from _model import (
    device_array,
    driver,
    fetch,
    forget,
    is_a,
    is_instance,
    is_known,
    is_number,
    is_same,
    is_text,
    reads,
    runtime,
    unknown,
    unseen,
    writes,
)


class Current:
    """A library's current stream, or the process's current device."""

    def __init__(self):
        self.handle = self.ordinal = 0


place = Current()


def is_none(value):
    return is_known(value) and value is None


def is_sequence(value):
    return is_a(value, list) or is_a(value, tuple)


def handle_of(stream, otherwise=0):
    if is_instance(stream):
        return stream.handle
    return otherwise if is_none(stream) else stream


def new_stream(flags):
    handle = driver.stream_create(flags)
    forget(handle)
    return handle


def enter_device(streams, ordinal):
    if is_same(ordinal, place.ordinal):
        return
    place.ordinal = ordinal
    # Each device has a current stream of its own.
    streams.handle = streams.handle and unknown()
    driver.ctx_set_current(driver.device_primary_ctx_retain(ordinal))
    driver.device_primary_ctx_release(ordinal)


def choose_device(streams, ordinal):
    """An ordinal that is not written out is taken for a rank's own, which it may keep."""
    enter_device(streams, ordinal)
    if is_known(ordinal):
        runtime.set_device(ordinal)


def synchronize_device(ordinal):
    if is_same(ordinal, place.ordinal):
        driver.ctx_synchronize()
    else:
        unseen()


class DeviceScope:
    def __init__(self, streams, ordinal):
        self._streams = streams
        self._ordinal = ordinal

    def __enter__(self):
        self._outer, self._outer_stream = place.ordinal, self._streams.handle
        enter_device(self._streams, self._ordinal)
        return self

    def __exit__(self, *error):
        if not is_same(self._outer, place.ordinal):
            enter_device(self._streams, self._outer)
            self._streams.handle = self._outer_stream


class BaseEvent:
    def __init__(self, *args, **kwargs):
        self.handle = driver.event_create(0)
        forget(self.handle)

    def synchronize(self):
        driver.event_synchronize(self.handle)

    def query(self):
        return driver.event_query(self.handle)


class BaseStream:
    def __int__(self):
        return self.handle

    def synchronize(self):
        driver.stream_synchronize(self.handle)

    def query(self):
        return driver.stream_query(self.handle)

    def wait_event(self, event, **options):
        driver.stream_wait_event(self.handle, handle_of(event), 0)


def wait_for(waiter, awaited):
    event = driver.event_create(0)
    forget(event)
    driver.event_record(event, awaited)
    driver.stream_wait_event(waiter, event, 0)


def holds_array(index):
    if is_a(index, tuple):
        for item in index:
            if is_instance(item):
                return True
        return False
    return is_instance(index)


def part_of(array, index):
    """Rows differ from each other. Other parts overlap the whole, and those spelled alike."""
    if is_none(index):
        return array._pointer
    if array._has_rows and is_number(index) and index >= 0:
        return array._pointer + (index + 1)
    return array._pointer + (index if array._has_rows and is_text(index) else unknown())


class Array:
    """A subclass gives `_streams`, and `_wrap` to make one of its own."""

    def __init__(self, pointer, ordinal, has_rows=True):
        self._pointer = pointer
        self._ordinal = ordinal
        self._has_rows = has_rows

    def __operate__(self, *operands):
        if not is_same(self._ordinal, place.ordinal):
            return unseen()
        streams = self._streams
        result = device_array(streams)
        reads(streams.handle, self._pointer, operands)
        writes(streams.handle, result)
        return self._wrap(result, True)

    def __update__(self, *operands):
        if not is_same(self._ordinal, place.ordinal):
            return unseen()
        stream = self._streams.handle
        reads(stream, operands)
        writes(stream, self._pointer)
        return self

    def __array__(self):
        if not is_same(self._ordinal, place.ordinal):
            return unseen()
        stream = self._streams.handle
        reads(stream, self._pointer)
        driver.stream_synchronize(stream)
        return unknown()

    __bool__ = __int__ = __array__

    def __getitem__(self, index):
        if holds_array(index):
            return self._operate_and_wait(index)
        return self._wrap(part_of(self, index), False)

    def __setitem__(self, index, value):
        self._wrap(part_of(self, index), False).__update__(index, value)
        if holds_array(index) or not is_a(value, Array):
            driver.stream_synchronize(self._streams.handle)

    def _operate_and_wait(self, *operands):
        """The host needs the size of the result, or an error flag."""
        result = self.__operate__(operands)
        driver.stream_synchronize(self._streams.handle)
        return result


def first_array(arguments):
    for argument in arguments:
        if is_sequence(argument) and is_number(len(argument)) and len(argument) > 0:
            argument = argument[0]
        if is_a(argument, Array):
            return argument
    return None


def operate(arguments, keywords, out):
    """Any function of a library: it reads the arrays that it is given, and makes one."""
    if is_a(out, Array):
        return out.__update__(arguments)
    first = first_array(arguments)
    if first is not None:
        return first.__operate__(arguments, keywords)
    for argument in arguments:
        fetch(argument)
    return forget(arguments)


def check(streams, *compared):
    """An assertion. Unseen code is taken to write what the test checks like this."""
    for each in compared:
        if not is_a(each, Array):
            fetch(each)
        elif is_same(each._ordinal, place.ordinal):
            driver.memcpy_async(None, each._pointer, 1, streams.handle)
        else:
            unseen()
    driver.stream_synchronize(streams.handle)
    return unknown()
