/* Tests biclusters for gene sets, and for annotations of samples, that they hold more of than
 * chance. */
#ifndef ADIT_ENRICH_ENRICH_H
#define ADIT_ENRICH_ENRICH_H

#include "formats/read/input.h"
#include "formats/record/flow.h"

struct enrich_options {
    string_array sets;   /* GMT files */
    const char *map;     /* a table of probes and their genes, or NULL */
    const char *samples; /* a table of samples and their annotations, or NULL */
    size_t min_size, max_size;
    double fdr;
    const struct read_options *reading; /* of the samples; the other files take only the encoding */
};

/* Reads the files, and adds its columns and tables to `head`, which must outlive the enricher. */
struct enricher *enricher_create(struct head *head, const struct enrich_options *options);
void enricher_add_steps(struct enricher *enricher, struct flow *flow);

/* Once the flow has run, puts the table `enrichment` in the tail, and frees the enricher. */
void enricher_finish(struct enricher *enricher, struct tail *tail);

#endif
