#include "tools/base/names.h"

#include <criterion/criterion.h>
#include <stdio.h>

/* With the empty name, and used enough to have its cache. */
static name_table busy_table(void)
{
    name_table names = {0};
    for (int i = 0; i < 1000; i++)
        name_id(&names, (const uint8_t[NAME_PADDING]){0}, 0);
    return names;
}

Test(names, bytes_after_the_end_do_not_count)
{
    name_table names = busy_table();
    uint8_t first[2 * NAME_PADDING], second[2 * NAME_PADDING];
    memset(first, 'a', sizeof first);
    for (uint32_t size = 0; size < sizeof first; size++) {
        memset(second, 'b', sizeof second);
        memset(second, 'a', size);
        cr_assert_eq(name_id(&names, first, size), size);
        cr_assert_eq(name_id(&names, second, size), size);
        cr_assert_eq(name_id_unpadded(&names, second, size), size);
        cr_assert_eq(name_of(&names, size).size, size);
        cr_assert_eq(name_of(&names, size).bytes[size], 0);
    }
    name_table_free(&names);
}

Test(names, zero_bytes_count)
{
    name_table names = busy_table();
    const uint8_t zeros[2 * NAME_PADDING] = {0};
    for (int round = 0; round < 3; round++)
        for (uint32_t size = 0; size < sizeof zeros; size++)
            cr_assert_eq(name_id(&names, zeros, size), size);
    name_table_free(&names);
}

Test(names, ids_outlast_the_cache)
{
    name_table names = {0};
    char name[NAME_PADDING] = "";
    uint32_t wrong = 0;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < 10 * NAME_LINES; i++) {
            uint32_t size = (uint32_t)snprintf(name, sizeof name, "zone %u", i);
            wrong += name_id(&names, (const uint8_t *)name, size) != i;
            wrong += name_id_unpadded(&names, name, size) != i;
            wrong += strcmp((const char *)name_of(&names, i).bytes, name) != 0;
        }
    }
    cr_assert_eq(wrong, 0);
    cr_assert_eq(names.count, 10 * NAME_LINES);
    name_table_free(&names);
}
