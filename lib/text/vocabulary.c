#include "lib/text/vocabulary.h"

#include "lib/base/number.h"

enum { TERM_NAME, TERM_STEM, TERM_DOCUMENTS, TERM_IDF };

/* With fewer documents than this, the default limits would leave too little, and are lifted. */
enum { FEW_DOCUMENTS = 20 };

/* The default of --max-df. A main topic's own word may be in over half of the documents. */
#define MOST_WITHOUT_STOP_WORDS 0.9
#define MOST_WITH_STOP_WORDS 0.5

/* So that 7% of 100 documents is 7, whichever way the product rounds. */
#define SLACK 1e-9

typedef ARRAY(const struct stem *) stem_list;

bool df_limit_parse(const char *text, void *limit)
{
    struct text digits = text_of(text);
    bool percent = digits.length && text[digits.length - 1] == '%';

    digits.length -= percent;
    struct number number = number_parse(digits);
    bool count = !percent && number.spelling == SPELLING_INTEGER;
    double value = percent ? number.real / 100 : number.real;
    *(struct df_limit *)limit = (struct df_limit){count ? DF_COUNT : DF_SHARE, value};
    return (number_is_plain(number) && value >= 0 && (count || value <= 1)) ||
           fail("expected a number of documents, such as 5, or a share, such as 0.5 or 50%%");
}

static double limit_in_documents(struct df_limit limit, size_t documents, double otherwise)
{
    if (limit.unit == DF_DEFAULT)
        return otherwise;
    return limit.unit == DF_SHARE ? limit.value * (double)documents : limit.value;
}

static bool fail_empty(const struct stems *stems, size_t documents, double least, double most)
{
    size_t rare = 0;

    if (!documents)
        return fail("the input holds no documents");
    if (!stems->count)
        return fail("no document has a word of two letters or more that is not a stop word; see "
                    "--stop-words");
    for (size_t s = 0; s < stems->count; s++)
        rare += (double)stems->at[s].documents < least;
    return fail("no term is left: %zu are in fewer than %.0f of the %zu documents, and %zu in more "
                "than %.0f; %s",
                rare, least, documents, stems->count - rare, most,
                !rare                                   ? "raise --max-df"
                : rare == stems->count && least <= most ? "lower --min-df"
                                                        : "lower --min-df or raise --max-df");
}

static int compare_names(const void *a, const void *b)
{
    return text_compare((*(const struct stem *const *)a)->name,
                        (*(const struct stem *const *)b)->name);
}

static struct table *tabulate(const stem_list *kept, size_t documents)
{
    struct table *terms = table_create_labels("terms");
    struct batch *records = &terms->records;

    schema_add(&terms->schema, "stem", TYPE_STRING, ROLE_ANNOTATION);
    schema_add(&terms->schema, "documents", TYPE_INT, ROLE_DATA);
    schema_add(&terms->schema, "idf", TYPE_FLOAT, ROLE_DATA);
    batch_reset(records, &terms->schema);
    for (size_t t = 0; t < kept->count; t++) {
        const struct stem *stem = kept->at[t];
        column_add_text(batch_column(records, TERM_NAME), stem->name);
        column_add_text(batch_column(records, TERM_STEM), stem->text);
        column_add_integer(batch_column(records, TERM_DOCUMENTS), (int64_t)stem->documents);
        column_add_real(batch_column(records, TERM_IDF),
                        log((double)(1 + documents) / (double)(1 + stem->documents)) + 1);
        batch_end_records(records, 1, stem->origin ? stem->origin : t + 1);
    }
    return terms;
}

static void set_terms(struct vocabulary *vocabulary, struct table *terms)
{
    vocabulary->terms = terms;
    vocabulary->idf = batch_column(&terms->records, TERM_IDF)->reals.at;
}

bool vocabulary_choose(struct vocabulary *vocabulary, const struct stems *stems, size_t documents,
                       struct df_limit least, struct df_limit most, bool dropped)
{
    bool few = documents < FEW_DOCUMENTS;
    double share = few ? 1 : dropped ? MOST_WITHOUT_STOP_WORDS : MOST_WITH_STOP_WORDS;
    double low = ceil(limit_in_documents(least, documents, few ? 1 : 2) - SLACK);
    double high = floor(limit_in_documents(most, documents, (double)documents * share) + SLACK);
    stem_list kept = {0};

    for (const struct stem *stem = stems->at; stem < stems->at + stems->count; stem++) {
        array_push(&vocabulary->term_of, NO_TERM);
        if ((double)stem->documents >= low && (double)stem->documents <= high)
            array_push(&kept, stem);
    }
    if (!kept.count)
        return fail_empty(stems, documents, fabs(low), high);
    if (!kept.at[0]->origin)
        qsort(kept.at, kept.count, sizeof *kept.at, compare_names);
    for (size_t t = 0; t < kept.count; t++) {
        vocabulary->term_of.at[kept.at[t] - stems->at] = (uint32_t)t;
        vocabulary->occurrences += kept.at[t]->occurrences;
    }
    set_terms(vocabulary, tabulate(&kept, documents));
    array_free(&kept);
    return true;
}

struct table *vocabulary_find(const struct schema *earlier)
{
    size_t column = schema_find_type(earlier, TYPE_SPARSE, "terms");
    struct table *terms = column == NO_COLUMN ? NULL : earlier->at[column]->labels;

    if (!terms || schema_find_type(&terms->schema, TYPE_STRING, "stem") != TERM_STEM ||
        schema_find_type(&terms->schema, TYPE_FLOAT, "idf") != TERM_IDF)
        return NULL;
    return terms;
}

void vocabulary_adopt(struct vocabulary *vocabulary, struct table *terms)
{
    set_terms(vocabulary, table_share(terms));
}

void vocabulary_match(struct vocabulary *vocabulary, const struct stems *stems)
{
    const struct column *texts = batch_column(&vocabulary->terms->records, TERM_STEM);
    struct dictionary known = {0};
    index_array terms = {0};

    for (uint32_t t = 0; t < texts->count; t++)
        if (dictionary_add(&known, column_text(texts, t)) == terms.count)
            array_push(&terms, t);
    for (size_t s = 0; s < stems->count; s++) {
        size_t code = dictionary_find(&known, stems->at[s].text);
        array_push(&vocabulary->term_of, code < terms.count ? terms.at[code] : NO_TERM);
    }
    dictionary_free(&known);
    array_free(&terms);
}

void vocabulary_free(struct vocabulary *vocabulary)
{
    table_release(vocabulary->terms);
    array_free(&vocabulary->term_of);
}
