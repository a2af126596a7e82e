/* The names of the files that a capture is split into, one for each thread. */
#ifndef TOOLS_FORMATS_V1_THREAD_FILES_H
#define TOOLS_FORMATS_V1_THREAD_FILES_H

/* "run.tprof" and "3" give "run.t3.tprof". The caller frees it. */
char *thread_path(const char *path, const char *index);

/* A file named as thread_path names them, for any number, or else `path` if it has content; or NULL. The
 * caller frees it. */
char *find_thread_file(const char *path);

#endif
