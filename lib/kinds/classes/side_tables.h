/*
 * The side tables of a stored model of classes: `target` (name), `classes` (name), `attributes`
 * (name, kind) and `values` (name, attribute), which has each category's values in turn. A model
 * that tests dates or times also has `dates`.
 */
#ifndef ADIT_KINDS_CLASSES_SIDE_TABLES_H
#define ADIT_KINDS_CLASSES_SIDE_TABLES_H

#include "lib/features/binding.h"

/* The table `classes`, which labels a vector over them. */
struct table *class_labels(const struct dictionary *classes);

/* A table of names with a second column of text, and a way to fill it. */
struct table *pairs_create(const char *name, const char *second);
void pairs_add(struct table *pairs, struct text name, const char *second);

/*
 * Puts `attributes` and `dates` in the head, and gives `values`. For each feature, `first_values`
 * gets the place where its values start.
 */
struct table *attributes_store(struct head *head, const struct model_feature *features,
                               size_t count, index_array *first_values);

/* Fails unless there is such a table, and its first `width` columns are text. */
bool side_table_check(const struct table *table, const char *name, size_t width);

/* Reads the name of the target, and the classes from their labels. */
bool classes_load(const struct head *head, const struct table *labels, char **target,
                  struct dictionary *classes);

struct stored_attribute {
    struct text name;
    enum feature_kind kind;
    struct date_reading dates;
    struct dictionary values; /* for the model to take over */
    uint32_t first_value;     /* in the table `values` */
    uint32_t value_count;
};

/* Start with a zeroed one. */
struct stored_attributes {
    ARRAY(struct stored_attribute) list;
    struct dictionary names;
};

/* Trusts none of it. */
bool attributes_load(struct stored_attributes *attributes, const struct head *head,
                     const struct table *values);

/* The place of the attribute that a node tests. */
bool attributes_find(const struct stored_attributes *attributes, struct text name, uint32_t *place);

/* Turns a place in the table `values` into the code of one of this attribute's values. */
bool attribute_find_value(const struct stored_attribute *attribute, uint32_t place, uint32_t *code);

void attributes_free(struct stored_attributes *attributes);

#endif
