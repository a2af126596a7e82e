/* The release of the library and the command. The build reads it from here. */
#ifndef TPROF_VERSION_H
#define TPROF_VERSION_H

#define TPROF_VERSION "0.1.0"

#endif
