#include "lib/tree/crowd.h"

struct gate *crowd_sort(struct crowd crowd, const struct training_set *set, const struct bud *bud,
                        struct crowd_scratch *scratch)
{
    const struct coded_feature *feature = &set->features.at[bud->feature];
    struct gate *gates = memory_zeroed((size_t)bud->branches + 1, sizeof *gates);
    uint32_t *branches = array_resize(&scratch->branches, crowd.count);
    struct weighted_row *spare = array_resize(&scratch->spare, crowd.count);

    for (size_t i = 0; i < crowd.count; i++) {
        spare[i] = crowd.at[i];
        branches[i] = bud_branch(bud, feature, crowd.at[i].row);
    }
    for (size_t i = 0; i < crowd.count; i++)
        gates[branches[i]].count++;
    for (size_t b = 0, end = 0; b <= bud->branches; b++) {
        gates[b].start = end += gates[b].count;
        gates[b].weight = set->complete ? (double)gates[b].count : 0;
    }
    for (size_t i = crowd.count; i--;)
        crowd.at[--gates[branches[i]].start] = spare[i];
    for (size_t i = 0; !set->complete && i < crowd.count; i++)
        gates[branches[i]].weight += spare[i].weight;
    return gates;
}

struct crowd crowd_part(struct crowd crowd, const struct gate *gates, uint32_t branches,
                        uint32_t branch)
{
    struct crowd known = {crowd.at + gates[branch].start, gates[branch].count};
    const struct gate *unknown = &gates[branches];
    double total = 0;

    if (!unknown->count)
        return known;
    struct crowd part = {memory_resize(NULL, known.count + unknown->count, sizeof *part.at),
                         known.count};
    memcpy(part.at, known.at, known.count * sizeof *part.at);
    for (uint32_t b = 0; b < branches; b++)
        total += gates[b].weight;
    for (size_t i = 0; i < unknown->count; i++) {
        part.at[part.count] = crowd.at[unknown->start + i];
        part.at[part.count].weight =
            (float)(gates[branch].weight / total * part.at[part.count].weight);
        part.count++;
    }
    return part;
}

void crowd_part_free(struct crowd part, const struct gate *gates, uint32_t branches)
{
    if (gates[branches].count)
        free(part.at);
}

void crowd_scratch_free(struct crowd_scratch *scratch)
{
    array_free(&scratch->branches);
    array_free(&scratch->spare);
}
