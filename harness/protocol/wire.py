"""Protobuf's length-delimited fields by hand, so that bytes encoded once can go into many messages."""

ONE_BYTE = [bytes([size]) for size in range(256)]


def varint(number: int) -> bytes:
    if number < 128:
        return ONE_BYTE[number]
    return ONE_BYTE[number & 127 | 128] + varint(number >> 7)


def field(number: int, content: bytes) -> bytes:
    """A nested message, a string or a packed list."""
    return b"%c%b%b" % (number << 3 | 2, varint(len(content)), content)
