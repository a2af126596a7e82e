#include "spell.h"

#include <ctype.h>
#include <string.h>

static void expect_well_formed(const tprof_description *description, bool has_requirement)
{
    cr_assert_gt(strlen(description->name), 0);
    cr_assert_eq(strchr(description->requirement, '-') != NULL, has_requirement, "%s", description->name);
    const char *advice = description->advice;
    cr_assert(islower(advice[0]) && advice[strlen(advice) - 1] != '.', "%s", description->name);
}

Test(status, has_its_own_name_and_an_error_class_its_requirement)
{
    for (tprof_status status = TPROF_OK; status <= TPROF_MISUSE; status++) {
        const tprof_description *description = tprof_describe_status(status);
        expect_well_formed(description, status >= TPROF_TRUNCATED && status <= TPROF_TRUNCATED_CHUNK);
        for (tprof_status earlier = TPROF_OK; earlier < status; earlier++)
            cr_assert_str_neq(description->name, tprof_describe_status(earlier)->name);
    }
}

Test(status, that_does_not_exist_is_described_as_misuse)
{
    cr_assert_str_eq(tprof_describe_status((tprof_status)-1)->name, "misuse");
    cr_assert_str_eq(tprof_describe_status((tprof_status)(TPROF_MISUSE + 1))->name, "misuse");
}

Test(status, of_a_finding_has_a_requirement)
{
    for (int kind = 0; kind < TPROF_FINDING_KINDS; kind++)
        expect_well_formed(tprof_describe_finding((tprof_finding_kind)kind), true);
}
