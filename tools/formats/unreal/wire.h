/* The numbers of Unreal's trace format that its reader and its writer share. */
#ifndef TOOLS_FORMATS_UNREAL_WIRE_H
#define TOOLS_FORMATS_UNREAL_WIRE_H

#include <stdint.h>

#define UTRACE_SIGNATURE "2CRT"
#define UTRACE_SIGNATURE_SIZE 4

/* A batch keeps two bits beside each time. */
#define UTRACE_MAX_CYCLE ((UINT64_C(1) << 62) - 1)

enum utrace_transport { UTRACE_PACKETS = 3, UTRACE_PACKETS_WITH_SYNC };
enum utrace_protocol { UTRACE_OLDEST_PROTOCOL = 5, UTRACE_NEWEST_PROTOCOL = 7 };

enum utrace_packet {
    UTRACE_PACKET_HEADER = 4,
    UTRACE_COMPRESSED_HEADER = 6,
    UTRACE_HAS_CHECK_VALUE = 0x4000,
    UTRACE_IS_COMPRESSED = 0x8000
};

enum utrace_stream_id {
    UTRACE_DECLARATIONS,
    UTRACE_IMPORTANT,
    UTRACE_FIRST_THREAD,
    UTRACE_SYNC = 0x3fff /* also the mask of a stream's ID */
};

enum utrace_uid { UTRACE_DECLARATION_UID = 0, UTRACE_AUX = 1, UTRACE_AUX_END = 3, UTRACE_FIRST_UID = 16 };

/* An aux block opens with a word of its marker, its field's index and its size. */
enum utrace_aux { UTRACE_AUX_HEADER = 4, UTRACE_AUX_FIELD_SHIFT = 8, UTRACE_AUX_SIZE_SHIFT = 13 };

enum utrace_event_flag { UTRACE_IS_IMPORTANT = 1, UTRACE_MAY_HAVE_AUX = 2, UTRACE_NO_SERIAL = 4 };

enum utrace_field_type {
    UTRACE_U8,
    UTRACE_U16,
    UTRACE_U32,
    UTRACE_U64,
    UTRACE_SIZE_BITS = 3, /* the logarithm of an element's size */
    UTRACE_I32 = 0x12,
    UTRACE_ARRAY = 0x80,
    UTRACE_STRING = 0x88
};

/* The low bits of a record in a batch. */
enum utrace_record_bit { UTRACE_ENTERS = 1, UTRACE_COROUTINE = 2 };

#endif
