"""What the loads and the stores share."""

import sys


def suffix(width: int) -> str:
    return str(width) if width > 1 else ""


def stride(width: int, is_aligned: bool) -> int:
    """How many halves one step of the offset is."""
    return 4 if width == 3 and is_aligned else width


# Room for three vectors of sixteen halves and one more half, at any alignment that is needed.
SLOT = 128


def slot(space: str) -> str:
    """Statements that make `bytes` point to a work-item's own memory. They are bytes, so that C's
    rules on aliasing let them be read as halves."""
    own = f"uchar own[{SLOT}] __attribute__((aligned(32)));\n"
    places = {
        "private": "own",
        "global": f"spare + {SLOT} * i",
        "local": f"(local uchar *)shared + {SLOT} * get_local_id(0)",
    }
    if space != "generic":
        return f"{own if space == 'private' else ''}{space} uchar *bytes = {places[space]};"
    first, second, third = (f"(uchar *)({place})" for place in places.values())
    return f"{own}uchar *bytes = i % 3 == 0 ? {first} : i % 3 == 1 ? {second} : {third};"


# The rest is not under test, so it moves one byte at a time.
_LOW, _HIGH = (0, 1) if sys.byteorder == "little" else (1, 0)


def read_back(width: int, array: str, start: int) -> str:
    """The bits of so many halves, from that byte of an array."""
    places = range(start, start + 2 * width, 2)
    lanes = (f"(ushort)({array}[{at + _LOW}] | {array}[{at + _HIGH}] << 8)" for at in places)
    return f"(ushort{suffix(width)})({', '.join(lanes)})"


def write(width: int, bits: str, array: str, start: int) -> str:
    """Statements that put the bits of so many halves there."""
    lanes = [f"{bits}.s{n:x}" for n in range(width)] if width > 1 else [bits]
    places = zip(range(start, start + 2 * width, 2), lanes, strict=True)
    return " ".join(
        f"{array}[{at + _LOW}] = {lane} & 255; {array}[{at + _HIGH}] = {lane} >> 8;"
        for at, lane in places
    )
