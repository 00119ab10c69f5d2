#include "kernels/seen.h"
#include "lib/base/dictionary.h"
#include "lib/base/simd.h"
#include "tests/unit/random_bits.h"

static void check_anchor(const struct bit_matrix *matrix, size_t anchor, size_t min_cols,
                         const struct candidates *found, struct dictionary *patterns)
{
    index_array cols = {0};
    size_t next = 0;

    for (size_t partner = anchor + 1; partner < matrix->rows; partner++) {
        size_t known = patterns->count;
        naive_pattern(matrix, anchor, partner, &cols);
        if (cols.count < min_cols ||
            dictionary_add(patterns, (struct text){(char *)cols.at, 4 * cols.count}) < known)
            continue;
        CHECK(next < found->pairs.count && found->pairs.at[next++].partner == partner);
    }
    CHECK(next == found->pairs.count);
    array_free(&cols);
}

/* The set is told to expect nothing, so that its tables must grow many times. */
static void check_first_pairs(const struct bit_matrix *matrix, size_t min_cols)
{
    struct candidates candidates = {0};
    struct dictionary patterns = {0};
    struct seen seen;

    seen_init(&seen, matrix->by_row, matrix->rows, matrix->cols, min_cols,
              (struct seen_plan){.classes = 1});
    for (size_t anchor = 0; anchor < matrix->rows; anchor++) {
        candidates_clear(&candidates);
        seen_find_candidates(&seen, anchor, anchor + 1, matrix->rows, &candidates);
        for (size_t part = 0; part < SEEN_PARTS; part++)
            seen_insert(&seen, part, &candidates);
        candidates_keep_new(&candidates);
        check_anchor(matrix, anchor, min_cols, &candidates, &patterns);
    }
    seen_free(&seen);
    candidates_free(&candidates);
    dictionary_free(&patterns);
}

int main(void)
{
    static const size_t widths[] = {3, 24, 25, 64, 65, 200};

    for (size_t k = 0; k < COUNT_OF(widths); k++) {
        struct bit_matrix matrix = random_bit_matrix(300, widths[k], 0.6);
        simd_limit(SIMD_SCALAR);
        check_first_pairs(&matrix, 1);
        simd_limit(SIMD_AVX2);
        check_first_pairs(&matrix, 1 + widths[k] / 3);
        bit_matrix_free(&matrix);
    }
    return 0;
}
