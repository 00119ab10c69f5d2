/* The layout of a formula's side tables, which adit(5) describes. */
#ifndef ADIT_KINDS_FORMULA_TABLES_H
#define ADIT_KINDS_FORMULA_TABLES_H

#include "lib/kinds/formula/formula.h"

/* A formula with no table `sources` has only the columns before TARGET_LINK and INPUTS_SOURCE. */
enum { TARGET_NAME, TARGET_RECORDS, TARGET_LINK, TARGET_LOW, TARGET_HIGH };
enum {
    INPUTS_NAME,
    INPUTS_KIND,
    INPUTS_COLUMN,
    INPUTS_VALUE,
    INPUTS_LAG,
    INPUTS_CENTRE,
    INPUTS_SCALE,
    INPUTS_SOURCE,
    INPUTS_KNOT
};
enum {
    SOURCES_COLUMN,
    SOURCES_KIND,
    SOURCES_LAG,
    SOURCES_PLACE,
    SOURCES_FILL,
    SOURCES_GAP_ERROR,
    SOURCES_LEAST,
    SOURCES_MOST,
    SOURCES_LOW,
    SOURCES_HIGH
};
enum { VALUES_SOURCE, VALUES_VALUE, VALUES_SHARE };
enum { MEMBERS_INPUT, MEMBERS_VALUE, MEMBERS_NUMBER };
enum { SCALED_TERM, SCALED_COEFFICIENT, SCALED_POWERS };
enum { ERRORS_UP_TO, ERRORS_SHARE, ERRORS_ERROR };

enum formula_table {
    TABLE_TARGET,
    TABLE_SOURCES,
    TABLE_VALUES,
    TABLE_INPUTS,
    TABLE_MEMBERS,
    TABLE_SCALED,
    TABLE_ERRORS,
    FORMULA_TABLES
};

struct table_layout {
    const char *name;
    struct column_spec columns[SOURCES_HIGH + 2];
};

extern const struct table_layout formula_layouts[FORMULA_TABLES];

/* They follow enum feature_kind and enum shape, and end in NULL. */
extern const char *const source_kind_names[];
extern const char *const shape_names[];

static inline struct column *table_cells(const struct table *table, size_t column)
{
    return batch_column(&table->records, column);
}

bool formula_check_scaling(const struct formula *formula, size_t input);

#endif
