/* All of libtprof. Each header below opens with a guide to its part. */
#ifndef TPROF_TPROF_H
#define TPROF_TPROF_H

/* The release of the library and the command. The build reads it from here. */
#define TPROF_VERSION "0.3.0"

#include "chunks.h"
#include "decoder.h"
#include "encoder.h"
#include "encoder2.h"
#include "framing.h"
#include "listing.h"
#include "listing2.h"
#include "narrow.h"
#include "reader2.h"
#include "recorder.h"
#include "reference.h"
#include "seek.h"
#include "session.h"
#include "validator.h"
#include "variables.h"
#include "zones.h"

#endif
