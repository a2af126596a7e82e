#include "commands.h"

#include <tprof/listing.h>

#include <inttypes.h>

enum { LONGEST_LINE = 4096, LONGEST_QUOTE = 60 };

typedef struct listing_encoder {
    input in;
    output *out;
    tprof_event_writer writer;
    uint64_t line, line_offset;
    char line_start[LONGEST_QUOTE]; /* a copy, since parsing overwrites the line */
    size_t line_size;
    bool has_written;
} listing_encoder;

/* The size of the next line with its end: 0 when none is left, over LONGEST_LINE when it is too long. */
static size_t next_line_size(input *in)
{
    const uint8_t *newline;
    while ((newline = memchr(in->bytes, '\n', in->size)) == NULL)
        if (in->size > LONGEST_LINE || !input_more(in))
            return in->size;
    return (size_t)(newline - in->bytes) + 1;
}

static bool is_blank(const char *line, size_t size)
{
    return strchr(" \t\r\n", *line) != NULL && strspn(line, " \t\r\n") >= size;
}

static const char *encode_line(listing_encoder *self, char *line, size_t size)
{
    const char *carriage_return = memchr(line, '\r', size);
    if (carriage_return != NULL && carriage_return + 2 < line + size)
        return "lines end in a lone CR; save the listing with LF or CRLF";
    if (size > LONGEST_LINE)
        return "the line is longer than any in a listing";
    tprof_event event;
    const char *problem = tprof_parse_event(line, size, &event);
    if (problem != NULL)
        return problem;
    tprof_encoder *encoder = &self->writer.encoder;
    tprof_encoder_continue_in(encoder, output_reserve(self->out, TPROF_MAX_REQUEST_SIZE),
                              TPROF_MAX_REQUEST_SIZE);
    tprof_status status = tprof_write_event(&self->writer, &event);
    self->out->used += encoder->used;
    self->has_written |= encoder->used > 0;
    return status == TPROF_OK ? NULL : tprof_describe_status(status)->advice;
}

static void remember_line(listing_encoder *self, uint64_t line, size_t size)
{
    const uint8_t *bytes = self->in.bytes;
    while (size > 0 && (bytes[size - 1] == '\n' || bytes[size - 1] == '\r'))
        size--;
    self->line = line;
    self->line_offset = self->in.offset;
    self->line_size = size;
    memcpy(self->line_start, bytes, size < LONGEST_QUOTE ? size : LONGEST_QUOTE);
}

/* The quote shows what an editor hides: spaces for tabs, a stray tab, a character that only looks right. */
static void complain(const listing_encoder *self, const char *problem)
{
    message("%s: line %" PRIu64 " (byte %" PRIu64 "): %s", self->in.name, self->line, self->line_offset,
            problem);
    if (self->line_size == 0)
        return;
    bool is_cut = self->line_size > LONGEST_QUOTE;
    char quote[ESCAPED_SIZE(LONGEST_QUOTE) + 1];
    *escape(quote, self->line_start, is_cut ? LONGEST_QUOTE : self->line_size, ESCAPE_MESSAGE) = '\0';
    message("that line %s \"%s\"", is_cut ? "begins" : "is", quote);
}

/* Returns what is wrong with the line that it stopped at, or NULL. */
static const char *encode_listing(listing_encoder *self)
{
    input *in = &self->in;
    input_need(in, LONGEST_MARK);
    if (is_utf16(in->bytes, in->size))
        return "the file is UTF-16; save it as UTF-8";
    input_skip(in, utf8_mark_size(in->bytes, in->size));
    uint64_t line = 1;
    for (size_t size; (size = next_line_size(in)) > 0; input_skip(in, size), line++) {
        if (is_blank((char *)in->bytes, size))
            continue;
        remember_line(self, line, size);
        const char *problem = encode_line(self, (char *)in->bytes, size);
        if (problem != NULL)
            return problem;
    }
    tprof_status status = tprof_event_writer_finish(&self->writer);
    return status == TPROF_OK ? NULL : tprof_describe_status(status)->advice;
}

int run_encode(int argc, char **argv)
{
    const command_line line = {"LISTING",
                               "Turn one thread's events listing into a canonical stream. What "
                               "has no canonical encoding is refused.",
                               .takes = TAKES_OUTPUT};
    shared_options shared = parse_command_line(&line, argc, argv);
    if (shared.capture.file_count != 1)
        refuse_usage(argv, shared.capture.file_count == 0 ? "a listing is needed; - is standard input"
                                                          : "Too many arguments");
    listing_encoder self = {.line = 1};
    input_open(&self.in, shared.capture.files[0]);
    self.out = output_open_binary(shared.output);
    input_unpack(&self.in);
    tprof_event_writer_init(&self.writer, NULL, 0);

    const char *problem = encode_listing(&self);
    if (problem != NULL)
        complain(&self, problem);
    int status = input_check_packing(&self.in) && problem == NULL ? EXIT_FINE : EXIT_AT_FAULT;
    if (status == EXIT_FINE || self.has_written)
        output_close(self.out, status);
    else
        output_discard(self.out);
    input_close(&self.in);
    return status;
}
