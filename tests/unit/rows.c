/*
 * Batches of every column type survive encoding,
 * and no damage to a payload gets past the decoder.
 */
#include "formats/stream/rows.h"
#include "tests/unit/random_records.h"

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

/* Every other column is left out, and the records are then drawn at random. */
static void check_some_columns(const byte_array *payload, const struct batch *made,
                               const struct schema *schema, struct random *random)
{
    struct batch read = {0};
    byte_array used = {0};
    index_array rows = {0};

    for (size_t c = 0, phase = random_below(random, 2); c < made->width; c++)
        bytes_put_char(&used, (char)((c + phase) % 2));
    batch_reset(&read, schema);
    CHECK(rows_decode(payload, &read) && rows_decode_used(payload, &used, &read));
    for (size_t row = 0; row < made->count; row++)
        array_push(&rows, (uint32_t)random_below(random, read.count));
    batch_reorder(&read, rows.at, rows.count);
    for (size_t c = 0; c < made->width; c++) {
        bool skipped = !used.at[c] && !type_has_labels(schema->at[c]->type);
        for (size_t row = 0; row < rows.count; row++) {
            byte_array got = {0};
            byte_array wanted = {0};
            column_put_canonical(&got, batch_column(&read, c), row);
            if (skipped && rows.at[row] >= made->count)
                bytes_put_char(&wanted, 0);
            else
                column_put_canonical(&wanted, batch_column(made, c), rows.at[row] % made->count);
            CHECK(got.count == wanted.count && memcmp(got.at, wanted.at, got.count) == 0);
            array_free(&got);
            array_free(&wanted);
        }
    }
    batch_free(&read);
    array_free(&used);
    array_free(&rows);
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
    add_random_records(&made, schema, count, &random, style);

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
    check_some_columns(&payload, &made, schema, &random);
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
        for (size_t k = 0; k < COUNT_OF(record_counts); k++)
            for (size_t style = 0; style < RECORD_STYLES; style++)
                check_batch(&schema, record_counts[k], style);
        schema_free(&schema);
        table_release(labels);
    }
    return 0;
}
