#include "reader.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_SAMPLED = 65536, KEYS_NAMED = 3 };

typedef struct key_use {
    name_text key;
    uint64_t count;
    uint64_t first_value; /* a hash */
    bool varies;
    argument_kind kind;
} key_use;

void hint_take(argument_hint *hint, chrome_argument left_out)
{
    if (++hint->count > MOST_SAMPLED)
        return;
    size_t size = strlen(left_out.key);
    if (size > NAME_PADDING)
        return;
    uint32_t key = name_id_unpadded(&hint->keys, left_out.key, (uint32_t)size);
    EXTEND(hint->uses, hint->use_count, hint->use_capacity, hint->keys.count);
    key_use *use = &hint->uses[key];
    uint64_t hash = use->varies ? 0 : hash_bytes(left_out.value, strlen(left_out.value));
    if (use->count == 0)
        *use = (key_use){name_of(&hint->keys, key), .first_value = hash, .kind = left_out.kind};
    use->count++;
    use->varies |= hash != use->first_value;
}

/* A value that never changes tells no two zones apart. Strings go first, as numbers are mostly IDs. */
static unsigned promise_of(const key_use *use)
{
    bool is_useful = use->varies || (use->count == 1 && use->kind == ARGUMENT_STRING);
    return is_useful && strpbrk((const char *)use->key.bytes, "';") == NULL ? 1 + use->kind : 0;
}

static int likeliest_first(const void *left_use, const void *right_use)
{
    const key_use *left = left_use, *right = right_use;
    int order = COMPARE(promise_of(right), promise_of(left));
    order = order != 0 ? order : COMPARE(right->count, left->count);
    return order != 0 ? order : name_compare(left->key, right->key);
}

static bool needs_quotes(const char *word)
{
    return word[strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-")] != '\0';
}

void hint_finish(argument_hint *hint)
{
    /* It outlasts the file, and the losses of several files add up under it. */
    static char what[KEYS_NAMED * 2 * NAME_PADDING];
    SORT(hint->uses, hint->use_count, likeliest_first);
    output text = {0};
    size_t named = 0;
    for (; named < KEYS_NAMED && named < hint->use_count && promise_of(&hint->uses[named]) > 0; named++) {
        const char *key = (const char *)hint->uses[named].key.bytes, *quote = needs_quotes(key) ? "'" : "";
        output_format(&text, "%s--arg=%s%s%s", named == 0 ? " (try " : " or ", quote, key, quote);
    }
    if (named > 0 || *what == '\0')
        snprintf(what, sizeof what, "arguments%s%s", named > 0 ? text.buffer : "", named > 0 ? ")" : "");
    count_loss(what, hint->count);
    free(text.buffer);
    free(hint->uses);
    name_table_free(&hint->keys);
}
