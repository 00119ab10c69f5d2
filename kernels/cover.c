#include "kernels/cover.h"

#include "lib/base/memory.h"
#include "lib/base/simd.h"

void cover_find_portable(const struct cover_job *job)
{
    const struct bit_matrix *matrix = job->matrix;
    uint32_t *cols = memory_zeroed(matrix->cols, sizeof *cols);

    for (size_t k = 0; k < job->count; k++) {
        size_t width = cover_pattern(matrix, job->anchor, job->partners[k], cols);
        job->sizes[k] = 0;
        if (job->widths)
            job->widths[k] = (uint32_t)width;
        for (size_t band = 0; band < matrix->bands; band++) {
            uint64_t rows[BAND_WORDS];
            for (size_t w = 0; w < BAND_WORDS; w++)
                rows[w] = bit_matrix_all_rows(matrix, band * BAND_WORDS + w);
            for (size_t c = 0; c < width; c++)
                for (size_t w = 0; w < BAND_WORDS; w++)
                    rows[w] &= bit_matrix_strip(matrix, band, cols[c])[w];
            for (size_t w = 0; w < BAND_WORDS; w++)
                if (rows[w])
                    cover_add(job, k, band * BAND_WORDS + w, rows[w]);
        }
    }
    free(cols);
}

void cover_find(const struct cover_job *job)
{
    SIMD_PICK(cover_find)(job);
}

void cover_count(const struct count_job *job)
{
    uint32_t *partners = memory_resize(NULL, job->count, sizeof *partners);
    size_t rows = job->matrix->rows;

    for (size_t first = 0, end = 0; first < job->count; first = end) {
        size_t anchor = (size_t)job->seeds[first] / rows;
        for (; end < job->count && (size_t)job->seeds[end] - anchor * rows < rows; end++)
            partners[end] = (uint32_t)((size_t)job->seeds[end] - anchor * rows);
        cover_find(&(struct cover_job){job->matrix, anchor, partners + first, end - first,
                                       job->sizes + first, job->widths + first, NULL, NULL});
    }
    free(partners);
}

struct residents cover_residents(const struct bit_matrix *matrix)
{
    return (struct residents){
        .data = {[COVER_BY_ROW] = matrix->by_row, [COVER_BY_BAND] = matrix->by_band},
        .bytes = {[COVER_BY_ROW] = matrix->rows * matrix->words * sizeof(uint64_t),
                  [COVER_BY_BAND] = matrix->bands * matrix->cols * BAND_WORDS * sizeof(uint64_t)},
    };
}
