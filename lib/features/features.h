/* Chooses the columns that a miner learns from. How it stores their values is its own affair. */
#ifndef ADIT_FEATURES_FEATURES_H
#define ADIT_FEATURES_FEATURES_H

#include "formats/record/selector.h"

/* What each column of the input is used for. A selector that is not in use has NO_COLUMN. */
struct column_choice {
    const struct schema *schema;
    struct selector name; /* of each row */
    struct selector target;
    struct selector weight; /* of each row; it is among the ignored */
    ARRAY(struct selector) ignored;
};

/*
 * Finds the columns that the user named. If `name` is NULL, the first identifier names the rows,
 * unless it is ignored. The choice must be freed even if this fails.
 */
bool choice_init(struct column_choice *choice, const struct schema *schema, const char *name,
                 const string_array *ignored);

/* Here and below, `entry` is NO_COLUMN for the column as a whole. */
bool choice_ignores(const struct column_choice *choice, size_t column, size_t entry);

/* Whether it is data, and is neither ignored nor in use as the name or the target. */
bool choice_is_input(const struct column_choice *choice, size_t column, size_t entry);
void choice_free(struct column_choice *choice);

/* Names the identifiers that are left out, but for those that anyone would expect to be. */
void choice_report_identifiers(const struct column_choice *choice);

/* Refuses a column that counts under an ordinary heading, as it may be row numbers or data. */
bool choice_check_counters(const struct column_choice *choice);

/* A column of text or numbers, or an entry of a vector. */
struct feature {
    char *name;
    struct selector from;
    bool category; /* it is text, or ids that repeat */
};

typedef ARRAY(struct feature) feature_array;

/* Appends a column that is an input, or those of its entries that are. */
void features_add(feature_array *features, const struct column_choice *choice, size_t column);

/* Fails if two have one name, since results know them by that alone. */
bool features_check_names(const feature_array *features);

struct feature_options {
    const char *target; /* or NULL for the last data column */
    const char *weight; /* or NULL */
    string_array ignored;
};

enum target_kind { TARGET_CLASS, TARGET_NUMBER };

/*
 * Lists what a model learns from: first the target, and then every input that is not a set. The
 * features and the choice must be freed even if this fails.
 */
bool features_choose(feature_array *features, struct column_choice *choice,
                     const struct schema *schema, const struct feature_options *options,
                     enum target_kind kind);
void features_free(feature_array *features);

/* Says that the default target, which has one value, is none. Always false. */
bool fail_constant_target(const char *name);

/* For text that may be numbers. Says how to make it a category, unless the reader's advice does. */
bool fail_doubtful_input(const struct field *field);

/* Whether it is empty, or NA or the like. */
bool cell_marks_missing(struct text cell);

/* Reads a text column as numbers, `step` apart. A cell that marks a missing value is NaN. */
bool column_parse_numbers(const struct batch *batch, size_t column, double *numbers, size_t step);

#endif
