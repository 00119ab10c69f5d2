#include "lib/itemize/variable.h"

#include "lib/itemize/bins.h"

/* Fewer values than this may all differ by chance. */
enum { ENOUGH_VALUES = 20 };

static void read_texts(struct variable *variable, const struct batch *rows)
{
    struct coder coder = {.selector = variable->selector, .book = &variable->values};
    size_t present = 0;

    for (size_t row = 0; row < rows->count; row++) {
        bool filled = coder_read(&coder, rows, row);
        array_push(&variable->codes, filled ? coder_code(&coder) : NO_CODE);
        present += filled;
    }
    variable->unique = present >= ENOUGH_VALUES && variable->values.texts.count == present;
    coder_free(&coder);
}

static void label_bins(struct variable *variable, const struct bins *bins)
{
    byte_array label = {0};

    for (size_t i = 0; i < bins->ascending.count; i++) {
        label.count = 0;
        bin_put_label(&label, bins->ascending.at[i]);
        dictionary_add(&variable->values.texts, (struct text){label.at, label.count});
    }
    array_free(&label);
}

static void read_numbers(struct variable *variable, const struct batch *rows, size_t most)
{
    double *numbers = memory_zeroed(rows->count, sizeof *numbers);
    size_t present = 0;
    size_t whole = 0;

    for (size_t row = 0; row < rows->count; row++) {
        numbers[row] = selector_number(variable->selector, rows, row);
        present += isnan(numbers[row]) ? 0 : 1;
        whole += numbers[row] == floor(numbers[row]);
    }
    struct bins bins = bins_cut(numbers, rows->count, most);
    label_bins(variable, &bins);
    for (size_t row = 0; row < rows->count; row++)
        array_push(&variable->codes,
                   isnan(numbers[row]) ? NO_CODE : (uint32_t)bins_find(&bins, numbers[row]));
    variable->unique = present >= ENOUGH_VALUES && whole == present && bins.distinct == present;
    array_free(&bins.ascending);
    free(numbers);
}

void variable_read(struct variable *variable, const struct batch *rows, size_t bins)
{
    if (type_is_number(variable->selector.type))
        read_numbers(variable, rows, bins);
    else
        read_texts(variable, rows);
}

void variable_free(struct variable *variable)
{
    free(variable->name);
    codebook_free(&variable->values);
    array_free(&variable->codes);
}
