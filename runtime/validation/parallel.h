#ifndef TPROF_PARALLEL_VALIDATOR_H
#define TPROF_PARALLEL_VALIDATOR_H

#include <tprof/validator.h>

/* tprof_validate_in_parallel, for shares as small as a fuzzer needs. */
tprof_status tprof_internal_validate_in_shares(tprof_validator *validator, size_t share_count);

#endif
