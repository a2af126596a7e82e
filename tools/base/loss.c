#include "memory.h"
#include "output.h"

#include <inttypes.h>
#include <stdlib.h>

static _Thread_local struct loss {
    const char *what;
    uint64_t count;
} * losses;
static _Thread_local size_t loss_count, loss_capacity;

void count_loss(const char *what, uint64_t count)
{
    for (size_t i = 0; i < loss_count; i++) {
        if (losses[i].what == what || strcmp(losses[i].what, what) == 0) {
            losses[i].count += count;
            return;
        }
    }
    if (count == 0)
        return;
    APPEND(losses, loss_count, loss_capacity, (struct loss){what, count});
}

char *describe_losses(void)
{
    output line = {0};
    for (size_t i = 0; i < loss_count; i++)
        output_format(&line, "%s%s: %" PRIu64, i > 0 ? "; " : "", losses[i].what, losses[i].count);
    return line.buffer;
}

void forget_losses(void)
{
    loss_count = 0;
}

void report_losses(void)
{
    char *line = describe_losses();
    if (line != NULL)
        message("not carried over exactly: %s", line);
    free(line);
    forget_losses();
}
