#include "lib/synth/generator.h"

#include <math.h>

/* The standard deviation of the logarithm of a length. */
#define LENGTH_SPREAD 0.6

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    const struct generator *generator = (const struct generator *)base;

    reader_promise(base, pending, MIN(generator->count - base->records, generator->batch_size));
    return true;
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct generator *generator = (const struct generator *)base;
    size_t count = pending_batch_promised(pending);

    generator->make(generator, pending->position, pending->position + count, &pending->batch);
    batch_end_records(&pending->batch, count, pending->position + 1);
    return true;
}

static void close_nothing(struct reader *base)
{
    (void)base;
}

void *generator_create(size_t size, struct generator generator)
{
    generator.base.fetch = fetch;
    generator.base.decode = decode;
    if (!generator.base.close)
        generator.base.close = close_nothing;
    return memcpy(memory_zeroed(1, size), &generator, sizeof generator);
}

static void add_numbered_floats(struct schema *schema, const char *prefix, size_t count)
{
    byte_array name = {0};

    for (size_t i = 0; i < count; i++) {
        name.count = 0;
        bytes_printf(&name, "%s%zu", prefix, i + 1);
        schema_add(schema, name.at, TYPE_FLOAT, ROLE_DATA);
    }
    array_free(&name);
}

void *generator_create_table(size_t size, const struct synth_options *options, generator_make *make,
                             void (*close)(struct reader *reader))
{
    struct generator *generator = generator_create(
        size, (struct generator){
                  .base.close = close,
                  .options = *options,
                  .count = options->rows,
                  .batch_size = divide_up(BATCH_WEIGHT, sizeof(double) * (options->cols + 2)),
                  .make = make,
              });

    head_init(&generator->base.head, "table", NULL);
    add_numbered_floats(&generator->base.head.schema, "x", options->cols);
    return generator;
}

struct zipf zipf_create(size_t count, double skew)
{
    double power = 1 - skew;
    double span = log((double)count + 1);

    return (struct zipf){count, power, power == 0 ? span : expm1(power * span) / power};
}

/* Inverts the integral. */
size_t zipf_draw(const struct zipf *zipf, struct random *random)
{
    double area = zipf->total * random_uniform(random);
    double rank = exp(zipf->power == 0 ? area : log1p(zipf->power * area) / zipf->power);

    return (size_t)MIN(rank, (double)zipf->count) - 1;
}

size_t draw_length(double mean, size_t most, struct random *random)
{
    double factor = exp(LENGTH_SPREAD * (random_normal(random) - LENGTH_SPREAD / 2));
    double length = 1 + (mean - 1) * factor + random_uniform(random);

    return (size_t)MIN(length, (double)most);
}

struct table *numbered_labels(const char *name, const char *prefix, size_t count)
{
    struct table *table = table_create_labels(name);
    byte_array label = {0};

    for (size_t i = 0; i < count; i++) {
        label.count = 0;
        bytes_printf(&label, "%s%zu", prefix, i + 1);
        table_add_label(table, (struct text){label.at, label.count});
    }
    array_free(&label);
    return table;
}

void add_numbered_nominal(struct schema *schema, const char *name, const char *prefix, size_t first,
                          size_t count)
{
    struct field *field = schema_add(schema, name, TYPE_NOMINAL, ROLE_DATA);
    byte_array value = {0};

    for (size_t i = 0; i < count; i++) {
        value.count = 0;
        bytes_printf(&value, "%s%zu", prefix, first + i);
        dictionary_add(&field->values, (struct text){value.at, value.count});
    }
    array_free(&value);
}
