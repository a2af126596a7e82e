#include <tprof/status.h>

static const tprof_description descriptions[] = {
    [TPROF_OK] = {"ok", "", "no error"},
    [TPROF_DONE] = {"done", "", "the input has ended"},
    [TPROF_NEED_INPUT] = {"need-input", "", "the next piece of input is needed"},
    [TPROF_TRUNCATED] = {"truncated", "EVT-1",
                         "the input ends inside this event; write and flush whole events only"},
    [TPROF_RESERVED_ID] = {"reserved-id", "EVT-2",
                           "the low 5 bits of the ID byte hold a reserved event ID; only 0 to 4 exist"},
    [TPROF_UNMARKED_GROUP] = {"unmarked-group", "GRP-1",
                              "a group lacks its mark; set the top bit of every group, the last too"},
    [TPROF_TIME_OVERFLOW] = {"time-overflow", "TIME-1",
                             "the time passes 2^56 - 1 ticks; count from the start of the recording"},
    [TPROF_CHECKPOINT_COUNT] = {"checkpoint-count", "CKPT-1",
                                "event ID 0 has a group count; a checkpoint's ID byte is exactly 0x00"},
    [TPROF_TIME_BACKWARD] = {"time-backward", "CKPT-2",
                             "the time is earlier than the previous event's; time must never fall"},
    [TPROF_UNKNOWN_TYPE] = {"unknown-type", "VAL-1",
                            "the variable's type is unknown; use 1 (int), 2 (uint) or 3 (float)"},
    [TPROF_SPARE_BITS] = {"spare-bits", "VAL-2",
                          "the value's fifth group has spare bits set; it lies in 0x80 to 0x8f"},
    [TPROF_ZERO_TAIL] = {"zero-tail", "TAIL-1",
                         "only zero bytes follow; save the used part of the buffer, not all of it"},
    [TPROF_THREAD_INDEX] = {"thread-index", "MT-1",
                            "the chunk's thread index is 1024 or more; write it as a little-endian u32"},
    [TPROF_EMPTY_CHUNK] = {"empty-chunk", "MT-2", "the chunk's byte count is 0; leave such chunks out"},
    [TPROF_SPLIT_EVENT] = {"split-event", "MT-3",
                           "the chunk ends inside this event; end chunks between events"},
    [TPROF_TRUNCATED_CHUNK] = {"truncated-chunk", "MT-4",
                               "the input ends inside a chunk or its header; write whole chunks"},
    [TPROF_BAD_NAME] = {"bad-name", "",
                        "a zone or variable needs a name of 1 to 255 bytes, none of them 0x00"},
    [TPROF_GAP_TOO_LARGE] = {"gap-too-large", "",
                             "the gap passes 2^49 - 1 ticks; put a checkpoint at the new time first"},
    [TPROF_NO_OPEN_ZONE] = {"no-open-zone", "", "a zone ends while none is open"},
    [TPROF_NAMES_NOTHING] = {"names-nothing", "",
                             "an info must directly follow a zone start or variable of the same time"},
    [TPROF_FULL] = {"full", "", "the buffer is full"},
    [TPROF_TOO_DEEP] = {"too-deep", "", "zones nest deeper than the reader has room for"},
    [TPROF_MISUSE] = {"misuse", "", "the call breaks a rule that its header states"},
};

const tprof_description *tprof_describe_status(tprof_status status)
{
    return &descriptions[(unsigned)status < TPROF_MISUSE ? status : TPROF_MISUSE];
}
