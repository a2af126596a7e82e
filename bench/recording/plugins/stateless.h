/* The three functions of a plugin that keeps nothing. */
static void *bench_open(size_t room)
{
    (void)room;
    return NULL;
}

static void bench_flush(void *state)
{
    (void)state;
}

static bench_tally bench_close(void *state)
{
    (void)state;
    return (bench_tally){0};
}
