#include "converters/hdf5/numbers.h"

#include <isa-l/igzip_lib.h>
#include <pthread.h>

#include "formats/read/matrix/gather.h"

/* Not every build of the library has its own. */
static pthread_mutex_t library = PTHREAD_MUTEX_INITIALIZER;

static H5Z_filter_t filter_at(hid_t creation, int place)
{
    return H5Pget_filter2(creation, (unsigned)place, NULL, NULL, NULL, 0, NULL, NULL);
}

struct numbers numbers_open(hid_t dataset)
{
    hid_t type = series_type((struct series){dataset, NULL});
    H5T_class_t class = H5Tget_class(type);
    struct numbers numbers = {dataset, type, .size = H5Tget_size(type)};

    require(class == H5T_INTEGER || class == H5T_FLOAT || class == H5T_ENUM ||
            fail("%s holds no real numbers", object_path(dataset)));
    numbers.long_integers = class == H5T_INTEGER && numbers.size > sizeof(int32_t);

    hid_t creation = H5Dget_create_plist(dataset);
    int filters = H5Pget_nfilters(creation);
    hsize_t chunk = 0;
    numbers.shuffled = filters == 2 && filter_at(creation, 0) == H5Z_FILTER_SHUFFLE;
    if (filters == 1 + numbers.shuffled && filter_at(creation, filters - 1) == H5Z_FILTER_DEFLATE &&
        H5Pget_chunk(creation, 1, &chunk) == 1 && chunk <= 4 * BLOCK_ENTRIES &&
        numbers.size <= sizeof(double))
        numbers.chunk = chunk;
    return numbers;
}

struct scratch {
    byte_array packed;
    byte_array plain;
    byte_array elements;
};

static bool fetch_chunk(const struct numbers *numbers, hsize_t start, byte_array *packed)
{
    hsize_t size = 0;
    uint32_t skipped = 0;

    pthread_mutex_lock(&library);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    bool ok = H5Dget_chunk_storage_size(numbers->dataset, &start, &size) >= 0 && size &&
              size <= 2 * numbers->chunk * numbers->size + KIB &&
              H5Dread_chunk(numbers->dataset, H5P_DEFAULT, &start, &skipped,
                            array_resize(packed, size)) >= 0;
    pthread_mutex_unlock(&library);
    return ok && !skipped;
}

/* False unless it fills `plain` exactly. */
static bool inflate_whole(const byte_array *packed, byte_array *plain)
{
    struct inflate_state state;

    isal_inflate_init(&state);
    state.crc_flag = ISAL_ZLIB;
    state.next_in = (uint8_t *)packed->at;
    state.avail_in = (uint32_t)packed->count;
    state.next_out = (uint8_t *)plain->at;
    state.avail_out = (uint32_t)plain->count;
    return isal_inflate_stateless(&state) == ISAL_DECOMP_OK && !state.avail_out;
}

/* A shuffled chunk has the first bytes of all its elements, then their second ones, and so on. */
static void take_elements(const struct numbers *numbers, const char *restrict plain, size_t first,
                          size_t count, char *restrict elements)
{
    size_t size = numbers->size;
    size_t chunk = numbers->chunk;

    if (!numbers->shuffled)
        memcpy(elements, plain + first * size, count * size);
    for (size_t byte = 0; numbers->shuffled && byte < size; byte++)
        for (size_t i = 0; i < count; i++)
            elements[i * size + byte] = plain[byte * chunk + first + i];
}

/* Leaves them in `scratch->elements`, as they are stored. False for any chunk that is unusual. */
static bool inflate_chunks(const struct numbers *numbers, size_t first, size_t count,
                           struct scratch *scratch)
{
    char *elements = array_resize(&scratch->elements, count * sizeof(double));
    char *plain = array_resize(&scratch->plain, numbers->chunk * numbers->size);

    for (size_t done = 0, part; done < count; done += part) {
        size_t skip = (first + done) % numbers->chunk;
        if (!fetch_chunk(numbers, first + done - skip, &scratch->packed) ||
            !inflate_whole(&scratch->packed, &scratch->plain))
            return false;
        part = MIN(numbers->chunk - skip, count - done);
        take_elements(numbers, plain, skip, part, elements + done * numbers->size);
    }
    return true;
}

bool numbers_read(const struct numbers *numbers, hid_t type, size_t size, size_t first,
                  size_t count, void *buffer)
{
    struct scratch scratch = {0};
    bool quick = numbers->chunk && inflate_chunks(numbers, first, count, &scratch);

    pthread_mutex_lock(&library);
    quick = quick && H5Tconvert(numbers->type, type, count, scratch.elements.at, NULL, 0) >= 0;
    bool ok = quick || dataset_read_rows(numbers->dataset, type, first, count, buffer);
    pthread_mutex_unlock(&library);
    if (quick)
        memcpy(buffer, scratch.elements.at, count * size);
    array_free(&scratch.packed);
    array_free(&scratch.plain);
    array_free(&scratch.elements);
    return ok;
}
