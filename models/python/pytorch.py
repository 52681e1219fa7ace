# mypy: ignore-errors
# model: modules torch torch.fft torch.linalg torch.nn.functional torch.nn.init torch.special
# model: modules torch.testing
# needs race: non_blocking
# needs state: set_default_device set_default_dtype set_default_tensor_type
# needs state: set_float32_matmul_precision use_deterministic_algorithms
"""PyTorch's tensors. Any operation on one is work on the current stream."""

from _arrays import Array, Current, check, first_array, is_none, operate, part_of, place
from _model import (
    device_array,
    driver,
    fetch,
    get_setting,
    is_a,
    is_instance,
    is_known,
    is_same,
    is_text,
    named,
    on_unknown,
    pinned_array,
    read,
    reads,
    set_setting,
    unknown,
    unseen,
    writes,
)
from torch import cuda as _cuda

_HOST = -1
_ORDINALS = {"cpu": _HOST, "meta": _HOST, "cuda:0": 0, "cuda:1": 1, "cuda:2": 2, "cuda:3": 3}
_ORDINALS["xpu:0"], _ORDINALS["xpu:1"] = 0, 1
_DEFAULT_DEVICE = "PyTorch's default device"
_DEFAULT_DTYPE = "PyTorch's default dtype"
_PRECISION = "PyTorch's float32 matmul precision"

_current = Current()
Stream, Event = _cuda.Stream, _cuda.Event

float16 = half = "float16"
float32 = float = "float32"
float64 = double = "float64"
int32 = int = "int32"
int64 = long = "int64"
bfloat16, float8_e4m3fn, float8_e5m2 = "bfloat16", "float8_e4m3fn", "float8_e5m2"
bool, int8, int16, uint8 = "bool", "int8", "int16", "uint8"
FloatTensor = float32


class _Defaults:
    def __init__(self):
        self.ordinal = _HOST


_defaults = _Defaults()


def _ordinal(where, otherwise):
    """A number, an unknown, or the text of a dtype."""
    if is_instance(where):
        return where._ordinal
    if is_none(where):
        return otherwise
    if not is_text(where):
        return where
    return place.ordinal if where == "cuda" or where == "xpu" else _ORDINALS.get(where, where)


class device:
    def __init__(self, type, index=None):
        self._ordinal = _ordinal(type, _HOST)
        if not is_none(index) and not is_same(self._ordinal, _HOST):
            self._ordinal = index

    @property
    def index(self):
        return self._ordinal if not is_known(self._ordinal) else unknown()

    def __enter__(self):
        self._outer, _defaults.ordinal = _defaults.ordinal, self._ordinal
        return self

    def __exit__(self, *error):
        _defaults.ordinal = self._outer


class _SomeDtype:
    _ordinal = "dtype"


def get_default_device():
    return device(get_setting(_DEFAULT_DEVICE))


def set_default_device(device):
    _defaults.ordinal = _ordinal(device, _HOST)
    set_setting(_DEFAULT_DEVICE, _defaults.ordinal, _HOST)


def get_default_dtype():
    return get_setting(_DEFAULT_DTYPE)


def set_default_dtype(d):
    set_setting(_DEFAULT_DTYPE, d, float32)


def set_default_tensor_type(t):
    _defaults.ordinal = unknown()
    set_default_dtype(float32 if is_text(t) and t == "torch.FloatTensor" else t)


def get_float32_matmul_precision():
    return get_setting(_PRECISION)


def set_float32_matmul_precision(precision):
    set_setting(_PRECISION, precision, "highest")


def are_deterministic_algorithms_enabled():
    return get_setting("PyTorch's use of deterministic algorithms")


def use_deterministic_algorithms(mode, *, warn_only=False):
    set_setting("PyTorch's use of deterministic algorithms", mode, False)


def _wait():
    driver.stream_synchronize(_current.handle)


def _allocate(ordinal, pin_memory=False):
    if is_same(ordinal, place.ordinal):
        return _Tensor(device_array(_current), ordinal)
    if not is_same(ordinal, _HOST):
        return unknown()
    return _HostTensor(pinned_array() if pin_memory else None)


def _fill(made):
    if is_a(made, _Tensor):
        writes(_current.handle, made._pointer)
    return made


def _copy(target, source, non_blocking):
    """One of the two is on the host."""
    if not is_instance(target) or not is_instance(source):
        return unseen()
    reads(_current.handle, source._pointer)
    writes(_current.handle, target._pointer)
    # The driver waits for a copy to pageable memory.
    if not non_blocking or target._pointer is None:
        _wait()
    return target


class _AnyTensor:
    """What is the same wherever a tensor is."""

    @property
    def device(self):
        return device(self._ordinal)

    @property
    def dtype(self):
        return _SomeDtype()

    @property
    def data(self):
        return self._wrap(self._pointer, False)

    T = mT = data

    def data_ptr(self):
        return self._pointer or unknown()

    def to(self, *args, device=None, dtype=None, non_blocking=False, **options):
        target = _ordinal(args[0] if args else device, self._ordinal)
        if is_same(target, self._ordinal) and is_none(dtype) and len(args) < 2:
            return self.__operate__() if "copy" in options else self
        if is_text(target) or is_same(target, self._ordinal):
            return self.__operate__()
        if not is_same(self._ordinal, _HOST) and not is_same(self._ordinal, place.ordinal):
            return unseen()
        return _copy(_allocate(target, non_blocking), self, non_blocking)

    def cpu(self, **options):
        return self.to(_HOST)

    def cuda(self, device=None, non_blocking=False, **options):
        return self.to(_ordinal(device, place.ordinal), non_blocking=non_blocking)

    xpu = cuda

    def copy_(self, src, non_blocking=False):
        if is_instance(src) and is_same(src._ordinal, self._ordinal):
            return self.__update__(src)
        if is_a(self, _HostTensor) or is_a(src, _HostTensor):
            return _copy(self, src, non_blocking)
        # The source may be on the host, or on another device.
        self.__update__()
        unseen()
        return self

    @named("""
        as_strided as_subclass conj contiguous detach detach_ expand expand_as flatten moveaxis
        movedim permute ravel requires_grad_ reshape reshape_as resize_ share_memory_ squeeze
        squeeze_ swapaxes swapdims t t_ transpose transpose_ type_as unflatten unsqueeze unsqueeze_
        view view_as""")
    def _view(self, *args, **kwargs):
        return self._wrap(self._pointer, False)

    @named("chunk diagonal hsplit narrow select split tensor_split unbind unfold vsplit")
    def _part(self, *args, **kwargs):
        return self.__getitem__(unknown())

    @named("""
        dim element_size get_device is_* ndimension nelement numel record_stream register_*
        retain_grad size storage storage_offset stride type untyped_storage""")
    def _describe(self, *args, **kwargs):
        return unknown()

    @named("new_empty new_empty_strided")
    def _new_empty(self, *args, device=None, **kwargs):
        return _allocate(_ordinal(device, self._ordinal))

    @named("new_full new_ones new_zeros")
    def _new_filled(self, *args, device=None, **kwargs):
        return _fill(_allocate(_ordinal(device, self._ordinal)))

    @named("item tolist")
    def _fetch(self):
        return self.__array__()

    def equal(self, other, *args, **kwargs):
        return equal(self, other)

    allclose = equal

    @named("*_")
    def _in_place(self, *args, **kwargs):
        return self.__update__(args, kwargs)

    @named("argwhere bincount inverse masked_select new_tensor nonzero repeat_interleave unique*")
    def _blocking_operation(self, *args, **kwargs):
        return _blocking_operation(self, *args)

    @named("*")
    def _operation(self, *args, **kwargs):
        return self.__operate__(args, kwargs) if is_a(self, _Tensor) else self._on_host(args)


class _Tensor(Array, _AnyTensor):
    _streams = _current
    is_cuda = True

    def _wrap(self, pointer, has_rows):
        return _Tensor(pointer, self._ordinal, has_rows)


class _HostTensor(_AnyTensor):
    """Only pinned memory is followed, as nothing else can be left pending."""

    is_cuda = False

    def __init__(self, pointer=None, has_rows=True):
        self._pointer = pointer
        self._ordinal = _HOST
        self._has_rows = has_rows

    def _wrap(self, pointer, has_rows):
        return _HostTensor(pointer, has_rows)

    def _on_host(self, arguments):
        if arguments:
            return operate((self, *arguments), None, None)
        return self.__operate__()

    def __array__(self):
        if self._pointer is not None:
            read(self._pointer)
        return unknown()

    __bool__ = __int__ = __array__

    def __operate__(self, other=None):
        if is_a(other, _Tensor):
            return other.__operate__()
        fetch(self, other)
        return _HostTensor() if is_known(other) else unknown()

    def __update__(self, *operands):
        for operand in operands:
            fetch(operand)
        if self._pointer is not None:
            self._pointer[0] = unknown()
        return self

    def __getitem__(self, index):
        return self if self._pointer is None else _HostTensor(part_of(self, index), False)

    def __setitem__(self, index, value):
        self.__getitem__(index).__update__(value)

    def numpy(self):
        return self.data_ptr()

    def pin_memory(self):
        return self if self._pointer is not None else _HostTensor(pinned_array())


@named("empty empty_strided")
def _empty(*args, device=None, pin_memory=False, **kwargs):
    return _allocate(_ordinal(device, _defaults.ordinal), pin_memory)


@named("arange eye full linspace logspace ones rand randint randn randperm zeros")
def _filled(*args, device=None, pin_memory=False, **kwargs):
    return _fill(_allocate(_ordinal(device, _defaults.ordinal), pin_memory))


def empty_like(input, *args, device=None, pin_memory=False, **kwargs):
    return _allocate(_ordinal(device, _ordinal(input, unknown())), pin_memory)


@named("*_like")
def _filled_like(input, *args, device=None, pin_memory=False, **kwargs):
    return _fill(empty_like(input, device=device, pin_memory=pin_memory))


def tensor(data, *, device=None, pin_memory=False, **kwargs):
    made = _fill(_allocate(_ordinal(device, _defaults.ordinal), pin_memory))
    if not is_a(made, _HostTensor):
        _wait()
    return made


@named("FloatTensor IntTensor LongTensor from_numpy")
def _from_host(*args):
    return _HostTensor()


@named("as_tensor asarray from_dlpack load save")
def _exchange(*args, **kwargs):
    return unseen()


@named("allclose assert_allclose assert_close equal")
def equal(actual=None, expected=None, *args, **kwargs):
    if is_a(actual, _HostTensor) and is_a(expected, _HostTensor):
        fetch(actual, expected)
        return unknown()
    return check(_current, actual, expected)


@named("""
    as_strided broadcast_to chunk detach diagonal flatten movedim narrow permute ravel real reshape
    select split squeeze swapaxes t transpose unbind unflatten unsqueeze view_as_*""")
def _view(input=None, *args, **kwargs):
    return input._part() if is_a(input, _AnyTensor) else unknown()


@named("is_* numel result_type")
def _describe(*args, **kwargs):
    return unknown()


@named("""
    argwhere bincount cholesky eig* inv inverse lstsq masked_select nonzero pinv repeat_interleave
    solve svd unique*""")
def _blocking_operation(*args, **kwargs):
    result = operate(args, kwargs, None)
    _wait()
    return result


def where(condition, *args, **kwargs):
    return _operation(condition, *args, **kwargs) if args else _blocking_operation(condition)


@named("*_")
def _in_place(*args, **kwargs):
    target = first_array(args)
    return unknown() if target is None else target.__update__(args)


@named("*")
def _operation(*args, out=None, **kwargs):
    return operate(args, kwargs, out)


@on_unknown("all allclose any cpu cuda equal item max mean min nonzero numpy sum to tolist xpu")
def _may_block():
    """These wait, or their result is tested, if the object is a tensor."""
    _wait()
