/* Finds the matrix's rows among the genes of the sets, by their own names or through a map. */
#include "lib/base/number.h"
#include "lib/enrich/lookup_table.h"
#include "lib/enrich/universe.h"

/* Case is ignored if that matches over this many times the names, as for mice in capitals. */
enum { CASE_GAIN = 2 };

struct matcher {
    struct gene_sets sets;
    struct dictionary capitals; /* the sets' genes in capitals... */
    index_array originals;      /* ...and their own codes */
    struct dictionary names;    /* of the rows, each once */
    index_array name_of;        /* for each row; NO_ITEM if it has none */
    struct table *map;          /* or NULL */
    size_t probe_column, gene_column;
    byte_array spelling, digits;
};

/* One way to match the rows' names, and its outcome. */
struct matching {
    bool mapped, any_case;
    uint32_t *genes; /* for each name, a code or NO_ITEM */
    size_t count;
};

static struct text in_capitals(struct matcher *self, struct text name)
{
    char *letters = array_resize(&self->spelling, name.length);

    for (size_t i = 0; i < name.length; i++)
        letters[i] = (char)(is_ascii_letter(name.at[i]) ? name.at[i] & ~' ' : name.at[i]);
    return (struct text){letters, name.length};
}

static uint32_t find_gene(struct matcher *self, struct text name, bool any_case)
{
    size_t code = dictionary_find(&self->sets.genes, name);

    if (code != DICTIONARY_ABSENT)
        return (uint32_t)code;
    if (any_case)
        code = dictionary_find(&self->capitals, in_capitals(self, name));
    return code == DICTIONARY_ABSENT ? NO_ITEM : self->originals.at[code];
}

/*
 * The first of "A /// B" that is in a set. A probe is one measurement, and if it counted for each
 * gene of a family, it would enrich that family's terms all by itself.
 */
static uint32_t find_first_gene(struct matcher *self, struct text list, bool any_case)
{
    static const char between[] = "///";

    for (;;) {
        const char *end =
            list.length ? memmem(list.at, list.length, between, strlen(between)) : NULL;
        struct text first = {list.at, end ? (size_t)(end - list.at) : list.length};
        uint32_t gene = find_gene(self, gene_without_version(text_trim(first)), any_case);
        if (gene != NO_ITEM || !end)
            return gene;
        list = (struct text){end + strlen(between), list.length - first.length - strlen(between)};
    }
}

/* The code among the rows' names of the probe in a record of the map. */
static size_t probe_at(struct matcher *self, size_t row)
{
    struct text probe = lookup_table_cell(self->map, self->probe_column, row, &self->digits);

    return dictionary_find(&self->names, gene_without_version(probe));
}

static struct text gene_at(struct matcher *self, size_t row)
{
    return lookup_table_cell(self->map, self->gene_column, row, &self->digits);
}

static struct matching match(struct matcher *self, bool mapped, bool any_case)
{
    uint32_t *genes = memory_zeroed(self->names.count, sizeof *genes);
    size_t count = 0;

    for (size_t i = 0; i < self->names.count; i++) {
        struct text name = dictionary_text(&self->names, i);
        bool numbered_probe = self->map && number_parse_count(name); /* and so no Entrez id */
        genes[i] = mapped || numbered_probe ? NO_ITEM : find_first_gene(self, name, any_case);
    }
    for (size_t row = 0; mapped && row < self->map->records.count; row++) {
        size_t name = probe_at(self, row);
        if (name != DICTIONARY_ABSENT && genes[name] == NO_ITEM)
            genes[name] = find_first_gene(self, gene_at(self, row), any_case);
    }
    for (size_t i = 0; i < self->names.count; i++)
        count += genes[i] != NO_ITEM;
    return (struct matching){mapped, any_case, genes, count};
}

/* Takes the rival if it matches over `gain` times as many, and frees the loser. */
static void prefer(struct matching *best, struct matching rival, size_t gain)
{
    if (rival.count > gain * best->count)
        SWAP(struct matching, *best, rival);
    free(rival.genes);
}

static struct matching match_best(struct matcher *self, bool map_is_given)
{
    struct matching best = match(self, self->map, false);

    prefer(&best, match(self, self->map, true), CASE_GAIN);
    if (self->map && !map_is_given) {
        prefer(&best, match(self, false, false), 1);
        prefer(&best, match(self, false, true), CASE_GAIN);
    }
    return best;
}

static void index_names(struct matcher *self, const struct table *matrix)
{
    const struct column *first = matrix->schema.count ? batch_column(&matrix->records, 0) : NULL;
    byte_array *label = &self->digits;

    for (size_t row = 0; row < matrix->records.count; row++) {
        label->count = 0;
        if (first && !column_is_missing(first, row))
            table_label(matrix, row, label);
        struct text name = gene_without_version((struct text){label->at, label->count});
        array_push(&self->name_of,
                   name.length ? (uint32_t)dictionary_add(&self->names, name) : NO_ITEM);
    }
    for (size_t code = 0; code < self->sets.genes.count; code++) {
        struct text gene = in_capitals(self, dictionary_text(&self->sets.genes, code));
        if (dictionary_add(&self->capitals, gene) == self->originals.count)
            array_push(&self->originals, (uint32_t)code);
    }
}

/* A header does no harm among the records, whereas a first record would be lost as a header. */
static bool load_map(struct matcher *self, const struct head *head,
                     const struct enrich_options *options)
{
    struct read_options reading = {.encoding = options->reading->encoding, .header = HEADER_ABSENT};
    struct table *probes = side_data_find(&head->side_data, "probes");

    if (!options->map) {
        self->map = probes && probes->schema.count > 1 ? table_share(probes) : NULL;
        self->gene_column = 1;
        return true;
    }
    if (!(self->map = lookup_table_read(options->map, &reading)))
        return false;
    self->probe_column = lookup_table_find_column(self->map, &self->names, NO_COLUMN);
    self->gene_column = lookup_table_find_column(self->map, &self->sets.genes, self->probe_column);
    return true;
}

/* Shows a name from each file. */
static bool fail_unmatched(struct matcher *self, const struct enrich_options *options)
{
    const char *file = source_name(options->sets.at[0]);
    struct text wanted = dictionary_text(&self->sets.genes, 0);

    if (!self->names.count)
        return fail("the matrix's rows have no names, and %s lists genes such as '%.*s'", file,
                    TEXT_ARGS(wanted));
    for (size_t row = 0; self->map && row < self->map->records.count; row++) {
        size_t probe = probe_at(self, row);
        struct text gene = gene_at(self, row);
        if (probe != DICTIONARY_ABSENT && gene.length)
            return fail("no row of the matrix is in a gene set: its row '%.*s' is the gene '%.*s', "
                        "and %s has names like '%.*s'; use sets for this species, or another --map",
                        TEXT_ARGS(dictionary_text(&self->names, probe)), TEXT_ARGS(gene), file,
                        TEXT_ARGS(wanted));
    }
    struct text own = dictionary_text(&self->names, 0);
    if (!options->map)
        return fail("no row of the matrix is in a gene set: it has names like '%.*s', and %s has "
                    "names like '%.*s'; --map FILE turns the one kind into the other",
                    TEXT_ARGS(own), file, TEXT_ARGS(wanted));
    struct text probe = lookup_table_cell(self->map, self->probe_column,
                                          self->map->records.count - 1, &self->digits);
    return fail("no row of the matrix has a gene in %s: the matrix has names like '%.*s', and that "
                "file has names like '%.*s'",
                source_name(options->map), TEXT_ARGS(own), TEXT_ARGS(probe));
}

/* Numbers the genes in the order of their first rows. Gives each gene's item, or NO_ITEM. */
static uint32_t *number_genes(struct universe *universe, struct table *names,
                              const struct matcher *self, const uint32_t *genes)
{
    uint32_t *items = memory_zeroed(self->sets.genes.count, sizeof *items);

    for (size_t gene = 0; gene < self->sets.genes.count; gene++)
        items[gene] = NO_ITEM;
    for (size_t row = 0; row < self->name_of.count; row++) {
        uint32_t gene = self->name_of.at[row] == NO_ITEM ? NO_ITEM : genes[self->name_of.at[row]];
        if (gene != NO_ITEM && items[gene] == NO_ITEM) {
            items[gene] = (uint32_t)universe->size++;
            table_add_label(names, dictionary_text(&self->sets.genes, gene));
        }
        array_push(&universe->item_of, gene == NO_ITEM ? NO_ITEM : items[gene]);
        universe->matched += gene != NO_ITEM;
    }
    return items;
}

static bool keep_sets(struct term_list *kept, const struct term_list *sets, const uint32_t *items,
                      const struct enrich_options *options)
{
    for (const struct term *set = sets->list.at; set < sets->list.at + sets->list.count; set++) {
        size_t start = kept->members.count;
        for (size_t k = 0; k < set->size; k++)
            if (items[term_list_members(sets, set)[k]] != NO_ITEM)
                array_push(&kept->members, items[term_list_members(sets, set)[k]]);
        size_t size = kept->members.count - start;
        if (size < options->min_size || size > options->max_size)
            kept->members.count = start;
        else
            term_list_end(kept, dictionary_text(&sets->words, set->name),
                          dictionary_text(&sets->words, set->description), start);
    }
    return kept->list.count;
}

/* The genes that a map gives for the rows, by which a report can name them. */
static struct table *table_of_probes(struct matcher *self, const struct table *matrix)
{
    struct table *table = table_create_labels("probes");
    struct field *field = schema_add(&table->schema, "gene", TYPE_STRING, ROLE_ANNOTATION);
    struct column *genes = batch_reset_column(&table->records, 1, field);
    size_t *records = memory_zeroed(self->names.count, sizeof *records); /* of the map, from 1 */

    for (size_t row = self->map->records.count; row; row--) {
        size_t name = probe_at(self, row - 1);
        if (name != DICTIONARY_ABSENT && gene_at(self, row - 1).length)
            records[name] = row;
    }
    for (size_t row = 0; row < self->name_of.count; row++) {
        if (self->name_of.at[row] == NO_ITEM || !records[self->name_of.at[row]])
            continue;
        column_add_text(genes, gene_at(self, records[self->name_of.at[row]] - 1));
        table_copy_label(table, matrix, row);
    }
    free(records);
    return table;
}

static bool build(struct universe *universe, struct table *names, struct matcher *self,
                  const struct enrich_options *options)
{
    struct matching best = match_best(self, options->map);
    uint32_t *items = number_genes(universe, names, self, best.genes);
    bool any = keep_sets(&universe->terms, &self->sets.terms, items, options);

    free(best.genes);
    free(items);
    if (!best.count)
        return fail_unmatched(self, options);
    if (!any)
        return fail("%zu of the %zu rows match a gene set, but no set has from %zu to %zu of their "
                    "genes; change --min-size or --max-size",
                    universe->matched, self->name_of.count, options->min_size, options->max_size);
    note("%zu of the %zu rows match a gene set%s%s; testing %zu of the %zu sets among %zu genes",
         universe->matched, self->name_of.count,
         best.mapped && !options->map ? ", by their probes' genes" : "",
         best.any_case ? ", if case is ignored" : "", universe->terms.list.count,
         self->sets.terms.list.count, universe->size);
    return true;
}

bool universe_of_genes(struct universe *universe, struct table *names, const struct table *matrix,
                       struct head *head, const struct enrich_options *options)
{
    struct matcher self = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < options->sets.count; i++)
        ok = gene_sets_read(&self.sets, options->sets.at[i], options->reading->encoding);
    index_names(&self, matrix);
    ok = ok && load_map(&self, head, options) && build(universe, names, &self, options);
    if (ok && options->map && !side_data_find(&head->side_data, "probes"))
        side_data_put(&head->side_data, table_of_probes(&self, matrix));
    gene_sets_free(&self.sets);
    dictionary_free(&self.capitals);
    array_free(&self.originals);
    dictionary_free(&self.names);
    array_free(&self.name_of);
    table_release(self.map);
    array_free(&self.spelling);
    array_free(&self.digits);
    return ok;
}
