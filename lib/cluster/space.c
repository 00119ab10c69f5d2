#include "lib/cluster/space.h"

#include "lib/cluster/smooth.h"

void space_init(struct space *space, const struct unit_rows *rows, bool smoothed)
{
    space->rows = smoothed ? unit_rows_smooth(rows) : *rows;
    space->smoothed = smoothed;
    unit_rows_round(&space->rows, &space->vectors);
    space->neighbours = neighbours_of_sample(&space->vectors);
}

void space_free(struct space *space)
{
    if (space->smoothed)
        unit_rows_free(&space->rows);
    vectors_free(&space->vectors);
    sparse_free(&space->neighbours);
}
