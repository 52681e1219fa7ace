# mypy: ignore-errors
# model: modules cuda.bindings.cufile
"""cuFile's stream-ordered transfers, which report their length when the stream gets to them."""

from _model import unknown
from cuda.bindings._v2 import driver


def write_async(fh, buf_ptr_base, size_p, file_offset_p, buf_ptr_offset_p, bytes_written_p, stream):
    driver.memcpy_async(bytes_written_p, buf_ptr_base, 1, stream)


def read_async(fh, buf_ptr_base, size_p, file_offset_p, buf_ptr_offset_p, bytes_read_p, stream):
    driver.memcpy_async(buf_ptr_base, unknown(), 1, stream)
    driver.memcpy_async(bytes_read_p, unknown(), 1, stream)
