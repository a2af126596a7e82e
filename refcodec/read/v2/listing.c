#include "../listing_fields.h"
#include "../listing_text.h"

#include <tprof/listing2.h>

const char *tprof2_kind_word(tprof2_kind kind, tprof2_type type)
{
    static const char *const by_type[] = {"int", "uint", "float", "double"};
    static const char *const by_kind[] = {
        [TPROF2_ZONE_END] = "zone_end",  [TPROF2_ZONE_START] = "zone_start",
        [TPROF2_SPAN] = "span",          [TPROF2_MARK] = "mark",
        [TPROF2_FRAME] = "frame",        [TPROF2_THREAD_NAME] = "thread_name",
        [TPROF2_WAIT] = "wait",          [TPROF2_DROPPED] = "dropped",
        [TPROF2_HEARTBEAT] = "heartbeat"};
    return kind == TPROF2_VALUE ? by_type[type - TPROF2_INT] : by_kind[kind];
}

static char *list_text_field(char *at, tprof2_text text)
{
    return list_hex(end_with(at, '\t'), text.bytes, text.size);
}

static char *list_number_field(char *at, uint64_t number)
{
    return tprof_list_decimal(end_with(at, '\t'), number);
}

char *tprof2_list_header(char *at, const tprof2_header *header)
{
    at = list_text_field(list_word(at, "header"), header->process_name);
    at = list_number_field(list_number_field(at, header->wall_start_ns), header->monotonic_start_ns);
    at = list_number_field(list_number_field(at, header->process_id), header->zone_cost_ps);
    return end_with(at, '\n');
}

static char *list_typed_number(char *at, tprof2_type type, uint64_t number)
{
    if (type == TPROF2_FLOAT || type == TPROF2_DOUBLE)
        return list_bits(at, number, type == TPROF2_FLOAT ? 4 : 8);
    return type == TPROF2_INT ? list_signed(at, number, UINT64_MAX) : tprof_list_decimal(at, number);
}

char *tprof2_list_event(char *at, uint32_t thread, const tprof2_event *event, const tprof2_site *site)
{
    at = list_number_field(tprof_list_decimal(at, thread), event->time);
    at = list_word(end_with(at, '\t'), tprof2_kind_word(event->kind, event->type));
    if (tprof2_has_name(event->kind))
        at = list_number_field(list_text_field(list_text_field(at, site->name), site->file), site->line);
    if (event->kind == TPROF2_DROPPED)
        at = list_number_field(at, event->reason);
    if (event->kind == TPROF2_VALUE)
        at = list_typed_number(end_with(at, '\t'), event->type, event->number);
    else if (tprof2_has_number(event->kind))
        at = list_number_field(at, event->number);
    return end_with(at, '\n');
}

static bool parse_text_field(field *rest, tprof2_text *text)
{
    field hex = take_field(rest);
    *text = (tprof2_text){(const uint8_t *)hex.text, hex.size / 2};
    return decode_hex(hex);
}

static bool parse_number_field(field *rest, uint64_t *number)
{
    return parse_decimal(take_field(rest), UINT64_MAX, number);
}

static bool parse_kind_word(field word, tprof2_event *event)
{
    for (int kind = TPROF2_ZONE_END; kind <= TPROF2_HEARTBEAT; kind++) {
        int last_type = kind == TPROF2_VALUE ? TPROF2_DOUBLE : TPROF2_INT;
        for (int type = TPROF2_INT; type <= last_type; type++) {
            event->kind = (tprof2_kind)kind;
            event->type = (tprof2_type)type;
            const char *known = tprof2_kind_word(event->kind, event->type);
            if (known != NULL && is_word(word, known))
                return true;
        }
    }
    return false;
}

static const char *parse_typed_number(field text, tprof2_type type, uint64_t *number)
{
    if (type == TPROF2_FLOAT || type == TPROF2_DOUBLE)
        return parse_bits(text, type == TPROF2_FLOAT ? 4 : 8, number)
                   ? NULL
                   : "a float is written as the 8 hex digits of its bits, and a double as the 16";
    bool is_number =
        type == TPROF2_INT ? parse_signed(text, INT64_MAX, number) : parse_decimal(text, UINT64_MAX, number);
    return is_number ? NULL : "the line's last field is a decimal number of up to 64 bits";
}

static const char *parse_event_line(field thread, field *rest, tprof2_line *line)
{
    tprof2_event *event = &line->event;
    uint64_t number;
    if (!parse_decimal(thread, UINT32_MAX, &number) || !parse_number_field(rest, &event->time))
        return "a line opens with `header`, `end`, or a thread below 2^32, a tab and a time in nanoseconds";
    line->thread = (uint32_t)number;
    if (!parse_kind_word(take_field(rest), event))
        return "the kind is one of zone_start, zone_end, span, int, uint, float, double, mark, frame, "
               "thread_name, wait, dropped and heartbeat";
    if (tprof2_has_name(event->kind) &&
        !(parse_text_field(rest, &line->site.name) && parse_text_field(rest, &line->site.file) &&
          parse_number_field(rest, &line->site.line)))
        return "this kind is followed by a name and a file, in two hex digits a byte, and a line number";
    event->name.text = line->site.name;
    if (event->kind == TPROF2_DROPPED && !parse_number_field(rest, &event->reason))
        return "`dropped` is followed by a reason and a count";
    if (!tprof2_has_number(event->kind))
        return NULL;
    return parse_typed_number(take_field(rest), event->kind == TPROF2_VALUE ? event->type : TPROF2_UINT,
                              &event->number);
}

static bool parse_header_line(field *rest, tprof2_header *header)
{
    return parse_text_field(rest, &header->process_name) &&
           parse_number_field(rest, &header->wall_start_ns) &&
           parse_number_field(rest, &header->monotonic_start_ns) &&
           parse_number_field(rest, &header->process_id) && parse_number_field(rest, &header->zone_cost_ps);
}

const char *tprof2_parse_line(char *text, size_t size, tprof2_line *line)
{
    field rest = fields_of_line(text, size);
    field first = take_field(&rest);
    *line = (tprof2_line){.kind = TPROF2_EVENT_LINE};
    const char *wrong = NULL;
    if (is_word(first, "header")) {
        line->kind = TPROF2_HEADER_LINE;
        if (!parse_header_line(&rest, &line->header))
            wrong = "`header` is followed by a name, in two hex digits a byte, and four decimal numbers";
    } else if (is_word(first, "end")) {
        line->kind = TPROF2_LAST_LINE;
    } else {
        wrong = parse_event_line(first, &rest, line);
    }
    return wrong == NULL && rest.size > 0 ? "the line has too many fields" : wrong;
}
