/* The reference adapter: libtprof behind the protocol of the spec's annex B. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "modes.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
enum { EX_USAGE = 64, EX_OSERR = 71, EX_IOERR = 74, EX_PROTOCOL = 76 };
#else
#include <sysexits.h>
#endif

#define MAX_ERROR_LINE 80

/* Returns the exit status, and fills `error` with what belongs on standard error. */
static int answer(const char *mode_name, const uint8_t *input, size_t size, FILE *out, char *error)
{
    adapter_mode mode = find_mode(mode_name);
    error[0] = '\0';
    if (mode == MODE_COUNT)
        return ADAPTER_SKIPPED;
    mode_result result = run_mode(mode, input, size, out);
    if (result.status == TPROF_DONE)
        return ADAPTER_DONE;
    const char *class = describe_status_in(mode, result.status)->name;
    if (strncmp(mode_name, "write", strlen("write")) == 0 || result.status == TPROF_MISUSE)
        snprintf(error, MAX_ERROR_LINE, "tprof-adapter: refused: %s\n", class);
    else
        snprintf(error, MAX_ERROR_LINE, "tprof-error: %s %" PRIu64 "\n", class, result.offset);
    return ADAPTER_REJECTED;
}

static int answer_once(const char *mode)
{
    uint8_t *input = NULL;
    size_t size = 0;
    for (size_t capacity = 1 << 16; !feof(stdin) && !ferror(stdin); capacity *= 2) {
        input = allocated(realloc(input, capacity));
        size += fread(input + size, 1, capacity - size, stdin);
    }
    char error[MAX_ERROR_LINE];
    int status = answer(mode, input, size, stdout, error);
    fputs(error, stderr);
    free(input);
    return status;
}

/* A reply opens with its size, so it is gathered first: in memory, or on Windows in a file. */
static int gather_answer(const char *mode, const uint8_t *input, size_t size, char **output,
                         size_t *output_size, char *error)
{
#ifdef _WIN32
    static FILE *out;
    out = out ? out : allocated(tmpfile());
    rewind(out);
    int status = answer(mode, input, size, out, error);
    *output_size = (size_t)ftell(out);
    rewind(out);
    *output_size = fread(*output = allocated(malloc(*output_size + 1)), 1, *output_size, out);
#else
    FILE *out = allocated(open_memstream(output, output_size));
    int status = answer(mode, input, size, out, error);
    fclose(out);
#endif
    return status;
}

static bool serve_request(const char *mode, size_t size)
{
    uint8_t *input = allocated(malloc(size + (size == 0)));
    bool is_whole = fread(input, 1, size, stdin) == size;
    if (is_whole) {
        char error[MAX_ERROR_LINE];
        char *output = NULL;
        size_t output_size = 0;
        int status = gather_answer(mode, input, size, &output, &output_size, error);
        printf("%d %zu %zu\n", status, output_size, strlen(error));
        fwrite(allocated(output), 1, output_size, stdout);
        fputs(error, stdout);
        free(output);
    }
    free(input);
    return is_whole && fflush(stdout) == 0;
}

static int serve(void)
{
    for (char line[64]; fgets(line, sizeof line, stdin) != NULL;) {
        char *space = strchr(line, ' ');
        if (space != NULL)
            *space = '\0';
        if (space == NULL || !serve_request(line, strtoul(space + 1, NULL, 10))) {
            fputs("tprof-adapter: a request is MODE LENGTH on a line, then that many bytes\n", stderr);
            return EX_PROTOCOL;
        }
    }
    return ADAPTER_DONE;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: tprof-adapter ", stderr);
        for (adapter_mode mode = 0; mode < MODE_COUNT; mode++)
            fprintf(stderr, "%s|", mode_names[mode]);
        fputs("serve\n", stderr);
        return EX_USAGE;
    }
#ifdef _WIN32
    for (int standard = 0; standard <= 2; standard++)
        _setmode(standard, _O_BINARY);
#endif
    static char output_buffer[1 << 16];
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    int status = strcmp(argv[1], "serve") == 0 ? serve() : answer_once(argv[1]);
    if (fflush(stdout) != 0 || ferror(stdout) || ferror(stdin)) {
        perror("tprof-adapter");
        return EX_IOERR;
    }
    return status;
}
