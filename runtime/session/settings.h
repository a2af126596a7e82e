/* A session's options, as the program or its environment gives them. */
#ifndef TPROF_SETTINGS_H
#define TPROF_SETTINGS_H

#include "../platform/platform.h"

#include <tprof/session.h>

TPROF_BEGIN_HIDDEN

/* Options, with room for their texts. */
typedef struct tprof_settings {
    tprof_session_options options;
    char path[TPROF_MAX_PATH + 1], frame_name[TPROF_MAX_NAME + 2];
} tprof_settings;

/* Returns whether the environment asks, validly, for a session. */
bool tprof_read_environment(tprof_settings *settings);

/* Fills in the defaults, but for the clock. Returns false if the options are not valid. */
bool tprof_complete_options(tprof_session_options *options);

TPROF_END_HIDDEN

#endif
