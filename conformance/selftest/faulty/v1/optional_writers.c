/* The write-bounded and write-threads modes. */
#include "writer.h"

enum { THREADS = 1024 };

/* A writer whose bytes wait in memory. */
typedef struct buffered {
    writer events;
    char *bytes;
    size_t size;
    bool has_sent;
} buffered;

static void start_buffering(buffered *self)
{
    self->events.out = open_memstream(&self->bytes, &self->size);
    self->events.size = 0;
    if (self->events.out == NULL)
        abort();
}

static uint64_t read_first_line(char **listing)
{
    return strtoull(strsep(listing, "\n"), NULL, 10);
}

int write_bounded(text input, FILE *out)
{
    char *listing = (char *)input.bytes;
    uint64_t capacity = read_first_line(&listing) / (HAS(full_at_half) ? 2 : 1);
    capacity -= HAS(keeps_back) ? (uint64_t)chosen_value : 0;
    buffered self = {0};
    start_buffering(&self);
    for (bool is_full = false; !is_full && *listing != '\0';) {
        event request = parse_request(&listing, false);
        writer before = self.events;
        put_request(&self.events, &request);
        uint64_t unnamed_size = self.events.size - 2 - request.name.size;
        is_full = self.events.size > capacity;
        if (!is_full || HAS(full_overruns))
            continue;
        if (HAS(full_cuts_event)) {
            self.events.size = capacity;
        } else if (HAS_AT(full_drops_name_of, request.id) && unnamed_size <= capacity) {
            self.events.size = unnamed_size;
        } else {
            self.events = before;
            fseek(before.out, (long)before.size, SEEK_SET);
            is_full = !HAS(full_keeps_end);
        }
    }
    fclose(self.events.out);
    fwrite(self.bytes, 1, (size_t)self.events.size, out);
    free(self.bytes);
    return DONE;
}

static void send_chunk(buffered *self, uint64_t thread, FILE *out)
{
    fclose(self->events.out);
    uint64_t header = NARROWED(writes_thread_bits, thread) | (uint64_t)self->size << 32;
    for (unsigned shift = 0; shift < 64; shift += 8)
        putc((uint8_t)(header >> shift), out);
    fwrite(self->bytes, 1, self->size, out);
    free(self->bytes);
    self->events.out = NULL;
    self->has_sent = true;
}

static void open_chunk(buffered *self)
{
    start_buffering(self);
    if (self->has_sent && !HAS(chunk_lacks_checkpoint))
        put_checkpoint(&self->events, HAS(chunk_checkpoint_at_zero) ? 0 : self->events.time);
}

int write_threads(text input, FILE *out)
{
    static buffered threads[THREADS];
    char *listing = (char *)input.bytes;
    uint64_t chunk_size = read_first_line(&listing);
    while (*listing != '\0') {
        uint64_t thread = strtoull(listing, NULL, 10) % THREADS;
        buffered *self = &threads[thread];
        event request = parse_request(&listing, true);
        text name = request.name;
        request.name.bytes = NULL;
        if (self->events.out == NULL)
            open_chunk(self);
        put_request(&self->events, &request);
        if (HAS_AT(chunk_parts_name_of, request.id) && self->events.size >= chunk_size) {
            send_chunk(self, thread, out);
            start_buffering(self);
        }
        put_name(&self->events, name);
        if (self->events.size >= chunk_size && !HAS(one_chunk_a_thread))
            send_chunk(self, thread, out);
    }
    for (uint64_t thread = 0; thread < THREADS && !HAS(loses_last_chunk); thread++)
        if (threads[thread].events.out != NULL)
            send_chunk(&threads[thread], thread, out);
    return DONE;
}
