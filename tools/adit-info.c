#include <inttypes.h>

#include "lib/cli/cli.h"

static bool only_count;

static const struct option options[] = {
    {"count", 'c', NULL, "print only the number of records", .flag = &only_count},
    {0},
};

static const struct tool tool = {
    .name = "adit-info",
    .operands = "[FILE]...",
    .purpose = "Verify a stream to its end, and describe it.",
    .options = options,
    .formats = {(const char *const[]){"text", NULL}, &(unsigned){0}},
};

static void put_name(byte_array *out, const char *name)
{
    bytes_put_visible(out, text_of(name));
}

static void put_key(byte_array *out, struct sort_key key)
{
    put_name(out, key.column);
    bytes_put_string(out, key.descending ? " (largest first)" : " (smallest first)");
}

static void put_schema(byte_array *out, const struct schema *schema)
{
    for (size_t c = 0; c < schema->count; c++) {
        const struct field *field = schema->at[c];
        bytes_printf(out, "  %-8s %-11s ", field_type_name(field), role_names[field->role]);
        put_name(out, field->name);
        if (field->type == TYPE_NOMINAL)
            bytes_printf(out, " (%zu value%s)", field->values.count, PLURAL(field->values.count));
        if (field->labels) {
            bytes_put_string(out, " (over table ");
            put_name(out, field->labels->name);
            bytes_put_string(out, field->seeding ? ", as seed pairs)" : ")");
        }
        bytes_put_char(out, '\n');
    }
}

static void put_tables(byte_array *out, const table_array *tables)
{
    for (size_t i = 0; i < tables->count; i++) {
        struct table *table = tables->at[i];
        bytes_put_string(out, "table ");
        put_name(out, table->name);
        bytes_printf(out, ": %zu record%s, hash %016" PRIx64 "\n", table->records.count,
                     PLURAL(table->records.count), table_hash(table));
        put_schema(out, &table->schema);
    }
}

static void put_provenance(byte_array *out, const struct head *head)
{
    if (head->provenance.count)
        bytes_put_string(out, "provenance:\n");
    for (size_t i = 0; i < head->provenance.count; i++) {
        const struct stage *stage = &head->provenance.at[i];
        bytes_put_string(out, "  ");
        put_name(out, stage->tool);
        bytes_put_char(out, ' ');
        put_name(out, stage->version);
        for (size_t k = 0; k < stage->options.count; k++) {
            bytes_put_char(out, ' ');
            put_name(out, stage->options.at[k]);
        }
        bytes_put_char(out, '\n');
    }
}

/* The reader must be done. */
static void put_description(byte_array *out, const struct reader *reader)
{
    const struct head *head = &reader->head;

    bytes_put_string(out, "kind: ");
    put_name(out, head->kind);
    bytes_printf(out, "\nrecords: %zu%s", reader->records, reader->tail.cut ? " (a top list)" : "");
    if (head->rank.column) {
        bytes_put_string(out, "\nranked by: ");
        put_key(out, head->rank);
    }
    for (size_t i = 0; i < head->order.count && !reader->tail.joined; i++) {
        bytes_put_string(out, i ? ", then " : "\nin order of: ");
        put_key(out, head->order.at[i]);
    }
    if (head->shard.count)
        bytes_printf(out, "\nshard: %" PRIu64 "/%" PRIu64 " of run %016" PRIx64, head->shard.index,
                     head->shard.count, head->shard.run);
    bytes_put_string(out, "\ncolumns:\n");
    put_schema(out, &head->schema);
    put_tables(out, &head->side_data.tables);
    put_tables(out, &reader->tail.side_data.tables);
    put_provenance(out, head);
}

static bool check_seeds(void *unused, struct batch *batch, size_t slot)
{
    (void)unused;
    (void)slot;
    return batch_expand(batch);
}

int main(int argc, char **argv)
{
    struct flow flow = {0};
    byte_array text = {0};

    cli_start(&tool, argc, argv);
    struct reader *input = cli_open_input(WANT_TABLE);
    flow_read(&flow, input);
    if (!only_count)
        flow_add_parallel(&flow, "expand", check_seeds, NULL);
    check(flow_run(&flow, NULL));
    if (only_count)
        bytes_printf(&text, "%zu\n", input->records);
    else
        put_description(&text, input);

    struct sink sink = cli_sink();
    check(sink_write(&sink, &text));
    array_free(&text);
    return cli_finish(input, NULL, NULL);
}
