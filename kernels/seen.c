/*
 * An entry is one word. A pattern of up to 64 columns is stored as its hash, which no other has. A
 * wider one is stored as the top of its hash above the pair that first gave it, so a match is
 * confirmed against the rows themselves. Either way entries lie in the order of their hashes, and a
 * table grows in one sequential sweep.
 */
#include "kernels/seen.h"

#include "lib/base/random.h"
#include "lib/base/simd.h"

enum { PREFETCH_DISTANCE = 16, FIRST_COUNT = 75 * 1024, FILTERED_AT_ONCE = 256 };

static size_t capacity_for(size_t count)
{
    return count + count / 4 + 64;
}

void seen_init(struct seen *seen, const uint64_t *rows, size_t count, size_t cols, size_t min_cols,
               struct seen_plan plan)
{
    *seen = (struct seen){
        .plan = plan,
        .rows = rows,
        .words = MAX(bits_words(cols), 1),
        .min_cols = min_cols,
        .row_bits = cols > 64 ? word_width(count) : 0,
        .most = (size_t)(plan.patterns * 1.01 / SEEN_PARTS),
    };
    seen->first_capacity = MIN(capacity_for(seen->most),
                               plan.at_once ? SIZE_MAX : capacity_for(FIRST_COUNT / plan.classes));
    seen->first_tables = memory_aligned(SEEN_PARTS * seen->first_capacity, sizeof(uint64_t));
    for (size_t part = 0; part < SEEN_PARTS; part++)
        seen->parts[part] = (struct seen_part){seen->first_tables + part * seen->first_capacity,
                                               seen->first_capacity, 0};
    if (cols <= SEEN_DIRECT_COLS)
        ALLOCATE(seen->direct, bits_words((size_t)1 << cols));
}

static void part_free(const struct seen *seen, struct seen_part part)
{
    if (part.capacity > seen->first_capacity)
        free(part.entries);
}

void seen_free(struct seen *seen)
{
    for (size_t part = 0; part < SEEN_PARTS; part++)
        part_free(seen, seen->parts[part]);
    free(seen->first_tables);
    free((void *)seen->direct);
    *seen = (struct seen){0};
}

size_t seen_count(const struct seen *seen)
{
    size_t count = 0;

    for (size_t part = 0; part < SEEN_PARTS; part++)
        count += seen->parts[part].count;
    return count;
}

/* The part takes the lowest bits of a hash, the table the highest, and the class those between. */
ALWAYS_INLINE bool in_class(const struct seen *seen, uint64_t hash)
{
    return (uint32_t)(hash / SEEN_PARTS) * seen->plan.classes >> 32 == seen->plan.class_number;
}

static uint64_t hash_mask(const struct seen *seen)
{
    return UINT64_MAX << 2 * seen->row_bits;
}

ALWAYS_INLINE void add_candidate(const struct seen *seen, struct candidates *candidates,
                                 uint64_t hash, size_t anchor, size_t partner)
{
    uint64_t pair = seen->row_bits ? anchor << seen->row_bits | partner : 0;

    array_push(&candidates->probes[hash % SEEN_PARTS],
               (struct probe){(hash & hash_mask(seen)) | pair, candidates->pairs.count});
    array_push(&candidates->pairs, (struct pair){(uint32_t)anchor, (uint32_t)partner});
}

ALWAYS_INLINE void find_narrow(const struct seen *seen, size_t anchor, size_t first, size_t end,
                               struct candidates *candidates)
{
    const uint64_t *rows = seen->rows;
    _Atomic uint64_t *direct = seen->direct;
    uint64_t ones = rows[anchor];

    for (size_t partner = first; partner < end; partner++) {
        uint64_t pattern = ones & rows[partner];
        if (direct &&
            atomic_load_explicit(&direct[pattern / 64], memory_order_relaxed) >> pattern % 64 & 1)
            continue;
        if (word_ones(pattern) >= seen->min_cols && in_class(seen, word_mix(pattern)))
            add_candidate(seen, candidates, word_mix(pattern), anchor, partner);
        else if (direct)
            atomic_fetch_or_explicit(&direct[pattern / 64], (uint64_t)1 << pattern % 64,
                                     memory_order_relaxed);
    }
}

/* An empty word adds nothing to the hash, so only the anchor's `used` words are looked at. */
ALWAYS_INLINE uint64_t hash_wide(const uint64_t *ones, const uint64_t *other, const uint32_t *used,
                                 size_t count, size_t *size)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < count; i++) {
        uint64_t word = ones[used[i]] & other[used[i]];
        uint128_t product = (uint128_t)word * ((2 * (uint64_t)used[i] + 1) * 0x9e3779b97f4a7c15);
        hash += (uint64_t)product ^ (uint64_t)(product >> 64);
        *size += word_ones(word);
    }
    return word_mix(hash);
}

/* Whether a pattern is in the class cannot be predicted, so they are filtered without a branch. */
ALWAYS_INLINE void filter_wide(const struct seen *seen, size_t anchor, size_t first, size_t end,
                               const uint32_t *used, size_t count, struct candidates *candidates)
{
    const uint64_t *ones = seen->rows + anchor * seen->words;
    uint64_t hashes[FILTERED_AT_ONCE];
    size_t partners[FILTERED_AT_ONCE];

    for (size_t partner = first; partner < end;) {
        size_t kept = 0;
        for (size_t stop = MIN(partner + FILTERED_AT_ONCE, end); partner < stop; partner++) {
            size_t size = 0;
            uint64_t hash = hash_wide(ones, seen->rows + partner * seen->words, used, count, &size);
            hashes[kept] = hash;
            partners[kept] = partner;
            kept += (size >= seen->min_cols) & in_class(seen, hash);
        }
        for (size_t i = 0; i < kept; i++)
            add_candidate(seen, candidates, hashes[i], anchor, partners[i]);
    }
}

ALWAYS_INLINE void find_wide(const struct seen *seen, size_t anchor, size_t first, size_t end,
                             struct candidates *candidates)
{
    index_array used = {0};

    if (seen->words == 2) {
        filter_wide(seen, anchor, first, end, (const uint32_t[]){0, 1}, 2, candidates);
        return;
    }
    for (uint32_t w = 0; w < seen->words; w++)
        if (seen->rows[anchor * seen->words + w])
            array_push(&used, w);
    filter_wide(seen, anchor, first, end, used.at, used.count, candidates);
    array_free(&used);
}

ALWAYS_INLINE void find_portable(const struct seen *seen, size_t anchor, size_t first, size_t end,
                                 struct candidates *candidates)
{
    if (seen->words == 1)
        find_narrow(seen, anchor, first, end, candidates);
    else
        find_wide(seen, anchor, first, end, candidates);
}

#ifdef __x86_64__
/* The same, with an instruction that counts bits. */
__attribute__((target("avx2,bmi2,popcnt"))) static void find_avx2(const struct seen *seen,
                                                                  size_t anchor, size_t first,
                                                                  size_t end,
                                                                  struct candidates *candidates)
{
    find_portable(seen, anchor, first, end, candidates);
}
#endif

void seen_find_candidates(const struct seen *seen, size_t anchor, size_t first, size_t end,
                          struct candidates *candidates)
{
    SIMD_PICK(find)(seen, anchor, first, end, candidates);
    array_pad(&candidates->is_new, candidates->pairs.count);
}

static bool same_pattern(const struct seen *seen, uint64_t entry, uint64_t other)
{
    uint64_t row_mask = ((uint64_t)1 << seen->row_bits) - 1;
    const uint64_t *a = seen->rows + (entry >> seen->row_bits & row_mask) * seen->words;
    const uint64_t *b = seen->rows + (entry & row_mask) * seen->words;
    const uint64_t *c = seen->rows + (other >> seen->row_bits & row_mask) * seen->words;
    const uint64_t *d = seen->rows + (other & row_mask) * seen->words;

    for (size_t w = 0; w < seen->words; w++)
        if ((a[w] & b[w]) != (c[w] & d[w]))
            return false;
    return true;
}

/* False if the pattern is there already. */
ALWAYS_INLINE bool insert(const struct seen *seen, struct seen_part *part, uint64_t entry)
{
    uint64_t mask = hash_mask(seen);
    size_t slot = word_scale(entry & mask, part->capacity);

    for (; part->entries[slot]; slot = slot + 1 == part->capacity ? 0 : slot + 1)
        if (!((part->entries[slot] ^ entry) & mask) &&
            (!seen->row_bits || same_pattern(seen, part->entries[slot], entry)))
            return false;
    part->entries[slot] = entry;
    return true;
}

/* Tables grow fourfold while all classes together are small, and never past the worst case. */
static void make_room(const struct seen *seen, struct seen_part *part, size_t more)
{
    struct seen_part old = *part;
    size_t needed = capacity_for(old.count + more);

    if (needed <= old.capacity)
        return;
    size_t wanted = MIN(old.capacity * (old.capacity * seen->plan.classes < MIB ? 4 : 2),
                        capacity_for(seen->most));
    part->capacity = MAX(needed + needed / 16, wanted);
    part->entries = memory_aligned(part->capacity, sizeof *part->entries);
    for (size_t slot = 0; slot < old.capacity; slot++)
        if (old.entries[slot])
            insert(seen, part, old.entries[slot]);
    part_free(seen, old);
}

void seen_insert(struct seen *seen, size_t number, struct candidates *candidates)
{
    const struct probe *probes = candidates->probes[number].at;
    size_t count = candidates->probes[number].count;
    struct seen_part part = seen->parts[number];

    make_room(seen, &part, count);
    for (size_t i = 0; i < MIN(count, PREFETCH_DISTANCE); i++)
        __builtin_prefetch(&part.entries[word_scale(probes[i].entry, part.capacity)], 1);
    for (size_t i = 0; i < count; i++) {
        uint64_t ahead = probes[MIN(i + PREFETCH_DISTANCE, count - 1)].entry;
        const uint64_t *home = &part.entries[word_scale(ahead, part.capacity)];
        __builtin_prefetch(home, 1);
        __builtin_prefetch(home + 6, 1);
        bool is_new = insert(seen, &part, probes[i].entry);
        candidates->is_new.at[probes[i].pair] = (char)is_new;
        part.count += is_new;
        if (seen->direct && is_new) {
            struct pair pair = candidates->pairs.at[probes[i].pair];
            uint64_t pattern = seen->rows[pair.anchor] & seen->rows[pair.partner];
            atomic_fetch_or_explicit(&seen->direct[pattern / 64], (uint64_t)1 << pattern % 64,
                                     memory_order_relaxed);
        }
    }
    seen->parts[number] = part;
}

void candidates_skip_new(struct candidates *candidates)
{
    for (size_t part = 0; part < SEEN_PARTS; part++) {
        struct probe *probes = candidates->probes[part].at;
        size_t kept = 0;
        for (size_t i = 0; i < candidates->probes[part].count; i++) {
            probes[kept] = probes[i];
            kept += !candidates->is_new.at[probes[i].pair];
        }
        candidates->probes[part].count = kept;
    }
}

void candidates_keep_new(struct candidates *candidates)
{
    struct pair *pairs = candidates->pairs.at;
    size_t kept = 0;

    for (size_t i = 0; i < candidates->pairs.count; i++) {
        pairs[kept] = pairs[i];
        kept += (size_t)candidates->is_new.at[i];
    }
    candidates->pairs.count = kept;
}

void candidates_clear(struct candidates *candidates)
{
    candidates->pairs.count = candidates->is_new.count = 0;
    for (size_t part = 0; part < SEEN_PARTS; part++)
        candidates->probes[part].count = 0;
}

void candidates_free(struct candidates *candidates)
{
    array_free(&candidates->pairs);
    array_free(&candidates->is_new);
    for (size_t part = 0; part < SEEN_PARTS; part++)
        array_free(&candidates->probes[part]);
}
