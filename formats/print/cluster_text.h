/* What a terminal shows of a clustering: not its records, but what each cluster is about. */
#ifndef ADIT_PRINT_CLUSTER_TEXT_H
#define ADIT_PRINT_CLUSTER_TEXT_H

#include "formats/record/writer.h"

/* From the tables `clusters` and `range`, as moga-cluster has just made them. */
bool cluster_text_write(struct sink sink, const struct head *head);

#endif
