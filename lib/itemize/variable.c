#include "lib/itemize/variable.h"

#include "lib/itemize/bins.h"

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
        bin_put_label(&label, bins->ascending.at[i], variable->selector.type == TYPE_INT);
        dictionary_add(&variable->values.texts, (struct text){label.at, label.count});
    }
    array_free(&label);
}

static uint64_t key_at(struct selector selector, const struct batch *rows, size_t row)
{
    if (selector.type == TYPE_INT)
        return key_of_integer(batch_column(rows, selector.column)->integers.at[row]);
    return key_of_real(selector_number(selector, rows, row));
}

static void read_numbers(struct variable *variable, const struct batch *rows, size_t most)
{
    struct selector selector = variable->selector;
    word_array keys = {0};
    size_t whole = 0;

    for (size_t row = 0; row < rows->count; row++) {
        double number = selector_number(selector, rows, row);
        if (!isnan(number))
            array_push(&keys, key_at(selector, rows, row));
        whole += number == floor(number);
    }
    struct bins bins = bins_cut(&keys, most);
    label_bins(variable, &bins);
    for (size_t row = 0; row < rows->count; row++)
        array_push(&variable->codes, isnan(selector_number(selector, rows, row))
                                         ? NO_CODE
                                         : (uint32_t)bins_find(&bins, key_at(selector, rows, row)));
    variable->unique = whole >= ENOUGH_VALUES && whole == keys.count && bins.distinct == whole;
    array_free(&bins.ascending);
    array_free(&keys);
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
