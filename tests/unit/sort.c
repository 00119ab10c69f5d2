/* The sorts against qsort, on both sides of each size at which they change method. */
#include "lib/base/sort.h"

#include "lib/base/memory.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

static int compare_words(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;

    return (a > b) - (a < b);
}

static void check_sorts(size_t count, uint64_t mask)
{
    struct random random = random_start(count, mask);
    uint64_t *words = memory_zeroed(count, sizeof *words);
    uint64_t *wanted = memory_zeroed(count, sizeof *wanted);
    uint32_t *indices = memory_zeroed(count, sizeof *indices);
    size_t distinct = 0;

    for (size_t i = 0; i < count; i++) {
        wanted[i] = words[i] = random_word(&random) & mask;
        indices[i] = (uint32_t)words[i];
    }
    qsort(wanted, count, sizeof *wanted, compare_words);
    words_sort(words, count);
    size_t kept = indices_sort_distinct(indices, count);
    for (size_t i = 0; i < count; i++) {
        CHECK(words[i] == wanted[i]);
        if (mask <= UINT32_MAX && (!i || wanted[i] != wanted[i - 1]))
            CHECK(indices[distinct++] == wanted[i]);
    }
    CHECK(mask > UINT32_MAX || kept == distinct);
    free(words);
    free(wanted);
    free(indices);
}

int main(void)
{
    static const size_t counts[] = {0, 1, 2, 40, 41, 512, 513, 5000};
    static const uint64_t masks[] = {0, 7, 0xff00ff, UINT32_MAX, 0xf00000000f00, UINT64_MAX};

    for (size_t c = 0; c < COUNT_OF(counts); c++)
        for (size_t m = 0; m < COUNT_OF(masks); m++)
            check_sorts(counts[c], masks[m]);
    return 0;
}
