/*
 * Batches of every column type survive encoding,
 * and no damage to a payload gets past the decoder.
 */
#include "formats/stream/rows.h"
#include "formats/record/table.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

static double random_real(struct random *random, size_t style)
{
    static const double odd[] = {NAN, -0.0, INFINITY, 1e300, 5e-324};

    if (style == 0)
        return random_below(random, 9) ? ((double)random_below(random, 99999) - 5000) / 100 : NAN;
    return random_below(random, 9) ? random_normal(random)
                                   : odd[random_below(random, COUNT_OF(odd))];
}

static void add_list(struct column *column, struct random *random, size_t style)
{
    enum type type = column->field->type;
    size_t bound = column->field->labels->records.count;
    size_t size = type == TYPE_DENSE ? bound : random_below(random, MIN(bound, style ? 4 : 99) + 1);
    uint64_t *marks = memory_zeroed(bits_words(bound), sizeof *marks);

    if (type != TYPE_DENSE)
        random_subset(random, bound, size, marks, array_extend(&column->indices, size));
    for (size_t i = 0; type != TYPE_SET && i < size; i++)
        array_push(&column->reals, random_real(random, style));
    column_end_list(column, size);
    free(marks);
}

static void add_value(struct column *column, struct random *random, size_t style)
{
    enum type type = column->field->type;
    uint64_t word = random_word(random);

    if (style % 2 && word % 5 == 0)
        column_add_missing(column);
    else if (type == TYPE_INT)
        column_add_integer(
            column, (int64_t)(style ? word >> (style - 1) * 9 : column->count * 300 + word % 7));
    else if (type == TYPE_FLOAT)
        column_add_real(column, random_real(random, style));
    else if (type == TYPE_STRING)
        column_add_text(column, (struct text){(const char *)&word, word % 9});
    else if (type == TYPE_NOMINAL)
        column_add_integer(column, 0);
    else
        add_list(column, random, style);
}

static void check_same(const struct batch *a, size_t a_row, const struct batch *b, size_t b_row)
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

static void check_indices_in_range(const struct batch *batch)
{
    for (size_t c = 0; c < batch->width; c++) {
        const struct column *column = batch_column(batch, c);
        for (size_t i = 0; i < column->indices.count; i++)
            CHECK(column->indices.at[i] < column->field->labels->records.count);
    }
}

static void check_damage(const byte_array *payload, const struct schema *schema,
                         struct random *random)
{
    struct batch batch = {0};

    for (int i = 0; i < 60; i++) {
        size_t size = i % 4 ? payload->count : random_below(random, payload->count);
        byte_array damaged = {memory_resize(NULL, size, 1), size, size};
        memcpy(damaged.at, payload->at, size);
        if (i % 4)
            damaged.at[random_below(random, size)] = (char)random_word(random);
        batch_reset(&batch, schema);
        if (rows_decode(&damaged, &batch)) {
            CHECK(size == payload->count);
            check_indices_in_range(&batch);
        }
        array_free(&damaged);
    }
    batch_free(&batch);
}

static void check_batch(const struct schema *schema, size_t count, size_t style)
{
    struct random random = random_start(count, style);
    struct batch made = {0};
    struct batch read = {0};
    byte_array payload = {0};
    index_array kept = {0};

    batch_reset(&made, schema);
    batch_reset(&read, schema);
    for (size_t c = 0; c < schema->count; c++)
        for (size_t row = 0; row < count; row++)
            add_value(batch_column(&made, c), &random, style);
    batch_end_records(&made, count, 1000);

    CHECK(rows_encode(&made, &payload));
    CHECK(rows_decode(&payload, &read) && rows_decode(&payload, &read));
    batch_copy(&read, &made, 0, count);
    CHECK(read.count == 3 * count);
    for (uint32_t row = 0; row < read.count; row++)
        if (random_below(&random, 3))
            array_push(&kept, row);
    batch_keep(&read, kept.at, kept.count);
    for (size_t row = 0; row < kept.count; row++)
        check_same(&read, row, &made, kept.at[row] % count);
    check_damage(&payload, schema, &random);

    batch_free(&made);
    batch_free(&read);
    array_free(&payload);
    array_free(&kept);
}

int main(void)
{
    static const size_t label_counts[] = {0, 1, 65, 70000};
    static const size_t record_counts[] = {1, 2, 9, 200};

    for (size_t i = 0; i < COUNT_OF(label_counts); i++) {
        struct table *labels = table_create_labels("labels");
        struct schema schema = {0};
        while (labels->records.count < label_counts[i])
            table_add_label(labels, text_of("x"));
        for (enum type type = TYPE_INT; type <= (label_counts[i] > 99 ? TYPE_SPARSE : TYPE_DENSE);
             type++)
            schema_add_labelled(&schema, type_names[type], type,
                                type_has_labels(type) ? labels : NULL);
        dictionary_add(&schema.at[TYPE_NOMINAL]->values, text_of("only"));
        for (size_t k = 0; k < COUNT_OF(record_counts); k++)
            for (size_t style = 0; style < 8; style++)
                check_batch(&schema, record_counts[k], style);
        schema_free(&schema);
        table_release(labels);
    }
    return 0;
}
