/* The "args" of one event, as a flat list of keys and texts. The members of an object in it have keys such
 * as "data.url". Anything deeper, and any array, is one text. A zeroed one is empty. */
#ifndef TOOLS_FORMATS_CHROME_ARGUMENTS_H
#define TOOLS_FORMATS_CHROME_ARGUMENTS_H

#include "tools/base/output.h"

typedef enum argument_kind { ARGUMENT_NULL, ARGUMENT_NUMBER, ARGUMENT_OTHER, ARGUMENT_STRING } argument_kind;

typedef struct chrome_arguments {
    size_t count;

    /* Private. */
    struct argument_place {
        size_t key, value; /* in `texts` */
        argument_kind kind;
    } * places;
    size_t capacity;
    output texts, key;
    size_t outer_key_size; /* with its dot, inside an object whose members are listed; or 0 */
    size_t text_depth;     /* of the open arrays and objects of a value that is one text */
} chrome_arguments;

typedef struct chrome_argument {
    const char *key, *value;
    argument_kind kind;
} chrome_argument;

/* These take the tokens between the braces of "args". */
void arguments_clear(chrome_arguments *self);
void arguments_take_key(chrome_arguments *self, const char *key, size_t size);
void arguments_take_value(chrome_arguments *self, const char *text, size_t size, argument_kind kind);
void arguments_take_opening(chrome_arguments *self, char bracket);
void arguments_take_closing(chrome_arguments *self, char bracket);

chrome_argument argument_at(const chrome_arguments *self, size_t index);

/* NULL if there is none, or it is null. */
const char *argument_called(const chrome_arguments *self, const char *key);

void arguments_free(chrome_arguments *self);

#endif
