/* The team's loops run every index once, on members that they have room for, however they nest. */
#include "lib/base/team.h"

#include <omp.h>

#include "tests/unit/check.h"

enum { MOST = 40 };

static void count_visit(void *context, size_t index)
{
    CHECK(team_member() < team_size());
    ((size_t *)context)[index]++;
}

static void check_loop(void *context, size_t count)
{
    size_t visits[MOST] = {0};

    (void)context;
    team_for(count, count_visit, visits);
    for (size_t i = 0; i < MOST; i++)
        CHECK(visits[i] == (i < count));
}

static bool check_rounds(void *result)
{
    for (size_t round = 0; round < 5000; round++)
        check_loop(NULL, round % MOST);
    team_for(MOST, check_loop, NULL);
    return *(bool *)result;
}

int main(void)
{
    for (int threads = 1; threads <= 5; threads += 2) {
        omp_set_num_threads(threads);
        check_loop(NULL, MOST);
        CHECK(team_run(check_rounds, &(bool){true}));
        CHECK(!team_run(check_rounds, &(bool){false}));
        CHECK(team_size() == (size_t)threads);
    }
    return 0;
}
