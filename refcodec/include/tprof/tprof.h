/* All of libtprof. Each header below opens with a guide to its part. */
#ifndef TPROF_TPROF_H
#define TPROF_TPROF_H

#include "chunks.h"
#include "classifier.h"
#include "decoder.h"
#include "encoder.h"
#include "encoder2.h"
#include "event_writer.h"
#include "framing.h"
#include "listing.h"
#include "listing2.h"
#include "narrow.h"
#include "reader2.h"
#include "recorder.h"
#include "seek.h"
#include "session.h"
#include "validator.h"
#include "variables.h"
#include "version.h"
#include "zones.h"

#endif
