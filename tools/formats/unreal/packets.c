#include "reader.h"

#include "tools/formats/common/common.h"

#include <lz4.h>

static bool is_big_endian(const uint8_t *bytes, size_t size)
{
    return starts_with(bytes, size, "TRC2") || starts_with(bytes, size, "TRCE");
}

bool utrace_matches(const uint8_t *bytes, size_t size)
{
    return starts_with(bytes, size, UTRACE_SIGNATURE) || starts_with(bytes, size, "ECRT") ||
           is_big_endian(bytes, size);
}

static bool refuse(utrace_file *file, uint64_t offset, const char *cause)
{
    source_fault(file->from, offset, "%s", cause);
    return false;
}

static bool read_header(utrace_file *file)
{
    input *in = file->from->in;
    size_t at = UTRACE_SIGNATURE_SIZE;
    bool is_whole = input_need(in, at + 2);
    if (!utrace_matches(in->bytes, in->size))
        return refuse(file, 0, "the Unreal trace signature is missing");
    if (is_big_endian(in->bytes, in->size))
        return refuse(file, 0, "big-endian Unreal traces are not supported");
    if (is_whole && starts_with(in->bytes, in->size, UTRACE_SIGNATURE))
        at += 2 + load_number(in->bytes + at, 2);
    if (!input_need(in, at + 2))
        return refuse(file, 0, "the file ends inside its header");
    unsigned transport = in->bytes[at];
    file->protocol = in->bytes[at + 1];
    file->first_packet = at + 2;
    if (file->protocol < UTRACE_OLDEST_PROTOCOL || file->protocol > UTRACE_NEWEST_PROTOCOL)
        source_fault(file->from, at + 1, "trace protocol %u is not supported; 5 to 7 are", file->protocol);
    if (transport != UTRACE_PACKETS && transport != UTRACE_PACKETS_WITH_SYNC)
        source_fault(file->from, at, "trace transport %u is not supported; 3 and 4 are", transport);
    return !file->from->has_failed;
}

bool utrace_open(utrace_file *file, source *from)
{
    file->from = from;
    if (!read_header(file))
        return false;
    make_seekable(from->in);
    return true;
}

void utrace_rewind(utrace_file *file)
{
    input_seek(file->from->in, file->first_packet);
}

bool utrace_next_packet(utrace_file *file)
{
    static const char cut[] = "the file ends inside a packet";
    input *in = file->from->in;
    file->offset = in->offset;
    if (!input_need(in, UTRACE_PACKET_HEADER))
        return in->size > 0 && refuse(file, file->offset, cut);
    size_t size = load_number(in->bytes, 2);
    unsigned word = (unsigned)load_number(in->bytes + 2, 2);
    file->stream = word & UTRACE_SYNC;
    file->is_compressed = word & UTRACE_IS_COMPRESSED;
    size_t header_size = file->is_compressed ? UTRACE_COMPRESSED_HEADER : UTRACE_PACKET_HEADER;
    if (word & UTRACE_HAS_CHECK_VALUE)
        return refuse(file, file->offset, "partial packets and those with check values are not supported");
    if (size < header_size)
        return refuse(file, file->offset, "a packet is smaller than its header");
    file->is_cut = !input_need(in, size);
    if (file->is_cut) {
        refuse(file, file->offset, cut);
        size = in->size;
        if (size <= header_size)
            return false;
    }
    file->unpacked_size = file->is_compressed ? load_number(in->bytes + UTRACE_PACKET_HEADER, 2) : 0;
    file->body = in->bytes + header_size;
    file->body_size = size - header_size;
    input_skip(in, size);
    return true;
}

const uint8_t *utrace_payload(utrace_file *file, size_t *size)
{
    *size = file->body_size;
    if (!file->is_compressed)
        return file->body;
    const char *packed = (const char *)file->body;
    char *unpacked = (char *)file->unpacked;
    int packed_size = (int)file->body_size, room = (int)file->unpacked_size;
    int got = file->is_cut ? LZ4_decompress_safe_partial(packed, unpacked, packed_size, room, room)
                           : LZ4_decompress_safe(packed, unpacked, packed_size, room);
    if (got < 0 || (got != room && !file->is_cut)) {
        refuse(file, file->offset, "a packet's LZ4 data is damaged");
        return NULL;
    }
    *size = (size_t)got;
    return file->unpacked;
}
