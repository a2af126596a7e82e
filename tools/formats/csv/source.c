/* The CSV that Tharsis.prof exports, as an input format: a row of id, time and payload for each event. */
#include "tools/capture/source.h"
#include "tools/formats/common/common.h"

#include "tools/base/memory.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum { CELL_ID, CELL_TIME, CELL_PAYLOAD, CELLS };
enum { LONGEST_CELL = 64 * 1024 };

/* Numbered as event_kind is. */
static const char *const id_words[] = {"Checkpoint", "ZoneStart", "ZoneEnd", "Info", "Variable"};

typedef struct csv_reader {
    source *from;
    capture_thread *thread;

    output cells[CELLS];
    size_t cell_count;
    bool has_extra_cell;
    uint64_t line, row_line, row_offset;
    bool is_in_row;

    bool has_events;
    capture_event last; /* held back while it has EVENT_UNNAMED */
} csv_reader;

static void row_fault(csv_reader *self, const char *cell, const char *problem)
{
    source_fault(self->from, self->row_offset, "line %" PRIu64 ": '%.40s' %s", self->row_line, cell, problem);
}

static const char *trimmed(output *cell)
{
    while (cell->used > 0 && isblank((unsigned char)cell->buffer[cell->used - 1]))
        cell->used--;
    *output_reserve(cell, 1) = '\0';
    return cell->buffer + strspn(cell->buffer, " \t");
}

static bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoll(text, &end, 10);
    /* A column may show decimals. Three zeros might as well be thousands. */
    if (end != text && (strcmp(end, ".0") == 0 || strcmp(end, ".00") == 0))
        end += strlen(end);
    return end != text && *end == '\0' && errno == 0 && *number >= least && *number <= most;
}

static bool parse_variable(const char *text, capture_event *event)
{
    if (strncasecmp(text, "Int:", 4) == 0) {
        event->type = VALUE_INT;
        return parse_integer(text + 4, INT32_MIN, INT32_MAX, &event->value.as_int);
    }
    if (strncasecmp(text, "Uint:", 5) == 0) {
        event->type = VALUE_UINT;
        return parse_integer(text + 5, 0, UINT32_MAX, &event->value.as_int);
    }
    if (strncasecmp(text, "Float:", 6) != 0)
        return false;
    char *end;
    float real = strtof(text + 6, &end);
    event->type = VALUE_FLOAT;
    memcpy(&event->value.float_bits, &real, sizeof real);
    return end != text + 6 && *end == '\0';
}

static void send_held_event(csv_reader *self)
{
    if (self->last.flags & EVENT_UNNAMED)
        source_emit(self->from, self->thread, &self->last);
    self->last.flags = 0;
}

/* Spaces belong to a name, but for one after the separator in a row that has one before its time too. */
static void take_name(csv_reader *self, capture_event *event)
{
    output *name = &self->cells[CELL_PAYLOAD];
    if (name->used == 0)
        return;
    size_t skipped = self->cells[CELL_TIME].buffer[0] == ' ' && name->buffer[0] == ' ';
    output_reserve(name, NAME_PADDING + 1);
    name_text text = {(const uint8_t *)name->buffer + skipped, (uint32_t)(name->used - skipped)};
    if (event->kind == EVENT_ZONE_START) {
        source_name_start(self->from, event, text.bytes, text.size);
    } else if (event->kind == EVENT_VARIABLE) {
        event->name = name_id(self->from->whole->names, text.bytes, text.size);
    } else {
        event->text = text.bytes;
        event->text_size = text.size;
    }
}

static void take_event(csv_reader *self, capture_event event)
{
    self->has_events = true;
    self->from->whole->time_step = TPROF_NS_PER_TICK;
    source_forget_names(self->from, NULL, 0);
    if (event.kind == EVENT_INFO) {
        if (self->last.flags & EVENT_UNNAMED && self->last.time == event.time) {
            event = self->last;
            event.flags = self->last.flags = 0;
        }
        take_name(self, &event);
    } else if (event.kind == EVENT_ZONE_START || event.kind == EVENT_VARIABLE) {
        event.flags = EVENT_UNNAMED;
    }
    send_held_event(self);
    self->last = event;
    if (!(event.flags & EVENT_UNNAMED))
        source_emit(self->from, self->thread, &event);
}

static void take_row(csv_reader *self)
{
    const char *id = trimmed(&self->cells[CELL_ID]), *time = trimmed(&self->cells[CELL_TIME]);
    uint8_t kind = 0;
    while (kind < COUNT_OF(id_words) && strcasecmp(id, id_words[kind]) != 0)
        kind++;
    const char *payload = kind != EVENT_INFO ? trimmed(&self->cells[CELL_PAYLOAD]) : "";
    bool is_blank = *id == '\0' && *time == '\0' && *payload == '\0' && !self->has_extra_cell;
    if (is_blank || (!self->has_events && strcasecmp(id, "id") == 0 && strcasecmp(time, "time") == 0))
        return;
    int64_t ticks;
    capture_event event = {.kind = kind};
    if (kind == COUNT_OF(id_words))
        row_fault(self, id,
                  "is not Checkpoint, ZoneStart, ZoneEnd, Info or Variable; a row is id, time and "
                  "payload, and a name that holds a line break must be put in quotes");
    else if (self->has_extra_cell)
        row_fault(self, id, "has cells after its payload");
    else if (!parse_integer(time, 0, TPROF_MAX_TIME, &ticks))
        row_fault(self, time, "is not a time: whole ticks below 2^56, in plain digits");
    else if ((event.time = (uint64_t)ticks * TPROF_NS_PER_TICK) < self->last.time)
        row_fault(self, time, "is earlier than the row before; the rows must keep their order");
    else if (kind == EVENT_VARIABLE && !parse_variable(payload, &event))
        row_fault(self, payload, "is not Int:, Uint: or Float: and a number of that 32-bit type");
    else if (kind != EVENT_VARIABLE && *payload != '\0')
        row_fault(self, payload, "is the payload of an event that has none");
    else
        take_event(self, event);
}

static void on_cell(void *text, size_t size, void *context)
{
    csv_reader *self = context;
    if (self->cell_count < CELLS)
        output_bytes(&self->cells[self->cell_count++], text, size);
    else
        self->has_extra_cell |= size > 0;
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    csv_reader *self = context;
    if (self->cell_count > 0)
        take_row(self);
    for (size_t i = 0; i < CELLS; i++)
        self->cells[i].used = 0;
    self->cell_count = 0;
    self->has_extra_cell = self->is_in_row = false;
}

/* The byte after the ID of the first row that has one: spreadsheets use a comma, a semicolon or a tab. */
static char find_separator(const uint8_t *bytes, size_t size)
{
    char text[SNIFF_SIZE];
    sniff_text(bytes, size, text, sizeof text);
    for (const char *line = text; *line != '\0'; line += strcspn(line, "\r\n")) {
        line += strspn(line, "\r\n\" \t");
        for (size_t i = 0; i < COUNT_OF(id_words); i++) {
            size_t length = strlen(id_words[i]);
            if (strncasecmp(line, id_words[i], length) != 0)
                continue;
            const char *next = line + length + strspn(line + length, "\" ");
            if (*next != '\0' && strchr(",;\t", *next) != NULL)
                return *next;
        }
    }
    return '\0';
}

static int is_never_space(unsigned char byte)
{
    (void)byte;
    return false;
}

static void *resize(void *memory, size_t size)
{
    return allocated(realloc(memory, size));
}

/* libcsv tells no positions, so it is given a line at a time. */
static void parse_line(csv_reader *self, struct csv_parser *parser, uint8_t *last_byte)
{
    input *in = self->from->in;
    size_t size = 1;
    while (size < in->size && in->bytes[size - 1] != '\n' && in->bytes[size - 1] != '\r')
        size++;
    self->line += *last_byte == '\n' || (*last_byte == '\r' && in->bytes[0] != '\n');
    *last_byte = in->bytes[size - 1];
    if (!self->is_in_row) {
        self->is_in_row = true;
        self->row_line = self->line;
        self->row_offset = in->offset;
    }
    if (csv_parse(parser, in->bytes, size, on_cell, on_row, self) != size)
        row_fault(self, "\"", "stands inside a cell; such a cell needs quotes around it and its own doubled");
    else if (csv_get_buffer_size(parser) > LONGEST_CELL)
        row_fault(self, "\"", "is never closed, or a cell is longer than the limit of 64 KiB");
    input_skip(in, size);
}

static void read_csv(source *from)
{
    input *in = from->in;
    if (!open_text_file(from))
        return;
    input_need(in, SNIFF_SIZE);
    char separator = find_separator(in->bytes, in->size);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, separator != '\0' ? (unsigned char)separator : CSV_COMMA);
    csv_set_space_func(&parser, is_never_space);
    csv_set_realloc_func(&parser, resize);
    csv_set_blk_size(&parser, LONGEST_CELL);

    csv_reader self = {.from = from, .thread = source_thread(from, 0)};
    for (uint8_t last_byte = '\n'; !source_is_done(from) && input_need(in, 1);)
        parse_line(&self, &parser, &last_byte);
    if (!source_is_done(from) && csv_fini(&parser, on_cell, on_row, &self) != 0)
        row_fault(&self, "\"", "is never closed: the file is cut");
    send_held_event(&self);
    csv_free(&parser);
    for (size_t i = 0; i < CELLS; i++)
        free(self.cells[i].buffer);
}

static bool matches_csv(const uint8_t *bytes, size_t size)
{
    return find_separator(bytes, size) != '\0';
}

const input_format csv_format = {.name = "csv",
                                 .description = "Tharsis.prof's CSV",
                                 .matches = matches_csv,
                                 .read = read_csv,
                                 .has_checkpoints = true};
