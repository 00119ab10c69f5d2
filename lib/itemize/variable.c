#include "lib/itemize/variable.h"

#include "lib/base/number.h"
#include "lib/base/sort.h"

#define SIGN ((uint64_t)1 << 63)

struct bin {
    uint64_t least;
    uint64_t greatest;
};

/* Of about equal frequency. Equal numbers always share a bin. */
struct bins {
    ARRAY(struct bin) ascending;
    size_t distinct; /* the numbers that they hold */
};

/* A key is a word that sorts as its number does. A double cannot hold every integer. */
static uint64_t key_of_integer(int64_t number)
{
    return (uint64_t)number ^ SIGN;
}

/* Adding 0 makes the two zeros one. */
static uint64_t key_of_real(double number)
{
    uint64_t bits;

    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    return bits & SIGN ? ~bits : bits | SIGN;
}

static double real_of(uint64_t key)
{
    uint64_t bits = key & SIGN ? key & ~SIGN : ~key;
    double number;

    memcpy(&number, &bits, sizeof number);
    return number;
}

static size_t end_of_ties(const word_array *keys, size_t start)
{
    size_t end = start;

    while (end < keys->count && keys->at[end] == keys->at[start])
        end++;
    return end;
}

/*
 * Each bin aims at an equal share of what is left, so that a mass of ties costs only one. It takes
 * the next ties if that brings it no further from its share, and leaves enough for the other bins.
 */
static void fill_bins(struct bins *bins, const word_array *keys, size_t most)
{
    size_t distinct = bins->distinct;

    for (size_t start = 0, end; start < keys->count; start = end, most--) {
        for (end = end_of_ties(keys, start); --distinct >= most;) {
            size_t further = end_of_ties(keys, end);
            if ((end - start + further - start) * most > 2 * (keys->count - start))
                break;
            end = further;
        }
        array_push(&bins->ascending, (struct bin){keys->at[start], keys->at[end - 1]});
    }
}

/* Sorts the keys. With `most` distinct ones or fewer, each has its own bin. */
static struct bins bins_cut(word_array *keys, size_t most)
{
    struct bins bins = {0};

    words_sort(keys->at, keys->count);
    for (size_t start = 0; start < keys->count; start = end_of_ties(keys, start))
        bins.distinct++;
    fill_bins(&bins, keys, most);
    return bins;
}

/* The first bin whose greatest key is not below this one, or else the last. */
static size_t bins_find(const struct bins *bins, uint64_t key)
{
    size_t first = 0;

    /* No branch could guess the half. */
    for (size_t left = bins->ascending.count; left > 1; left -= left / 2)
        first += (bins->ascending.at[first + left / 2 - 1].greatest < key) * (left / 2);
    return first;
}

static void put_key(byte_array *out, uint64_t key, const struct field *field)
{
    if (field->type == TYPE_INT)
        bytes_put_integer(out, (int64_t)(key ^ SIGN));
    else
        bytes_put_iso8601(out, real_of(key), field->unit);
}

/* Appends 17..28, or 17 for a bin of one number. */
static void bin_put_label(byte_array *out, struct bin bin, const struct field *field)
{
    put_key(out, bin.least, field);
    if (bin.least == bin.greatest)
        return;
    bytes_put_string(out, "..");
    put_key(out, bin.greatest, field);
}

static void read_texts(struct variable *variable, const struct batch *rows)
{
    struct coder coder = {.selector = variable->selector, .codebook = &variable->values};

    for (size_t row = 0; row < rows->count; row++)
        array_push(&variable->codes, coder_read(&coder, rows, row) ? coder_code(&coder) : NO_CODE);
    coder_free(&coder);
}

static void label_bins(struct variable *variable, const struct bins *bins,
                       const struct field *field)
{
    byte_array label = {0};

    for (size_t i = 0; i < bins->ascending.count; i++) {
        label.count = 0;
        bin_put_label(&label, bins->ascending.at[i], field);
        dictionary_add(&variable->values.texts, (struct text){label.at, label.count});
    }
    array_free(&label);
}

/* The keys of the cells that are not missing. Those get the code 0, and the others NO_CODE. */
static word_array read_keys(struct variable *variable, const struct batch *rows)
{
    struct selector selector = variable->selector;
    const struct column *column = batch_column(rows, selector.column);
    uint32_t *codes = array_resize(&variable->codes, rows->count);
    word_array keys = {0};
    uint64_t *next = array_reserve(&keys, rows->count);

    for (size_t row = 0; row < rows->count; row++) {
        double number = selector_number(selector, rows, row);
        bool missing = isnan(number);
        *next = selector.type == TYPE_INT ? key_of_integer(column->integers.at[row])
                                          : key_of_real(number);
        next += !missing;
        codes[row] = missing * NO_CODE;
    }
    keys.count = (size_t)(next - keys.at);
    return keys;
}

/* The greatest key of a column of that type whose number is not above this one. */
static uint64_t key_of_bound(struct number bound, enum type type)
{
    if (type != TYPE_INT)
        return key_of_real(bound.real);
    if (bound.spelling == SPELLING_INTEGER)
        return key_of_integer(bound.integer);
    if (fabs(bound.real) >= 0x1p63)
        return bound.real < 0 ? 0 : UINT64_MAX;
    return key_of_integer((int64_t)floor(bound.real));
}

/* The last number of a bin's label, which is NaN if it is not one. */
static struct number greatest_of(struct text label, const struct field *field)
{
    const char *dots = memmem(label.at, label.length, "..", 2);
    struct text last =
        dots ? (struct text){dots + 2, label.length - (size_t)(dots + 2 - label.at)} : label;
    struct number number = number_parse(last);

    if (field->unit)
        return (struct number){.real = date_parse_as(last, field->unit, DATE_YMD)};
    return number.spelling == SPELLING_INTEGER || number.spelling == SPELLING_REAL
               ? number
               : (struct number){.real = NAN};
}

struct earlier_bin {
    uint64_t key;
    double greatest;
    struct text label;
};

static int compare_earlier_bins(const void *first, const void *second)
{
    const struct earlier_bin *a = first;
    const struct earlier_bin *b = second;

    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->greatest > b->greatest) - (a->greatest < b->greatest);
}

/* Gives none unless all of the earlier values are labels of bins. */
static struct bins bins_reuse(struct variable *variable, const struct field *field)
{
    size_t count = variable->earlier.count;
    struct earlier_bin *earlier = memory_zeroed(count, sizeof *earlier);
    struct bins bins = {0};

    for (size_t i = 0; i < count; i++) {
        struct text label = dictionary_text(&variable->earlier, i);
        struct number greatest = greatest_of(label, field);
        if (isnan(greatest.real))
            count = 0;
        else
            earlier[i] = (struct earlier_bin){key_of_bound(greatest, variable->selector.type),
                                              greatest.real, label};
    }
    qsort(earlier, count, sizeof *earlier, compare_earlier_bins);
    for (size_t i = 0; i < count; i++) {
        array_push(&bins.ascending, (struct bin){.greatest = earlier[i].key});
        dictionary_add(&variable->values.texts, earlier[i].label);
    }
    free(earlier);
    return bins;
}

static struct bins bins_make(struct variable *variable, const word_array *keys, size_t most,
                             const struct field *field)
{
    word_array sorted = {0};

    array_append(&sorted, keys->at, keys->count);
    struct bins bins = bins_cut(&sorted, most);
    label_bins(variable, &bins, field);
    array_free(&sorted);
    return bins;
}

/* Fails if the column was a category in the earlier run. */
static bool read_numbers(struct variable *variable, const struct batch *rows, size_t most)
{
    const struct field *field = batch_column(rows, variable->selector.column)->field;
    struct bins bins = {0};

    if (variable->earlier.count && !(bins = bins_reuse(variable, field)).ascending.count)
        return false;
    word_array keys = read_keys(variable, rows);
    if (!variable->earlier.count)
        bins = bins_make(variable, &keys, most, field);
    for (size_t row = 0, next = 0; next < keys.count; row++) {
        uint32_t *code = &variable->codes.at[row];
        uint32_t bin = (uint32_t)bins_find(&bins, keys.at[next]);
        next += !*code;
        *code |= bin;
    }
    array_free(&keys);
    array_free(&bins.ascending);
    return true;
}

void variable_read(struct variable *variable, const struct batch *rows, size_t bins)
{
    variable->category = variable->category || !read_numbers(variable, rows, bins);
    if (variable->category)
        read_texts(variable, rows);
}

void variable_free(struct variable *variable)
{
    free(variable->name);
    dictionary_free(&variable->earlier);
    codebook_free(&variable->values);
    array_free(&variable->codes);
}
