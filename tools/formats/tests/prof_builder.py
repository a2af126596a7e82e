"""Builds easy_profiler files."""

from struct import pack

SIGNATURE = b"ysaE"
EVENT, BLOCK, VALUE = range(3)


def record(body):
    return pack("<H", len(body)) + body


def descriptor(name, kind=BLOCK, line=1):
    return record(pack("<IiIBBH", 0, line, 0, kind, 1, len(name) + 1) + name + b"\0main.cpp\0")


def block(begin, end, place=0, name=b""):
    return record(pack("<QQI", begin, end, place) + name + b"\0")


def value(time, place, type_, data, is_array=False):
    return record(pack("<QQIHHBBQ", time, time, place, 0, len(data), type_, is_array, 1) + data)


def bookmark(time, text):
    return record(pack("<QI", time, 0) + text + b"\0")


def thread(records=(), name=b"", switches=()):
    return {"records": records, "name": name, "switches": switches}


def thread_bytes(version, os_id, records, name, switches):
    wide = "Q" if version >= (1, 3) else "I"
    return (
        pack("<" + wide, os_id)
        + record(name + b"\0")
        + pack("<I", len(switches))
        + b"".join(record(pack("<QQ" + wide, begin, end, 9) + b"other\0") for begin, end in switches)
        + pack("<I", len(records))
        + b"".join(records)
    )


def prof(descriptors, threads, bookmarks=(), version=(2, 1, 0), frequency=0, begin=0):
    count = sum(len(each["records"]) + len(each["switches"]) for each in threads)
    plenty = 1 << 40
    data = SIGNATURE + pack("<HBB", *reversed(version))
    if version > (1, 0, 0):
        data += pack("<Q" if version >= (1, 3) else "<I", 77)
    data += pack("<qQQ", frequency, begin, plenty)
    if version >= (2, 0):
        data += pack("<QQII", plenty, plenty, count, len(descriptors))
    else:
        data += pack("<IQIQ", count, plenty, len(descriptors), plenty)
    if version >= (2, 1):
        data += pack("<IHH", len(threads), len(bookmarks), 0)
    data += b"".join(descriptors)
    data += b"".join(thread_bytes(version, 100 + i, **each) for i, each in enumerate(threads))
    if version >= (2, 1):
        data += SIGNATURE + (b"".join(bookmarks) + SIGNATURE if bookmarks else b"")
    return data
