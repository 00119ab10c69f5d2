#include "lib/tree/training_set.h"

#include "lib/base/sort.h"

#define LEAST_GAP 0.00001

/* The bits of a number, in its own order. Adding 0 makes the two zeros one. */
static uint64_t key_of(double number)
{
    uint64_t bits;

    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

/* Sorts the numbers about `at` whose keys tie in their high halves. Gives where they end. */
static size_t sort_ties(const double *numbers, uint64_t *places, real_array *sorted, size_t at)
{
    uint64_t high = key_of(sorted->at[at]) >> 32;
    size_t first = at;
    size_t end = at;

    while (first && key_of(sorted->at[first - 1]) >> 32 == high)
        first--;
    while (end < sorted->count && key_of(sorted->at[end]) >> 32 == high)
        end++;
    for (size_t i = first; i < end; i++)
        places[i] = key_of(sorted->at[i]) << 32 | (uint32_t)places[i];
    words_sort(places + first, end - first);
    for (size_t i = first; i < end; i++)
        sorted->at[i] = numbers[(uint32_t)places[i]];
    return end;
}

/* Gives the known numbers in order, and puts their indices in the low halves of `places`. */
static real_array sort_known(const real_array *numbers, uint64_t *places)
{
    real_array sorted = {0};
    size_t count = 0;

    for (size_t i = 0; i < numbers->count; i++) {
        places[count] = key_of(numbers->at[i]) >> 32 << 32 | i;
        count += isnan(numbers->at[i]) ? 0 : 1;
    }
    words_sort_by_key(places, count);
    double *at = array_resize(&sorted, count);
    for (size_t i = 0; i < count; i++)
        at[i] = numbers->at[(uint32_t)places[i]];
    for (size_t i = 1; i < count; i++)
        if (at[i] < at[i - 1])
            i = sort_ties(numbers->at, places, &sorted, i) - 1;
    return sorted;
}

static bool stay_apart_as_floats(const real_array *numbers)
{
    for (size_t i = 1; i < numbers->count; i++)
        if (!((float)numbers->at[i - 1] < (float)numbers->at[i] - LEAST_GAP))
            return false;
    return true;
}

void feature_rank(struct coded_feature *feature, size_t rows)
{
    bool has_zeros = feature->numbers.count < rows;
    real_array distinct = {0};

    if (has_zeros)
        array_push(&feature->numbers, 0);
    const double *numbers = feature->numbers.at;
    uint64_t *places = memory_resize(NULL, feature->numbers.count, sizeof *places);
    uint32_t *codes = array_resize(&feature->codes, feature->numbers.count);
    real_array sorted = sort_known(&feature->numbers, places);
    size_t known = sorted.count;
    double previous = NAN;
    uint32_t size = 0;

    for (size_t i = 0; i < known; i++) {
        double number = sorted.at[size] = sorted.at[i];
        size += number != previous;
        codes[(uint32_t)places[i]] = size - 1;
        previous = number;
    }
    array_append(&distinct, sorted.at, size);
    array_free(&sorted);
    feature->size = size;
    feature->has_unknowns = known < feature->numbers.count;
    for (size_t i = 0, count = feature->has_unknowns ? feature->numbers.count : 0; i < count; i++)
        codes[i] = isnan(numbers[i]) ? size : codes[i];
    feature->zero = has_zeros ? codes[--feature->codes.count] : 0;
    feature->fits_floats = stay_apart_as_floats(&distinct);
    array_free(&feature->numbers);
    feature->numbers = distinct;
    free(places);
}

void feature_narrow(struct coded_feature *feature)
{
    if (feature->kind == FEATURE_SPARSE || feature->size > UINT8_MAX)
        return;
    uint8_t *bytes = ALLOCATE(feature->bytes, feature->codes.count);
    const uint32_t *codes = feature->codes.at;
    for (size_t row = 0, count = feature->codes.count; row < count; row++)
        bytes[row] = (uint8_t)codes[row];
}

uint32_t feature_sparse_code(const struct coded_feature *feature, uint32_t row)
{
    size_t low = 0;

    for (size_t high = feature->rows.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (feature->rows.at[middle] == row)
            return feature->codes.at[middle];
        if (feature->rows.at[middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    return feature->zero;
}

uint32_t feature_threshold(const struct coded_feature *feature, uint32_t low, uint32_t high)
{
    const double *numbers = feature->numbers.at;
    float rough = ((float)numbers[low] + (float)numbers[high]) / 2;
    double fine = numbers[low] / 2 + numbers[high] / 2;

    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (feature->fits_floats ? (float)numbers[middle] <= rough : numbers[middle] <= fine)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void feature_free(struct coded_feature *feature)
{
    free(feature->name);
    free(feature->bytes);
    array_free(&feature->codes);
    array_free(&feature->numbers);
    array_free(&feature->rows);
    dictionary_free(&feature->own_values);
}
