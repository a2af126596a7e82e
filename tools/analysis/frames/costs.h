/* What each name cost in some stretch of time. */
#ifndef TOOLS_ANALYSIS_FRAMES_COSTS_H
#define TOOLS_ANALYSIS_FRAMES_COSTS_H

#include "tools/analysis/common.h"

#include <stdlib.h>

typedef struct name_cost {
    uint32_t name;           /* NO_NAME for a frame's time outside its zones */
    uint32_t parent, thread; /* of the longest call; the parent is NO_NAME if it is not known */
    uint32_t open_calls;     /* those of the calls that go on after the stretch */
    uint64_t calls, self;
    uint64_t longest; /* the most self time in one call */
    uint64_t own;     /* in a frame: the self time on the frame's thread */
} name_cost;

/* A zeroed one is empty, and so is one whose count is set to 0. */
typedef struct cost_sheet {
    name_cost *costs;
    size_t count;
    uint64_t rough_below; /* if not 0, some costs are shares of the totals of a stretch this long */

    /* Private. */
    uint32_t *places; /* by name + 1; left over from before unless the cost there has the name */
    size_t capacity, place_count, place_capacity;
} cost_sheet;

/* Returns NULL if the sheet lacks the name. */
static inline name_cost *sheet_find(const cost_sheet *sheet, uint32_t name)
{
    size_t place = name + 1 < sheet->place_count ? sheet->places[name + 1] : SIZE_MAX;
    return place < sheet->count && sheet->costs[place].name == name ? &sheet->costs[place] : NULL;
}

/* The same, but adds a name that it lacks. */
static inline name_cost *sheet_cost(cost_sheet *sheet, uint32_t name)
{
    name_cost *found = sheet_find(sheet, name);
    if (found != NULL)
        return found;
    EXTEND(sheet->places, sheet->place_count, sheet->place_capacity, (size_t)(name + 1) + 1);
    RESERVE(sheet->costs, sheet->capacity, sheet->count + 1);
    sheet->places[name + 1] = (uint32_t)sheet->count;
    sheet->costs[sheet->count] = (name_cost){.name = name, .parent = NO_NAME};
    return &sheet->costs[sheet->count++];
}

static inline void note_call(name_cost *cost, uint64_t self, uint32_t parent, unsigned thread)
{
    if (self > cost->longest) {
        cost->longest = self;
        cost->parent = parent;
        cost->thread = thread;
    }
}

static inline void add_call(cost_sheet *sheet, uint32_t name, uint64_t self, uint32_t parent, unsigned thread)
{
    name_cost *cost = sheet_cost(sheet, name);
    cost->calls++;
    add_to(&cost->self, self);
    note_call(cost, self, parent, thread);
}

static inline void sheet_clear(cost_sheet *sheet)
{
    sheet->count = sheet->rough_below = 0;
}

static inline void sheet_free(cost_sheet *sheet)
{
    free(sheet->costs);
    free(sheet->places);
}

#endif
