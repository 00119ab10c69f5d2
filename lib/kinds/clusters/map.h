/* A map of a sample of the records, from the side table `neighbours`. */
#ifndef ADIT_KINDS_CLUSTERS_MAP_H
#define ADIT_KINDS_CLUSTERS_MAP_H

#include "formats/record/table.h"
#include "lib/plot/svg.h"

/* Start with a zeroed one. */
struct cluster_map {
    size_t count;
    size_t k;
    size_t *clusters;      /* of each point, from 0 */
    struct point *points;  /* in the figure */
    struct point *centres; /* of each cluster; x is NaN if it has no point */
    uint32_t *colours;     /* of each cluster */
};

/* It has no points if the table is absent, too short to be worth a map, or malformed. */
void cluster_map_init(struct cluster_map *map, const struct table *neighbours, size_t k);

/* Draws the points, and a label at each centre that has room for one. Gives the height. */
double cluster_map_draw(struct svg *svg, const struct cluster_map *map, const char *const *labels,
                        const char *const *tooltips);
void cluster_map_free(struct cluster_map *map);

#endif
