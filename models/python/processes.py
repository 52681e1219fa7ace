# mypy: ignore-errors
# model: modules multiprocessing multiprocessing.pool multiprocessing.context concurrent.futures
# model: modules pickle torch.multiprocessing
"""multiprocessing and concurrent.futures: the ways in which memory reaches another process."""

from _model import forget, in_child, is_instance, share, unseen


def _received(value):
    """What the child unpickles in place of the parent's value."""
    if isinstance(value, (list, tuple)):
        return [_received(item) for item in value]
    if is_instance(value) and hasattr(value, "_imported"):
        return value._imported()
    return value


class _Pickled:
    def __init__(self, value):
        self._value = value

    def _imported(self):
        return _Pickled(_received(self._value))


def dumps(value, *args, **kwargs):
    return _Pickled(value)


def loads(data, *args, **kwargs):
    return data._value if is_instance(data) else forget(data)


class Process:
    def __init__(self, group=None, target=None, name=None, args=(), kwargs=None, *, daemon=None):
        self._target = target
        self._args = args
        self._kwargs = kwargs

    def start(self):
        share(self._args, self._kwargs)

    def join(self, timeout=None):
        # By now the parent has done all that can race with the child.
        in_child(self.run)

    def run(self):
        if self._kwargs is None:
            self._target(*_received(self._args))
        else:
            unseen(self._target, self._args, self._kwargs)


class Queue:
    def put(self, item, block=True, timeout=None):
        share(item)
        forget(item)

    put_nowait = send = put


SimpleQueue = JoinableQueue = Queue


def Pipe(duplex=True):
    return Queue(), Queue()


class Pool:
    def __init__(self, processes=None, initializer=None, initargs=(), *args, **kwargs):
        share(initargs)
        forget(initializer, initargs)

    def __enter__(self):
        return self

    def submit(self, function, /, *args, **kwargs):
        share(args, kwargs)
        return unseen(function, args, kwargs)

    apply = apply_async = map = map_async = imap = imap_unordered = submit
    starmap = starmap_async = submit


class ProcessPoolExecutor(Pool):
    def __init__(self, max_workers=None, mp_context=None, initializer=None, initargs=()):
        super().__init__(max_workers, initializer, initargs)


class _Context:
    Process = Process
    Queue = SimpleQueue = JoinableQueue = Queue
    Pool = Pool

    def Pipe(self, duplex=True):
        return Pipe()


def get_context(method=None):
    return _Context()
