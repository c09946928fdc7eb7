"""Compresses text into characters that are safe in a link. zlib's checksum detects damage."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

from qviz.errors import InputError
from qviz.text_files import decode


def pack(text: str) -> str:
    return urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def unpack(packed: str, limit: int, what: str) -> str:
    """Undo `pack`. Decompression stops at `limit` bytes, so a small link cannot fill memory."""
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(urlsafe_b64decode(packed + "=="), limit + 1)
    except (ValueError, zlib.error):
        data = b""
    if len(data) <= limit and not inflater.eof:
        raise InputError(f"{what} in this link is damaged or cut short.")
    return decode(data, limit, what)
