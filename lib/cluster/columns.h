/* Which columns of the records are clustered, and what they are taken for. */
#ifndef ADIT_CLUSTER_COLUMNS_H
#define ADIT_CLUSTER_COLUMNS_H

#include "lib/cluster/dataset.h"
#include "lib/features/matrix.h"

/* Gives their matrix, and says in `dataset` whether they are documents, embeddings or measurements.
 */
struct table *columns_read(struct dataset *dataset, struct table *records,
                           const struct dataset_options *options);

#endif
