#include "reader.h"

#include <stdlib.h>

/* An outer key is repeated for each member, and an object can be a dump of a whole heap. */
enum { LONGEST_OUTER_KEY = 64, LONGEST_JOINED_TEXT = 1024 };

void arguments_clear(chrome_arguments *self)
{
    self->count = self->texts.used = self->outer_key_size = self->text_depth = 0;
}

static void add_string(output *texts, const char *text, size_t size)
{
    output_bytes(texts, text, size);
    output_bytes(texts, "", 1);
}

static void add_argument(chrome_arguments *self, const char *text, size_t size, argument_kind kind)
{
    RESERVE(self->places, self->capacity, self->count + 1);
    size_t key = self->texts.used;
    add_string(&self->texts, self->key.buffer, self->key.used);
    self->places[self->count++] = (struct argument_place){key, self->texts.used, kind};
    add_string(&self->texts, text, size);
}

/* Adds to the last argument's text. */
static void join(chrome_arguments *self, const char *text, size_t size, bool may_need_comma)
{
    if (self->texts.used - self->places[self->count - 1].value > LONGEST_JOINED_TEXT)
        return;
    self->texts.used--;
    if (may_need_comma && strchr("[{:", self->texts.buffer[self->texts.used - 1]) == NULL)
        output_text(&self->texts, ",");
    add_string(&self->texts, text, size);
}

void arguments_take_key(chrome_arguments *self, const char *key, size_t size)
{
    if (self->text_depth > 0) {
        join(self, key, size, true);
        join(self, ":", 1, false);
    } else {
        self->key.used = self->outer_key_size;
        output_bytes(&self->key, key, size);
    }
}

void arguments_take_value(chrome_arguments *self, const char *text, size_t size, argument_kind kind)
{
    if (self->text_depth > 0)
        join(self, text, size, true);
    else
        add_argument(self, text, size, kind);
}

void arguments_take_opening(chrome_arguments *self, char bracket)
{
    if (bracket == '{' && self->text_depth + self->outer_key_size == 0 &&
        self->key.used <= LONGEST_OUTER_KEY) {
        output_text(&self->key, ".");
        self->outer_key_size = self->key.used;
    } else {
        arguments_take_value(self, &bracket, 1, ARGUMENT_OTHER);
        self->text_depth++;
    }
}

void arguments_take_closing(chrome_arguments *self, char bracket)
{
    if (self->text_depth > 0) {
        join(self, &bracket, 1, false);
        self->text_depth--;
    } else {
        self->outer_key_size = 0;
    }
}

chrome_argument argument_at(const chrome_arguments *self, size_t index)
{
    struct argument_place place = self->places[index];
    return (chrome_argument){self->texts.buffer + place.key, self->texts.buffer + place.value, place.kind};
}

const char *argument_called(const chrome_arguments *self, const char *key)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->places[i].kind != ARGUMENT_NULL && strcmp(argument_at(self, i).key, key) == 0)
            return argument_at(self, i).value;
    return NULL;
}

void arguments_free(chrome_arguments *self)
{
    free(self->places);
    free(self->texts.buffer);
    free(self->key.buffer);
}
