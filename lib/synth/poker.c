#include "lib/synth/generator.h"

enum { SUITS = 4, RANKS = 13, CARDS = 5, HANDS_AT_ONCE = 10000 };

enum hand {
    NOTHING,
    ONE_PAIR,
    TWO_PAIRS,
    THREE_OF_A_KIND,
    STRAIGHT,
    FLUSH,
    FULL_HOUSE,
    FOUR_OF_A_KIND,
    STRAIGHT_FLUSH,
    ROYAL_FLUSH,
    HANDS
};

/* Sets of ranks, as bits. The ace is the lowest. */
enum { FIVE_IN_A_ROW = 0x1f, TEN_TO_ACE = 0x1e01 };

static enum hand classify(const size_t *cards)
{
    static const enum hand by_pairs[] = {[1] = ONE_PAIR,
                                         [2] = TWO_PAIRS,
                                         [3] = THREE_OF_A_KIND,
                                         [4] = FULL_HOUSE,
                                         [6] = FOUR_OF_A_KIND};
    size_t held[RANKS] = {0};
    size_t pairs = 0;
    uint64_t ranks = 0;
    bool flush = true;

    for (size_t i = 0; i < CARDS; i++) {
        pairs += held[cards[i] % RANKS]++;
        bits_set(&ranks, cards[i] % RANKS);
        flush &= cards[i] / RANKS == cards[0] / RANKS;
    }
    if (ranks == TEN_TO_ACE)
        return flush ? ROYAL_FLUSH : STRAIGHT;
    if (ranks >> word_first(ranks) == FIVE_IN_A_ROW)
        return flush ? STRAIGHT_FLUSH : STRAIGHT;
    return flush ? FLUSH : by_pairs[pairs];
}

static void deal(struct random random, struct column *columns)
{
    size_t cards[CARDS];
    uint64_t dealt = 0;

    for (size_t i = 0; i < CARDS; i++) {
        do
            cards[i] = random_below(&random, SUITS * RANKS);
        while (bits_test(&dealt, cards[i]));
        bits_set(&dealt, cards[i]);
        column_add_integer(columns++, (int64_t)(cards[i] / RANKS));
        column_add_integer(columns++, (int64_t)(cards[i] % RANKS));
    }
    column_add_integer(columns, classify(cards));
}

static void make_hands(const struct generator *base, size_t first, size_t end, struct batch *batch)
{
    for (size_t hand = first; hand < end; hand++)
        deal(random_start(base->options.seed, hand), batch->columns.at);
}

struct reader *synth_poker(const struct synth_options *options)
{
    struct generator *data = generator_create(sizeof *data, (struct generator){
                                                                .options = *options,
                                                                .count = options->rows,
                                                                .batch_size = HANDS_AT_ONCE,
                                                                .make = make_hands,
                                                            });
    struct schema *schema = &data->base.head.schema;

    head_init(&data->base.head, "table", NULL);
    for (int card = '1'; card < '1' + CARDS; card++) {
        add_numbered_nominal(schema, (char[]){'S', (char)card, '\0'}, "", 1, SUITS);
        add_numbered_nominal(schema, (char[]){'C', (char)card, '\0'}, "", 1, RANKS);
    }
    add_numbered_nominal(schema, "class", "", NOTHING, HANDS);
    return &data->base;
}
