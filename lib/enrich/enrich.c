#include "lib/enrich/enrich.h"

#include "lib/enrich/tester.h"
#include "lib/kinds/biclusters/biclusters.h"
#include "lib/kinds/biclusters/enrichment.h"

/* The rows against the gene sets, or the columns against the annotations. */
struct side_test {
    size_t sets, term, q_value; /* columns of the records */
    struct universe universe;
    size_t first_name; /* of its items, in the table `universe` */
    struct tester *tester;
    struct test_results *results; /* by slot */
};

struct enricher {
    const struct schema *schema;
    struct side_test sides[SIDES];
    struct table *enrichment;
};

static void enricher_free(struct enricher *self)
{
    for (struct side_test *side = self->sides; side < self->sides + SIDES; side++) {
        if (side->tester)
            tester_free(side->tester);
        for (size_t slot = 0; side->results && slot < pipeline_slots(); slot++)
            test_results_free(&side->results[slot]);
        free(side->results);
        array_free(&side->universe.item_of);
        term_list_free(&side->universe.terms);
    }
    table_release(self->enrichment);
    free(self);
}

static bool find_universes(struct enricher *self, struct table *names, struct head *head,
                           const struct enrich_options *options)
{
    struct side_test *rows = &self->sides[SIDE_ROWS];
    struct side_test *cols = &self->sides[SIDE_COLS];
    struct bicluster_sets sets;

    if (!bicluster_sets_find(&sets, &head->schema, "adit-enrich"))
        return false;
    if (head->shard.count)
        return fail("this is one shard, and a merge would lose its terms; run adit-merge first");
    rows->sets = sets.rows;
    cols->sets = sets.cols;
    if (options->sets.count &&
        !universe_of_genes(&rows->universe, names, head->schema.at[sets.rows]->labels, head,
                           options))
        return false;
    cols->first_name = rows->universe.size;
    if (!universe_of_samples(&cols->universe, names, head->schema.at[sets.cols]->labels, head,
                             options))
        return false;
    return rows->universe.size || cols->universe.size ||
           fail_usage("there is nothing to test: give --sets FILE, or --samples FILE, as the "
                      "matrix's columns come with no annotations");
}

static struct table *describe_tests(const struct enricher *self, double fdr)
{
    static const struct column_spec headings[] = {{"side", TYPE_STRING},
                                                  {"names", TYPE_INT},
                                                  {"matched", TYPE_INT},
                                                  {"universe", TYPE_INT},
                                                  {"terms", TYPE_INT},
                                                  {"fdr", TYPE_FLOAT},
                                                  {0}};
    struct table *table = table_create_report("tested", headings);

    for (size_t s = 0; s < SIDES; s++) {
        const struct universe *universe = &self->sides[s].universe;
        if (!universe->size)
            continue;
        column_add_text(batch_column(&table->records, 0), text_of(side_columns[s].set));
        table_add_numbers(table, (double[]){(double)universe->item_of.count,
                                            (double)universe->matched, (double)universe->size,
                                            (double)universe->terms.list.count, fdr});
    }
    return table;
}

struct enricher *enricher_create(struct head *head, const struct enrich_options *options)
{
    struct enricher *self = memory_zeroed(1, sizeof *self);
    struct table *names = table_create_labels("universe");

    enrichment_drop(&head->side_data);
    self->schema = &head->schema;
    self->enrichment = enrichment_create(names);
    bool found = find_universes(self, names, head, options);
    table_release(names);
    if (!found) {
        enricher_free(self);
        return NULL;
    }
    for (size_t s = 0; s < SIDES; s++) {
        struct side_test *side = &self->sides[s];
        side->term = head_put_column(head, side_columns[s].term, TYPE_STRING, ROLE_ANNOTATION);
        side->q_value = head_put_column(head, side_columns[s].q_value, TYPE_FLOAT, ROLE_ANNOTATION);
        side->tester = side->universe.size ? tester_create(&side->universe, options->fdr) : NULL;
        ALLOCATE(side->results, pipeline_slots());
    }
    side_data_put(&head->side_data, describe_tests(self, options->fdr));
    if (!head->rank.column || enrichment_is_q_value(head, head->rank.column))
        head_set_rank(head, side_columns[options->sets.count ? SIDE_ROWS : SIDE_COLS].q_value,
                      false);
    return self;
}

static struct text word_of(const struct side_test *side, size_t code)
{
    return dictionary_text(&side->universe.terms.words, code);
}

static void fill_best(const struct enricher *self, const struct side_test *side,
                      const struct test_results *results, struct batch *batch)
{
    batch_reset_column(batch, side->term, self->schema->at[side->term]);
    struct column *q_values =
        batch_reset_column(batch, side->q_value, self->schema->at[side->q_value]);
    struct column *terms = batch_column(batch, side->term);

    for (size_t row = 0; row < batch->count; row++) {
        if (!side->tester || !results->sets.at[row].count) {
            column_add_missing(terms);
            column_add_missing(q_values);
            continue;
        }
        const struct hit *best = &results->hits.at[results->sets.at[row].first];
        column_add_text(terms, word_of(side, side->universe.terms.list.at[best->term].name));
        column_add_real(q_values, best->q);
    }
}

static bool test_batch(void *context, struct batch *batch, size_t slot)
{
    const struct enricher *self = context;

    for (const struct side_test *side = self->sides; side < self->sides + SIDES; side++) {
        if (side->tester) {
            if (!column_expand(batch_column(batch, side->sets)))
                return false;
            tester_run(side->tester, batch_column(batch, side->sets), slot, &side->results[slot]);
        }
        fill_best(self, side, &side->results[slot], batch);
    }
    return true;
}

static void add_nominal(struct table *table, size_t c, struct text value)
{
    struct column *column = batch_column(&table->records, c);

    if (value.length)
        column_add_integer(column, (int64_t)dictionary_add(&table->schema.at[c]->values, value));
    else
        column_add_missing(column);
}

static void add_hits(struct enricher *self, enum side s, size_t slot, size_t row, int64_t id)
{
    const struct side_test *side = &self->sides[s];
    const struct test_results *results = &side->results[slot];
    const struct set_result *set = &results->sets.at[row];
    struct table *table = self->enrichment;
    struct column *columns = table->records.columns.at;
    size_t next_member = set->first_member;

    for (size_t i = set->first; i < set->first + set->count; i++) {
        const struct hit *hit = &results->hits.at[i];
        const struct term *term = &side->universe.terms.list.at[hit->term];
        column_add_integer(&columns[ENRICHMENT_ID], id);
        add_nominal(table, ENRICHMENT_SIDE, text_of(side_columns[s].set));
        add_nominal(table, ENRICHMENT_TERM, word_of(side, term->name));
        add_nominal(table, ENRICHMENT_DESCRIPTION, word_of(side, term->description));
        column_add_integer(&columns[ENRICHMENT_OVERLAP], hit->overlap);
        column_add_integer(&columns[ENRICHMENT_SIZE], (int64_t)term->size);
        column_add_real(&columns[ENRICHMENT_EXPECTED],
                        (double)(set->drawn * term->size) / (double)side->universe.size);
        column_add_real(&columns[ENRICHMENT_P_VALUE], exp(hit->log_p));
        column_add_real(&columns[ENRICHMENT_Q_VALUE], hit->q);
        uint32_t *members = array_extend(&columns[ENRICHMENT_MEMBERS].indices, hit->overlap);
        for (size_t k = 0; k < hit->overlap; k++)
            members[k] = results->members.at[next_member++] + (uint32_t)side->first_name;
        column_end_list(&columns[ENRICHMENT_MEMBERS], hit->overlap);
    }
    batch_end_records(&table->records, set->count, table->records.count + 1);
}

static bool collect_hits(void *context, struct batch *batch, size_t slot)
{
    struct enricher *self = context;

    for (size_t row = 0; row < batch->count; row++)
        for (enum side s = 0; s < SIDES; s++)
            if (self->sides[s].tester)
                add_hits(self, s, slot, row, enrichment_id(self->schema, batch, row));
    return self->enrichment->records.count <= MAX_TABLE_RECORDS ||
           fail("more than %zu terms are enriched; lower --fdr, or test fewer biclusters",
                MAX_TABLE_RECORDS);
}

void enricher_add_steps(struct enricher *enricher, struct flow *flow)
{
    flow_add_parallel(flow, "test", test_batch, enricher);
    flow_add_ordered(flow, "collect", collect_hits, enricher);
}

void enricher_finish(struct enricher *enricher, struct tail *tail)
{
    enrichment_drop(&tail->side_data);
    tables_add(&tail->side_data.tables, enricher->enrichment);
    enricher_free(enricher);
}
