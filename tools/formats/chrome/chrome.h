/* What our Chrome JSON adds, in ways that other tools ignore, so that it reads back exactly. */
#ifndef TOOLS_FORMATS_CHROME_CHROME_H
#define TOOLS_FORMATS_CHROME_CHROME_H

/* The category of a thread name that holds from its time on, a counter that adds to a total, and a span. */
#define CHROME_OWN_CATEGORY "tprof"

/* Followed by value_type_word, the category of a variable. */
#define CHROME_TYPE_CATEGORY "tprof."

/* Gives in hex a name that is not UTF-8, or holds a NUL. */
#define CHROME_NAME_BYTES_KEY "tprof_name"

/* A NaN keeps its bits in a string: this, hex digits and a parenthesis, as C writes one. */
#define CHROME_NAN_PREFIX "nan(0x"

/* The one series of a variable's counter. */
#define CHROME_PLAIN_SERIES "value"

/* The instant, of our own category, that is a frame boundary, and its argument. */
#define CHROME_FRAME_NAME "frame boundary"
#define CHROME_CPU_TIME_KEY "thread_cpu_ns"

/* The arguments that give a site. */
#define CHROME_FILE_KEY "file"
#define CHROME_LINE_KEY "line"

#endif
