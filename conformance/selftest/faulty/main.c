#include "faulty.h"

#include <ctype.h>
#include <unistd.h>

oddity chosen;
int64_t chosen_value;

#define MISTAKE(name, values, description) {"mistake", #name, values, description},
#define HABIT(name, values, description) {"habit", #name, values, description},
static const struct {
    const char *kind, *name, *values, *description;
} oddities[] = {
#include "mistakes.def"
};

enum { ODDITY_COUNT = sizeof oddities / sizeof *oddities };

void *resized(void *memory, size_t size)
{
    memory = realloc(memory, size);
    if (memory == NULL)
        abort();
    return memory;
}

static text read_input(void)
{
    text input = {NULL, 0};
    size_t read_size = HAS(short_read_ends_input) ? (size_t)chosen_value : 1 << 16;
    for (size_t capacity = 0;;) {
        if (input.size + read_size >= capacity)
            input.bytes = resized(input.bytes, capacity = 2 * (input.size + read_size));
        ssize_t got = read(STDIN_FILENO, input.bytes + input.size, read_size);
        input.size += got > 0 ? (size_t)got : 0;
        input.bytes[input.size] = '\0';
        if (got <= 0 || HAS(single_read) || (HAS(short_read_ends_input) && (size_t)got < read_size))
            return input;
        if (HAS(stops_reading_at_fault) && !isdigit(input.bytes[0]) && input.bytes[0] % 32 > VARIABLE)
            exit(REJECTED);
    }
}

static text as_misread(text input)
{
    size_t kept = 0;
    for (size_t i = 0; i < input.size && !PAST(input_buffer, i + 1) && !HAS_AT(ends_at_byte, input.bytes[i]);
         i++)
        if (!(HAS(text_input) && input.bytes[i] == '\r' && input.bytes[i + 1] == '\n'))
            input.bytes[kept++] = input.bytes[i];
    while (HAS(strips_input) && kept > 0 && isspace(input.bytes[kept - 1]))
        kept--;
    return (text){input.bytes, kept};
}

static int read_stream(text input, int mode, FILE *out)
{
    static void (*const lists[])(reader *, FILE *) = {list_events, list_zones, list_variables};
    reader stream = {.input = as_misread(input), .mode = mode};
    size_t size = stream.input.size;
    if (size == 0 ? HAS(rejects_empty) : HAS(full_buffer_needs_more) && size % (size_t)chosen_value == 0)
        return REJECTED;
    lists[mode](&stream, out);
    if (stream.error == NULL || HAS_AT(ignores_faults_in_mode, mode))
        return DONE;
    /* Any other mistake must show without the help of this optional line. */
    if (HAS(none) || HAS(error_offset_bits) || HAS(zero_tail_as_cut))
        fprintf(stderr, "tprof-error: %s %" PRIu64 "\n", stream.error,
                NARROWED(error_offset_bits, (uint64_t)stream.start));
    return HAS(throws_on_fault) ? EXIT_FAILURE : REJECTED;
}

static int answer_optionally(const char *mode, FILE *out)
{
    static const struct {
        const char *name;
        int (*answer)(text input, FILE *out);
        oddity first; /* that has the mode */
    } modes[] = {{"threads", list_threads, ODD_optional_modes},
                 {"seek", list_seeks, ODD_optional_modes},
                 {"write-bounded", write_bounded, ODD_optional_modes},
                 {"write-threads", write_threads, ODD_optional_modes},
                 {"events2", list_file2, ODD_version2},
                 {"write2", write_file2, ODD_version2}};
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(mode, modes[i].name) == 0 && chosen >= modes[i].first) {
            text input = read_input();
            int status = modes[i].answer(input, out);
            free(input.bytes);
            return status;
        }
    }
    return HAS(usage_error) ? (int)chosen_value : SKIPPED;
}

static int answer(const char *mode, FILE *out)
{
    static const char *const reading_modes[] = {"events", "zones", "vars"};
    int found = EVENTS_MODE;
    while (found <= VARS_MODE && strcmp(mode, reading_modes[found]) != 0)
        found++;
    if (found > VARS_MODE && strcmp(mode, "write") != 0)
        return answer_optionally(mode, out);
    text input = read_input();
    int status = found > VARS_MODE ? write_stream((char *)input.bytes, out) : read_stream(input, found, out);
    free(input.bytes);
    return status;
}

/* Likewise, a mistake must show in an adapter that prints nothing when it rejects. */
static size_t size_printed(const char *output, size_t size, int status)
{
    if (status == DONE || HAS(none) || HAS(prints_faulty_event) || HAS(loose_listing) || HAS(version2) ||
        HAS(v2_ends_listing_anyway))
        return PAST(output_buffer, size) ? (size_t)chosen_value : size;
    size_t kept = 0;
    for (int64_t lines = HAS(prints_part_of_prefix) ? chosen_value : 0; lines > 0 && kept < size; kept++)
        lines -= output[kept] == '\n';
    return kept;
}

static bool choose(char *argument)
{
    char *value = strchr(argument, '=');
    if (value != NULL) {
        *value = '\0';
        chosen_value = strtoll(value + 1, NULL, 10);
    }
    for (unsigned i = 0; i < ODDITY_COUNT; i++) {
        chosen = (oddity)i;
        if (strcmp(argument, oddities[i].name) == 0)
            return (value != NULL) == (oddities[i].values[0] != '\0');
    }
    return false;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        for (unsigned i = 0; i < ODDITY_COUNT; i++)
            printf("%s\t%s\t%s\t%s\n", oddities[i].kind, oddities[i].name, oddities[i].values,
                   oddities[i].description);
        return DONE;
    }
    if (argc != 3 || !choose(argv[1])) {
        fputs("usage: tprof-faulty MISTAKE[=N] MODE, or tprof-faulty --list\n", stderr);
        return 2;
    }
    char *output = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&output, &size);
    if (out == NULL)
        abort();
    int status = answer(argv[2], out);
    fclose(out);
    fwrite(output, 1, size_printed(output, size, status), stdout);
    free(output);
    return status;
}
