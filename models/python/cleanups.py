# mypy: ignore-errors
# model: modules atexit contextlib contextlib.* dataclasses functools functools.*
# model: modules unittest unittest.case
"""The parts of the standard library and pytest that keep something for later."""

from _model import fetch, forget, is_instance, skip


def partial(function, *bound, **keywords):
    return lambda *args: function(*bound, *args, **keywords)


def register(function, /, *args, **kwargs):
    return forget(function, args, kwargs)


def replace(original, /, **changes):
    return forget(original, changes)


class ExitStack:
    def __init__(self):
        self._calls = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def callback(self, function, /, *args, **kwargs):
        self._calls.append(lambda: function(*args, **kwargs))

    def enter_context(self, manager):
        if not is_instance(manager):
            return forget(manager)
        value = manager.__enter__()
        self.callback(manager.__exit__, None, None, None)
        return value

    def close(self):
        calls, self._calls = self._calls, []
        for call in reversed(calls):
            call()


class closing:
    def __init__(self, thing):
        self._thing = thing

    def __enter__(self):
        return self._thing

    def __exit__(self, *error):
        self._thing.close()


class nullcontext(closing):
    def __init__(self, thing=None):
        self._thing = thing

    def __exit__(self, *error):
        pass


class _Request:
    """pytest's `request`. Whoever runs the test provides `_cleanups`, here and in TestCase."""

    @property
    def node(self):
        return _Node(self._cleanups)

    def addfinalizer(self, function):
        self._cleanups.callback(function)


class _Node:
    def __init__(self, cleanups):
        self._cleanups = cleanups

    def addfinalizer(self, function):
        self._cleanups.callback(function)


class TestCase:
    def addCleanup(self, function, /, *args, **kwargs):
        self._cleanups.callback(function, *args, **kwargs)

    def enterContext(self, manager):
        return self._cleanups.enter_context(manager)

    def doCleanups(self):
        self._cleanups.close()

    def setUp(self):
        pass

    addClassCleanup = addCleanup
    enterClassContext = enterContext
    tearDown = setUpClass = tearDownClass = setUp

    def skipTest(self, reason):
        skip()

    def fail(self, msg=None):
        raise AssertionError

    def assertTrue(self, value, msg=None):
        fetch(value)
        assert value

    def assertFalse(self, value, msg=None):
        fetch(value)
        assert not value

    def assertEqual(self, first, second, msg=None):
        fetch(first, second)
        assert first == second

    def assertNotEqual(self, first, second, msg=None):
        fetch(first, second)
        assert first != second

    def assertIsNone(self, value, msg=None):
        assert value is None

    def assertIsNotNone(self, value, msg=None):
        assert value is not None

    def assertIs(self, first, second, msg=None):
        assert first == second

    def assertIsNot(self, first, second, msg=None):
        assert first != second
