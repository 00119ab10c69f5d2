/*
 * A basket for each node of a graph: what the node has, and what enough of its neighbours have.
 * Together the baskets can be many times the size of the graph, so none is kept. Each is made
 * twice: to learn which items occur, since those are written first, and then to be written.
 */
#include <stdatomic.h>

#include "lib/base/sort.h"
#include "lib/itemize/itemize.h"
#include "lib/itemize/pairs.h"

/* A pattern is attribute * levels + level: 0 for the node itself, and then the thresholds. */
struct stars {
    struct basket_maker base;
    struct basket_buffer nodes;
    struct column neighbours;
    struct thresholds thresholds;
    uint32_t levels;
    index_array sizes;  /* for each node */
    index_array places; /* for each pattern that occurs, its item */
};

/* One thread's scratch. The counts are zero between nodes. */
struct counter {
    uint32_t *counts;
    uint32_t *found; /* the attributes whose counts are not */
};

bool thresholds_parse(const char *list, void *value)
{
    struct thresholds *thresholds = value;

    thresholds->count = 0;
    for (struct text rest = text_of(list); rest.at;) {
        size_t count = small_number(text_trim(text_split(&rest, ',')));
        if (!count || count == SIZE_MAX)
            return fail("expected numbers of neighbours from 1, as in 1,3");
        if (thresholds->count == MAX_THRESHOLDS)
            return fail("the limit is %d numbers", MAX_THRESHOLDS);
        thresholds->at[thresholds->count++] = (uint32_t)count;
    }
    thresholds->count = indices_sort_distinct(thresholds->at, thresholds->count);
    return true;
}

static struct counter counter_create(const struct stars *stars)
{
    struct counter counter;

    ALLOCATE(counter.counts, stars->nodes.labels.texts.count);
    ALLOCATE(counter.found, stars->nodes.labels.texts.count + 1);
    return counter;
}

static void counter_free(struct counter *counter)
{
    free(counter->counts);
    free(counter->found);
}

/* Gives how many distinct attributes the neighbours have. */
static size_t count_neighbours(const struct stars *stars, size_t node, struct counter counter)
{
    const size_t ahead = 8; /* neighbours whose attributes are fetched early, the next nodes' too */
    const struct column *attributes = &stars->nodes.items;
    const uint32_t *neighbours = stars->neighbours.indices.at;
    const size_t *starts = stars->neighbours.starts.at;
    size_t last = stars->neighbours.indices.count - 1;
    size_t found = 0;

    for (size_t n = starts[node]; n < starts[node + 1]; n++) {
        const uint32_t *own = column_indices(attributes, neighbours[n]);
        __builtin_prefetch(&attributes->starts.at[neighbours[MIN(n + 2 * ahead, last)]]);
        __builtin_prefetch(column_indices(attributes, neighbours[MIN(n + ahead, last)]));
        for (size_t i = 0, size = column_size(attributes, neighbours[n]); i < size; i++) {
            counter.found[found] = own[i];
            found += !counter.counts[own[i]]++;
        }
    }
    return found;
}

static void add_patterns(const struct stars *stars, size_t node, struct counter counter,
                         index_array *patterns)
{
    const struct column *attributes = &stars->nodes.items;
    size_t found = count_neighbours(stars, node, counter);

    for (size_t i = 0; i < column_size(attributes, node); i++)
        array_push(patterns, column_indices(attributes, node)[i] * stars->levels);
    for (size_t i = 0; i < found; i++) {
        uint32_t attribute = counter.found[i];
        for (uint32_t level = 1;
             level < stars->levels && counter.counts[attribute] >= stars->thresholds.at[level - 1];
             level++)
            array_push(patterns, attribute * stars->levels + level);
        counter.counts[attribute] = 0;
    }
}

static void find_patterns(struct stars *stars, atomic_bool *occurs)
{
    uint32_t *sizes = array_resize(&stars->sizes, stars->base.count);

#pragma omp parallel
    {
        struct counter counter = counter_create(stars);
        index_array patterns = {0};
#pragma omp for schedule(dynamic, 256)
        for (size_t node = 0; node < stars->base.count; node++) {
            patterns.count = 0;
            add_patterns(stars, node, counter, &patterns);
            sizes[node] = (uint32_t)patterns.count;
            for (size_t i = 0; i < patterns.count; i++)
                if (!occurs[patterns.at[i]])
                    occurs[patterns.at[i]] = true;
        }
        array_free(&patterns);
        counter_free(&counter);
    }
}

static void put_label(const struct stars *stars, size_t pattern, byte_array *label)
{
    size_t level = pattern % stars->levels;

    if (level)
        bytes_printf(label, "nbr>=%u:", stars->thresholds.at[level - 1]);
    else
        bytes_put_string(label, "self:");
    bytes_put_text(label, dictionary_text(&stars->nodes.labels.texts, pattern / stars->levels));
}

static struct table *find_items(struct stars *stars)
{
    size_t patterns = stars->nodes.labels.texts.count * stars->levels;
    atomic_bool *occurs = memory_zeroed(patterns, sizeof *occurs);
    struct dictionary labels = {0};
    index_array places = {0};
    byte_array label = {0};

    find_patterns(stars, occurs);
    for (size_t pattern = 0; pattern < patterns; pattern++) {
        label.count = 0;
        put_label(stars, pattern, &label);
        if (occurs[pattern])
            dictionary_add(&labels, (struct text){label.at, label.count});
    }
    struct table *items = items_create(&labels, &places);
    for (size_t pattern = 0, code = 0; pattern < patterns; pattern++)
        array_push(&stars->places, occurs[pattern] ? places.at[code++] : NO_CODE);
    dictionary_free(&labels);
    array_free(&places);
    array_free(&label);
    free(occurs);
    return items;
}

static size_t size_of_star(const struct basket_maker *maker, size_t node)
{
    return ((const struct stars *)maker)->sizes.at[node];
}

static void make_stars(const struct basket_maker *maker, size_t first, size_t end,
                       struct column *names, struct column *items)
{
    const struct stars *stars = (const struct stars *)maker;
    struct counter counter = counter_create(stars);

    column_copy(names, &stars->nodes.names, first, end - first);
    for (size_t node = first; node < end; node++) {
        size_t start = items->indices.count;
        add_patterns(stars, node, counter, &items->indices);
        for (size_t i = start; i < items->indices.count; i++)
            items->indices.at[i] = stars->places.at[items->indices.at[i]];
        items_end_set(items);
    }
    counter_free(&counter);
}

static void close_stars(struct reader *base)
{
    struct stars *stars = (struct stars *)base;

    basket_buffer_free(&stars->nodes);
    column_free(&stars->neighbours);
    array_free(&stars->sizes);
    array_free(&stars->places);
}

struct reader *stars_open(struct basket_buffer *buffer, const struct head *from,
                          const struct itemize_options *options)
{
    struct stars *stars = memory_zeroed(1, sizeof *stars);

    stars->base =
        (struct basket_maker){.base.close = close_stars, .size = size_of_star, .make = make_stars};
    stars->thresholds = options->neighbours;
    stars->levels = (uint32_t)options->neighbours.count + 1;
    SWAP(struct basket_buffer, stars->nodes, *buffer);
    lists_make_distinct(&stars->nodes.items);
    if (!edges_read(options->edges, options->directed, &stars->nodes, &stars->neighbours)) {
        reader_close(&stars->base.base);
        return NULL;
    }
    stars->base.count = stars->neighbours.count;
    basket_maker_init(&stars->base, from, find_items(stars));
    return &stars->base.base;
}
