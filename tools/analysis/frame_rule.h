/* Which zones are frames. A zone inside a frame is never one itself. */
#ifndef TOOLS_ANALYSIS_FRAME_RULE_H
#define TOOLS_ANALYSIS_FRAME_RULE_H

#include "tools/capture/event.h"

#include <strings.h>

#define DEFAULT_FRAME_NAME "frame"

/* A zeroed one chooses DEFAULT_FRAME_NAME, in upper or lower case. */
typedef struct frame_rule {
    const char *name; /* or NULL */
    size_t level;     /* 1 is the top; 0 is any */
} frame_rule;

static inline bool starts_frame(const frame_rule *rule, name_text name, size_t level)
{
    if (rule->level != 0 && rule->level != level)
        return false;
    if (rule->name != NULL)
        return name.size == strlen(rule->name) && memcmp(name.bytes, rule->name, name.size) == 0;
    return rule->level != 0 || (name.size == strlen(DEFAULT_FRAME_NAME) &&
                                strncasecmp((const char *)name.bytes, DEFAULT_FRAME_NAME, name.size) == 0);
}

#endif
