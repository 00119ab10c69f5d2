/* One table of options drives parsing, --help, completion and provenance. */
#ifndef ADIT_CLI_OPTIONS_H
#define ADIT_CLI_OPTIONS_H

#include "lib/base/array.h"

/* Set one of the destinations; it gives the option's type. A table ends with a zeroed entry. */
struct option {
    const char *name;
    char letter;
    const char *argument; /* what --help calls it; NULL for a flag */
    const char *help;
    const char *preset; /* the default, as it would be typed */

    bool *flag;
    size_t *count; /* from `least` to `most` */
    size_t *bytes; /* the same, and takes K, M, G and T */
    double *real;  /* the same; NaN unless given or preset */
    const char **string;
    string_array *list;                  /* may be repeated */
    unsigned *choice;                    /* an index into `choices`, which end in NULL */
    bool (*parse)(const char *, void *); /* for any other type: fills `value`, or says why not */

    double least;
    double most; /* 0 for no limit */
    bool or_all; /* a count may be "all", which is SIZE_MAX */
    const char *const *choices;
    void *value;
    const char *hints;                /* words to complete a value with, between blanks */
    const char **(*more_hints)(void); /* those known only at run time, ending in NULL */
    bool repeatable;                  /* a `parse` adds to the earlier values, as a list does */
    bool incidental; /* it does not affect results, so it stays out of the provenance */
};

struct setting {
    const struct option *option;
    const char *value; /* NULL for a flag */
};

/* What options_parse found. All of it points into argv. */
struct arguments {
    ARRAY(const struct option *) options; /* of all tables */
    ARRAY(struct setting) settings;
    string_array operands;
};

/* A name that an earlier table has keeps that meaning. */
void options_add(struct arguments *arguments, const struct option *table);

/* Options and operands may mix, until `--`. A second value adds to the first or is refused, and the
 * same one again is ignored. Names are never abbreviated. */
bool options_parse(struct arguments *arguments, char **argv);
bool options_given(const struct arguments *arguments, const char *name);

/* The name of the first option of this table that was given, or NULL. */
const char *options_find_given(const struct arguments *arguments, const struct option *table);

/* Adds the options in force that affect results, each as --name or --name=value, in table order. */
void options_describe(const struct arguments *arguments, string_array *words);

void options_print_help(const struct arguments *arguments);

/* For completion, a line each: the name, letter, argument and values, with a dot for none. */
void options_print_list(const struct arguments *arguments);

#endif
