# mypy: ignore-errors
# model: modules builtins itertools
"""What the built-in types do, as far as GPU objects can pass through them.

Like its neighbours, this file is lowered and never run. Intrinsics.cpp defines `_model`.
"""

from _model import forget, is_known, is_unset, read, resize, unknown


class object:
    def __init__(self, *args, **kwargs):
        forget(args, kwargs)


class _Sequence:
    def __init__(self, items=()):
        resize(self, 0)
        self.extend(items)

    def __contains__(self, wanted):
        if not is_known(len(self)):
            return unknown()
        found = False
        for item in self:
            if item == wanted:
                found = True
        return found

    def _slice(self, first, last, step):
        if step == -1 and first is None and last is None:
            return reversed(self)
        if step is not None or not is_known(len(self)):
            return forget(self)
        first = self._position(first, 0)
        return [self[i] for i in range(first, self._position(last, len(self)))]

    def _position(self, index, default):
        if index is None:
            return default
        if index < 0:
            return index + len(self)
        return index if index < len(self) else len(self)

    def append(self, item):
        size = len(self)
        self[size] = item
        resize(self, size + 1)

    def extend(self, items):
        for item in items:
            self.append(item)


class tuple(_Sequence):
    pass


class list(_Sequence):
    def pop(self, *index):
        if index:
            return forget(self)
        resize(self, len(self) - 1)
        return self[len(self)]

    def copy(self):
        return list(self)

    def clear(self):
        resize(self, 0)


class dict:
    """Its keys cannot be listed, so a dict that is iterated over is given up on."""

    def __init__(self, *items, **fields):
        forget(self, items, fields)

    def __contains__(self, key):
        if is_unset(self, key):
            return False if is_known(key) else unknown()
        return True

    def get(self, key, default=None):
        if not is_unset(self, key):
            return self[key]
        return default if is_known(key) else unknown()


def enumerate(items, start=0):
    items = list(items)
    return [(i + start, items[i]) for i in range(len(items))]


def range(*bounds):
    """A loop over a range is lowered without this function, so it does not recurse."""
    if len(bounds) == 1:
        return [i for i in range(bounds[0])]
    if len(bounds) == 2:
        return [i for i in range(bounds[0], bounds[1])]
    return unknown()


def reversed(items):
    items = list(items)
    return [items[len(items) - 1 - i] for i in range(len(items))]


def zip(*columns, strict=False):
    columns = [list(column) for column in columns]
    length = len(columns[0])
    for column in columns:
        if is_known(length) and (not is_known(len(column)) or len(column) < length):
            length = len(column)
    return [tuple([column[i] for column in columns]) for i in range(length)]


def cycle(items):
    """Enough rounds for any loop that is followed in full."""
    items = list(items)
    return [items[i % len(items)] for i in range(16)]


class _Scalar:
    """A number of ctypes."""

    def __init__(self, address):
        self._address = address

    def __int__(self):
        return self._address

    @property
    def value(self):
        return read(self._address)
