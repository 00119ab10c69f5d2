#include "lib/kinds/biclusters/excerpt.h"

#include "lib/plot/data.h"

enum { MEMBER_ROWS = 36, OTHER_ROWS = MAX_ROWS - MEMBER_ROWS, LEAST_OTHER_COLS = 10 };

static size_t others_of(const struct dimension *dimension)
{
    return dimension->labels->records.count - dimension->size;
}

/* Takes at most so many members and so many others, evenly spaced among each. */
static void choose_evenly(struct dimension *dimension, const struct column *sets, size_t place,
                          size_t inside, size_t outside)
{
    const uint32_t *members = dimension->size ? column_indices(sets, place) : NULL;
    size_t passed = 0;

    dimension->inside = MIN(inside, dimension->size);
    outside = MIN(outside, others_of(dimension));
    for (size_t i = 0; i < dimension->inside; i++)
        dimension->drawn[dimension->count++] = members[i * dimension->size / dimension->inside];
    for (size_t i = 0; i < outside; i++) {
        size_t other = i * others_of(dimension) / outside;
        while (passed < dimension->size && members[passed] <= other + passed)
            passed++;
        dimension->drawn[dimension->count++] = (uint32_t)(other + passed);
    }
}

/* How much of `room` the first of two groups gets: half, or whatever the second leaves. */
static size_t first_share(size_t first, size_t second, size_t room)
{
    return MIN(first, room - MIN(second, room / 2));
}

static void choose_for_module(struct excerpt *self, size_t place)
{
    const index_array *raised = &self->members[RAISED];
    const index_array *lowered = &self->members[LOWERED];
    struct dimension *rows = &self->rows;
    size_t inside = first_share(self->cols.size, others_of(&self->cols), MAX_COLS);

    self->raised = first_share(raised->count, lowered->count, MEMBER_ROWS);
    rows->count = rows->inside = MIN(self->raised + lowered->count, MEMBER_ROWS);
    for (size_t i = 0; i < rows->count; i++)
        rows->drawn[i] = i < self->raised ? raised->at[i] : lowered->at[i - self->raised];
    choose_evenly(&self->cols, self->list->cols, place, inside, MAX_COLS - inside);
}

static void choose_amid_others(struct excerpt *self, size_t place)
{
    struct dimension *cols = &self->cols;
    size_t inside = MIN(cols->size, NAMED_COLS - MIN(others_of(cols), LEAST_OTHER_COLS));

    choose_evenly(&self->rows, self->list->rows, place, MEMBER_ROWS, OTHER_ROWS);
    choose_evenly(cols, self->list->cols, place, inside,
                  MIN(NAMED_COLS - inside, MAX(inside, LEAST_OTHER_COLS)));
    self->raised = self->rows.inside;
}

/* Ascending, and those with equal keys by their numbers. */
static void sort_columns(uint32_t *drawn, const double *keys, size_t count)
{
    weighted_rows order = {0};

    for (size_t j = 0; j < count; j++)
        array_push(&order, (struct weighted_row){-keys[j], drawn[j]});
    weighted_rows_keep_top(&order, count);
    for (size_t j = 0; j < count; j++)
        drawn[j] = (uint32_t)order.at[j].row;
    array_free(&order);
}

/* By their annotations, but that a profile's own columns go from its low end to its high one. */
static void order_columns(struct excerpt *self, bool profile)
{
    struct dimension *cols = &self->cols;
    double keys[MAX_COLS] = {0};

    if (profile)
        excerpt_mean(self, self->members[RAISED].count ? RAISED : LOWERED, true, keys);
    for (size_t j = profile ? cols->inside : 0; j < cols->count; j++) {
        keys[j] = 0;
        for (size_t i = 0; i < self->strips.count; i++)
            keys[j] = keys[j] * (2 * STRIP_COLOURS) +
                      (double)strip_category(&self->strips.at[i], cols->drawn[j]);
    }
    sort_columns(cols->drawn, keys, cols->inside);
    sort_columns(cols->drawn + cols->inside, keys + cols->inside, cols->count - cols->inside);
}

static void name_all(struct excerpt *self)
{
    string_array *pool = self->list->pool;

    for (size_t i = 0; i < self->rows.count; i++) {
        const char *gene = bicluster_gene(self->list, self->rows.drawn[i]);
        const char *own = phrase_label(pool, self->rows.labels, self->rows.drawn[i]);
        self->rows.names[i] = gene ? phrase(pool, "%s (%s)", gene, own) : own;
    }
    for (size_t j = 0; j < self->cols.count; j++)
        self->cols.names[j] = self->cols.count > NAMED_COLS
                                  ? ""
                                  : phrase_label(pool, self->cols.labels, self->cols.drawn[j]);
}

void excerpt_choose(struct excerpt *excerpt, const struct bicluster_list *list, size_t place)
{
    *excerpt = (struct excerpt){
        list,
        {bicluster_rows(list, place, RAISED), bicluster_rows(list, place, LOWERED)},
        .rows = {list->rows->field->labels, .size = column_size(list->rows, place)},
        .cols = {list->cols->field->labels, .size = column_size(list->cols, place)}};
    (list->down ? choose_for_module : choose_amid_others)(excerpt, place);
    strips_choose(&excerpt->strips, list, place);
    order_columns(excerpt, bicluster_is_profile(list, place));
    name_all(excerpt);
}

void excerpt_read_row(const struct excerpt *excerpt, size_t row, bool standardized, double *values)
{
    const struct bicluster_list *list = excerpt->list;
    struct moments moments =
        standardized ? bicluster_row_moments(list, row) : (struct moments){0, 1};

    for (size_t j = 0; j < excerpt->cols.count; j++)
        values[j] = (double)((bicluster_cell(list, row, excerpt->cols.drawn[j]) - moments.mean) /
                             moments.deviation);
}

void excerpt_mean(const struct excerpt *excerpt, enum direction direction, bool standardized,
                  double *means)
{
    const index_array *members = &excerpt->members[direction];
    size_t width = excerpt->cols.count;
    long double sums[MAX_COLS] = {0};
    size_t counts[MAX_COLS] = {0};
    double values[MAX_COLS];

    for (size_t i = 0; i < members->count; i++) {
        excerpt_read_row(excerpt, members->at[i], standardized, values);
        for (size_t j = 0; j < width; j++) {
            sums[j] += is_drawable(values[j]) ? values[j] : 0;
            counts[j] += is_drawable(values[j]);
        }
    }
    for (size_t j = 0; j < width; j++)
        means[j] = counts[j] ? (double)(sums[j] / counts[j]) : NAN;
}

static const char *phrase_share(string_array *pool, size_t shown, size_t total, const char *whose,
                                const char *noun)
{
    if (!total)
        return phrase(pool, "no %ss", noun);
    if (shown < total)
        return phrase(pool, "%zu of %s %s", shown, whose, phrase_amount(pool, total, noun));
    return phrase(pool, "%s %s", whose, total == 1 ? noun : phrase_amount(pool, total, noun));
}

const char *phrase_excerpt(const struct excerpt *excerpt)
{
    const struct bicluster_list *list = excerpt->list;
    const struct dimension *rows = &excerpt->rows;
    const struct dimension *cols = &excerpt->cols;
    string_array *pool = list->pool;
    bool spaced = cols->count < cols->labels->records.count ||
                  (!list->down && rows->count < rows->labels->records.count);
    const char *held =
        rows->inside == rows->size && cols->inside == cols->size
            ? phrase(pool, "the whole %s", list->noun)
            : phrase(pool, "%s%s and %s",
                     list->down && rows->inside < rows->size ? "the strongest " : "",
                     phrase_share(pool, rows->inside, rows->size, "its", list->row_noun),
                     phrase_share(pool, cols->inside, cols->size, "its", list->col_noun));
    const char *other_cols = phrase_share(pool, cols->count - cols->inside, others_of(cols),
                                          "the other", list->col_noun);

    if (list->down)
        return phrase(pool, "The frame holds %s. Beside it are %s.%s", held, other_cols,
                      spaced ? phrase(pool, " The %ss shown are evenly spaced.", list->col_noun)
                             : "");
    return phrase(
        pool, "The frame holds %s. Outside it are %s and %s.%s", held,
        phrase_share(pool, rows->count - rows->inside, others_of(rows), "the other", "row"),
        other_cols, spaced ? " Those shown are evenly spaced." : "");
}

void excerpt_free(struct excerpt *excerpt)
{
    array_free(&excerpt->members[RAISED]);
    array_free(&excerpt->members[LOWERED]);
}
