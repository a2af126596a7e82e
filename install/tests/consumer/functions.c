/* A user's program with no zones of its own, to be built with -finstrument-functions. */
static int twice(int number)
{
    return 2 * number;
}

int main(void)
{
    return twice(twice(0));
}
