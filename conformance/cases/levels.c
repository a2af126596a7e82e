#include "cases.h"

const char *const class_names[CLASS_COUNT] = {"canonical", "tolerated", "invalid"};

const mode_facts facts_of[MODE_COUNT] = {
    [MODE_EVENTS] = {MODE_EVENTS, {"CLASS-1", "CLASS-2", "CLASS-3"}, "SAFE-1", 3, 3},
    [MODE_ZONES] = {MODE_EVENTS, {"ZONE-3", "ZONE-3", "CLASS-3"}, "SAFE-1", 6, 6},
    [MODE_VARS] = {MODE_EVENTS, {"VAR-1", "VAR-1", "CLASS-3"}, "SAFE-1", 4, 4},
    [MODE_WRITE] = {MODE_WRITE, {"WRITE-1", NULL, "WRITE-2"}, NULL, 0, 0},
    [MODE_THREADS] = {MODE_EVENTS, {"MT-8", "MT-8", "CLASS-3"}, "SAFE-1", 4, 4},
    [MODE_SEEK] = {MODE_EVENTS, {"SEEK-1", "SEEK-1", NULL}, "SAFE-1", 5, 5},
    [MODE_WRITE_BOUNDED] = {MODE_WRITE, {"WRITE-1"}, NULL, 0, 0},
    [MODE_WRITE_THREADS] = {MODE_WRITE, {"WRITE-1"}, NULL, 0, 0},
    [MODE_EVENTS2] = {MODE_EVENTS2, {"FILE-1", "FILE-1", "FILE-2"}, "FILE-4", 1, 7},
    [MODE_WRITE2] = {MODE_WRITE2, {"PUT-1", NULL, "PUT-2"}, NULL, 0, 0},
};

enum { ANY_CLASS = (1 << CLASS_COUNT) - 1 };

const level levels[LEVEL_COUNT] = {
    {"reads canonical", MODE_EVENTS, 1 << CLASS_CANONICAL},
    {"reads tolerated", MODE_EVENTS, 1 << CLASS_TOLERATED},
    {"rejects invalid", MODE_EVENTS, 1 << CLASS_INVALID},
    {"zones", MODE_ZONES, ANY_CLASS},
    {"variables", MODE_VARS, ANY_CLASS},
    {"writes", MODE_WRITE, ANY_CLASS},
    {"threads", MODE_THREADS, ANY_CLASS},
    {"seek", MODE_SEEK, ANY_CLASS},
    {"writes bounded", MODE_WRITE_BOUNDED, ANY_CLASS},
    {"writes threads", MODE_WRITE_THREADS, ANY_CLASS},
    {"reads canonical 2", MODE_EVENTS2, 1 << CLASS_CANONICAL},
    {"reads tolerated 2", MODE_EVENTS2, 1 << CLASS_TOLERATED},
    {"rejects invalid 2", MODE_EVENTS2, 1 << CLASS_INVALID},
    {"writes 2", MODE_WRITE2, ANY_CLASS},
};

unsigned modes_of_levels(unsigned level_bits)
{
    unsigned modes = 0;
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++)
        modes |= (level_bits & level_bit(each)) != 0 ? 1U << each->mode : 0;
    return modes;
}
