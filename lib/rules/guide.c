#include "lib/rules/guide.h"

#include "kernels/swarm_regions.h"
#include "lib/rules/bounds.h"

/* The best lifts are among the rarest items, and starting there raises the bar soonest. */
static void give_pairs(struct guide *guide, struct hive *hive)
{
    const struct flight *flight = &hive->flight;

    for (uint32_t k = 0; k < flight->bees; k++) {
        uint32_t turn = MIN(guide->seeded + k, flight->items);
        uint32_t item = flight->goal.measure == BY_LIFT ? flight->items - turn : turn + 1;
        struct errand *errand = &hive->errands[k];
        *errand = (struct errand){.kind = ERRAND_VISIT};
        if (0 < item && item < flight->items)
            rule_add(&errand->rule, ANTECEDENT, item);
    }
    guide->seeded += flight->bees;
}

static void add_lead(struct guide *guide, const struct rule *rule)
{
    if (hash_set_add(&guide->visited, rule_hash(rule)))
        array_push(&guide->leads, *rule);
}

static void add_family(struct guide *guide, const struct rule *rule)
{
    add_lead(guide, rule);
    for (unsigned side = 0; side < SIDES; side++) {
        for (uint32_t i = 0; rule->size[side] > 1 && i < rule->size[side]; i++) {
            struct rule parent = *rule;
            rule_remove(&parent, side, rule->items[side][i]);
            add_lead(guide, &parent);
        }
    }
}

static void find_leads(struct guide *guide, struct archive *archive, size_t wanted)
{
    for (size_t i = 0; i < archive->settled && guide->leads.count < wanted; i++) {
        struct rule rule;
        if (archive->entries.at[i].explored)
            continue;
        archive->entries.at[i].explored = true;
        archive_rule(archive, i, &rule);
        add_family(guide, &rule);
    }
}

/* Gives how many bees got one. */
static uint32_t give_leads(struct guide *guide, struct archive *archive, struct hive *hive)
{
    uint32_t wanted = hive->flight.bees - hive->flight.bees / 4;
    uint32_t given = 0;

    find_leads(guide, archive, wanted);
    if (guide->leads.count < wanted && archive->settled < archive->entries.count) {
        archive_settle(archive);
        find_leads(guide, archive, wanted);
    }
    for (; given < wanted && guide->leads.count; given++)
        hive->errands[given] = (struct errand){ERRAND_VISIT, guide->leads.at[--guide->leads.count]};
    return given;
}

static void list_consequents(struct guide *guide, const struct hive *hive)
{
    const struct flight *flight = &hive->flight;

    guide->consequents.count = 0;
    for (uint32_t item = 0; item < flight->items; item++) {
        uint32_t count = item_frequency(hive->baskets, item);
        struct standing best =
            rule_standing(&flight->goal, (struct rule_counts){count, count, count}, SIDES);
        if (hive->baskets->uses[item] & MAY_FOLLOW &&
            (flight->goal.max_size[CONSEQUENT] > 1 || standing_reaches(best, flight->bar)))
            array_push(&guide->consequents, item);
    }
}

static void send_wandering(const struct guide *guide, const struct archive *archive,
                           struct errand *errand, bool perturbs, struct random *random)
{
    if (perturbs && archive->settled) {
        errand->kind = ERRAND_PERTURB;
        archive_rule(archive, random_below(random, archive->settled), &errand->rule);
    } else if (guide->consequents.count) {
        *errand = (struct errand){.kind = ERRAND_SCOUT};
        rule_add(&errand->rule, CONSEQUENT,
                 guide->consequents.at[random_below(random, guide->consequents.count)]);
    }
}

bool guide_give_errands(struct guide *guide, struct quest *quest, struct hive *hive,
                        bool leads_first)
{
    const struct flight *flight = &hive->flight;
    bool anew = flight->round % WALK == 0;
    bool pairs_left = guide->seeded < flight->items;
    uint32_t led = pairs_left && !leads_first ? 0 : give_leads(guide, &quest->archive, hive);

    guide->busy = pairs_left || led;
    if (pairs_left && !led) {
        give_pairs(guide, hive);
        return true;
    }
    if (anew)
        list_consequents(guide, hive);
    for (uint32_t k = led; k < flight->bees; k++) {
        struct random random = bee_random(flight, k, NO_STEP);
        hive->errands[k].kind = ERRAND_WALK_ON;
        if (anew)
            send_wandering(guide, &quest->archive, &hive->errands[k], random_below(&random, 2),
                           &random);
    }
    return false;
}

void guide_free(struct guide *guide)
{
    array_free(&guide->leads);
    array_free(&guide->consequents);
    hash_set_free(&guide->visited);
}
