#include "archives.h"

#include "tools/base/memory.h"
#include "tools/base/unpacker.h"

static void refuse(source *from)
{
    source_fault(from, 0,
                 "the file is an archive, and must be unpacked first: %s; only gzip or zstd around one "
                 "capture is read as it is",
                 from->whole->format->description);
}

#define ARCHIVE(kind)                                                                                        \
    {                                                                                                        \
        .description = (kind), .read = refuse                                                                \
    }

static const struct archive {
    size_t offset;
    const char *signature;
    input_format format;
} archives[] = {
    {0, "PK\x03\x04", ARCHIVE("zip")},
    {0,
     "\xfd"
     "7zXZ",
     ARCHIVE("xz")},
    {0, "BZh", ARCHIVE("bzip2")},
    {0, "\x04\x22\x4d\x18", ARCHIVE("LZ4")},
    {0, "7z\xbc\xaf\x27\x1c", ARCHIVE("7z")},
    {0, "Rar!\x1a\x07", ARCHIVE("RAR")},
    {257, "ustar", ARCHIVE("tar")},
};

const input_format *find_archive(const uint8_t *bytes, size_t size)
{
    static const input_format packed_twice = ARCHIVE("gzip or zstd, twice over");
    for (const struct archive *each = archives; each < archives + COUNT_OF(archives); each++)
        if (size > each->offset && starts_with(bytes + each->offset, size - each->offset, each->signature))
            return &each->format;
    return packing_of(bytes, size) != NULL ? &packed_twice : NULL;
}
