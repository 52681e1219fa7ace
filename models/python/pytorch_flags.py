# mypy: ignore-errors
# model: modules torch.backends torch.backends.cuda
# needs state: allow_bf16_reduced_precision_reduction allow_fp16_reduced_precision_reduction
# needs state: allow_tf32 cudnn.benchmark cudnn.deterministic cudnn.enabled fp32_precision
# needs state: enable_cudnn_sdp enable_flash_sdp enable_math_sdp enable_mem_efficient_sdp
"""The flags of PyTorch's GPU back ends."""

from _model import get_setting, is_text, set_setting, setting

_PRECISION = "PyTorch's float32 matmul precision"


class _Matmul:
    allow_tf32 = setting(_PRECISION, False)
    allow_bf16_reduced_precision_reduction = setting("PyTorch's reduction in bfloat16", True)
    allow_fp16_reduced_precision_reduction = setting("PyTorch's reduction in float16", True)

    @property
    def fp32_precision(self):
        return get_setting(_PRECISION)

    @fp32_precision.setter
    def fp32_precision(self, value):
        set_setting(_PRECISION, "none" if is_text(value) and value == "ieee" else value, "none")


class _Cudnn:
    allow_tf32 = setting("cuDNN's use of TF32", True)
    benchmark = setting("cuDNN's benchmark mode", False)
    deterministic = setting("cuDNN's deterministic mode", False)
    enabled = setting("PyTorch's use of cuDNN", True)

    def flags(self, *args, **kwargs):
        return _CudnnScope()


class _CudnnScope:
    def __enter__(self):
        self._outer = cudnn.allow_tf32, cudnn.benchmark, cudnn.deterministic, cudnn.enabled

    def __exit__(self, *error):
        cudnn.allow_tf32, cudnn.benchmark, cudnn.deterministic, cudnn.enabled = self._outer


matmul = _Matmul()
cudnn = _Cudnn()


def enable_cudnn_sdp(enabled):
    set_setting("PyTorch's use of cuDNN attention", enabled, True)


def enable_flash_sdp(enabled):
    set_setting("PyTorch's use of flash attention", enabled, True)


def enable_math_sdp(enabled):
    set_setting("PyTorch's use of plain attention", enabled, True)


def enable_mem_efficient_sdp(enabled):
    set_setting("PyTorch's use of memory-efficient attention", enabled, True)
