/* Records of any schema. Each style suits other encodings, and the odd ones have missing values. */
#ifndef ADIT_TESTS_RANDOM_RECORDS_H
#define ADIT_TESTS_RANDOM_RECORDS_H

#include <float.h>

#include "formats/record/table.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

enum { RECORD_STYLES = 8 };

static inline double random_real(struct random *random, size_t style)
{
    static const double odd[] = {NAN, -0.0, INFINITY, -INFINITY, DBL_MAX, 0x1p53, 0x1p63, 5e-324};

    if (style == 0)
        return random_below(random, 9) ? ((double)random_below(random, 99999) - 5000) / 100 : NAN;
    if (!random_below(random, 9))
        return odd[random_below(random, COUNT_OF(odd))];
    return style == 2 ? (double)random_below(random, 9) : random_normal(random);
}

static inline int64_t random_integer(struct random *random, size_t style, size_t row)
{
    static const int64_t extremes[] = {INT64_MIN, INT64_MAX, -1, 0};
    uint64_t word = random_word(random);

    if (style == 1 && word % 3 == 0)
        return extremes[word >> 62];
    return (int64_t)(style ? word >> (style - 1) * 9 : row * 300 + word % 7);
}

static inline void add_random_list(struct column *column, struct random *random, size_t style)
{
    enum type type = column->field->type;
    size_t bound = column->field->labels->records.count;
    size_t most = MIN(bound, style > 1 ? 4 : 99);
    size_t size = type == TYPE_DENSE ? bound : random_below(random, most + 1);
    uint64_t *marks = memory_zeroed(bits_words(bound), sizeof *marks);

    if (type != TYPE_DENSE)
        random_subset(random, bound, size, marks, array_extend(&column->indices, size));
    for (size_t i = 0; type != TYPE_SET && i < size; i++)
        array_push(&column->reals, random_real(random, style));
    column_end_list(column, size);
    free(marks);
}

/* Sizes a seeded set by its definition, from the listed sets in the first column of its seeds. */
static inline void add_random_seed(struct column *column, struct random *random)
{
    const struct column *sets = batch_column(&column->field->seeds->records, 0);
    size_t seed = random_below(random, sets->count * sets->count);
    uint64_t masks[64] = {0};
    size_t cover = 0;

    CHECK(sets->count && sets->count <= COUNT_OF(masks) &&
          sets->field->labels->records.count <= 64);
    for (size_t row = 0; row < sets->count; row++)
        for (size_t i = 0; i < column_size(sets, row); i++)
            masks[row] |= (uint64_t)1 << column_indices(sets, row)[i];
    uint64_t pattern = masks[seed / sets->count] & masks[seed % sets->count];
    for (size_t row = 0; row < sets->count; row++)
        cover += (masks[row] & pattern) == pattern;
    array_push(&column->integers, (int64_t)seed);
    column_end_list(column, column->field->seeding == SEED_ROWS
                                ? cover
                                : (size_t)__builtin_popcountll(pattern));
}

/* Text is any bytes. A nominal's values keep growing in number. */
static inline void add_random_value(struct column *column, struct field *field,
                                    struct random *random, size_t style)
{
    uint64_t word = random_word(random);
    struct text text = {(const char *)&word, word % 9};

    if (style % 2 && word % 5 == 0)
        column_add_missing(column);
    else if (field->type == TYPE_INT)
        column_add_integer(column, random_integer(random, style, column->count));
    else if (field->type == TYPE_FLOAT)
        column_add_real(column, random_real(random, style));
    else if (field->type == TYPE_STRING)
        column_add_text(column, text);
    else if (field->type == TYPE_NOMINAL)
        column_add_integer(column, (int64_t)dictionary_add(&field->values, text));
    else if (field->seeding)
        add_random_seed(column, random);
    else
        add_random_list(column, random, style);
}

static inline void add_random_records(struct batch *batch, const struct schema *schema,
                                      size_t count, struct random *random, size_t style)
{
    for (size_t c = 0; c < schema->count; c++)
        for (size_t row = 0; row < count; row++)
            add_random_value(batch_column(batch, c), schema->at[c], random, style);
    batch_end_records(batch, count, 1 + random_below(random, 1000));
}

/* Seeded sets must have been expanded. */
static inline void check_same(const struct batch *a, size_t a_row, const struct batch *b,
                              size_t b_row)
{
    byte_array left = {0};
    byte_array right = {0};

    for (size_t c = 0; c < a->width; c++) {
        column_put_canonical(&left, batch_column(a, c), a_row);
        column_put_canonical(&right, batch_column(b, c), b_row);
    }
    CHECK(text_equal((struct text){left.at, left.count}, (struct text){right.at, right.count}));
    CHECK(a->origins.at[a_row] == b->origins.at[b_row]);
    array_free(&left);
    array_free(&right);
}

#endif
