#include "lib/modules/search.h"

#include "lib/base/random.h"
#include "lib/base/team.h"
#include "lib/modules/choose.h"
#include "lib/modules/level.h"
#include "lib/modules/profile.h"

enum { FEWEST_COLS = 5, USUAL_MIN_COLS = 3 };

/* Of more columns than this, a sample is searched. */
enum { SAMPLE_COLS = 5000 };

/* A dense matrix of so many columns, and so many for each row, probably has its genes in them. */
enum { WIDE_COLS = 1000, WIDE_COLS_PER_ROW = 5 };

/* The search under the first modules gets one seed for so many of the first search. */
enum { SEEDS_PER_SECOND_SEED = 3 };

/* The rows of a candidate with this score have been explored, and seed nothing more together. */
#define EXPLORED_SCORE 50

/* A candidate must beat MARGIN + SHUFFLED_FACTOR * the best score in the shuffled matrix. */
#define MARGIN 20
#define SHUFFLED_FACTOR 1.5

/* Over all three searches: a round's steps, and one core's time to pair an entry with a row. */
#define STEPS_PER_SEED 0.3
#define PAIRING_SECONDS 1e-11

struct search {
    struct module_options options;
    const struct table *matrix;
    index_array cols; /* that are searched */
    size_t min_cols;  /* among those */
    struct zscores z;
    struct multiplier multiplier;
    struct module_search *result;
};

/* Marks the rows of the candidates from `first` on. */
static void mark_explored(bool *explored, const module_array *candidates, size_t first)
{
    for (size_t c = first; c < candidates->count; c++)
        for (size_t i = 0;
             candidates->at[c].score > EXPLORED_SCORE && i < candidates->at[c].rows.count; i++)
            explored[candidates->at[c].rows.at[i]] = true;
}

/* Fills a round with at most `most` seeds from `*next` on, and counts them. */
static size_t take_seeds(const struct seed **round, size_t most, const seed_array *seeds,
                         size_t *next, const bool *explored)
{
    size_t count = 0;

    for (; count < most && *next < seeds->count; ++*next)
        if (!explored[seeds->at[*next].rows[0]] || !explored[seeds->at[*next].rows[1]])
            round[count++] = &seeds->at[*next];
    return count;
}

/* Grows so many seeds of z as it stands, and adds the candidates of that model. */
static void grow(struct search *search, size_t budget, enum module_model model,
                 module_array *candidates)
{
    const struct zscores *z = &search->z;
    seed_array seeds = seeds_find(z, search->min_cols, &search->multiplier);
    struct levels *levels =
        levels_create(z, search->options.min_rows, search->min_cols, &search->multiplier);
    struct profiles *profiles = model == MODEL_LEVEL ? NULL : profiles_create(z);
    bool *explored = memory_zeroed(z->rows.count, sizeof *explored);
    const struct seed *round[ROUND_SEEDS];

    for (size_t next = 0, count;
         budget && next < seeds.count && multiplier_check(&search->multiplier); budget -= count) {
        size_t known = candidates->count;
        module_array grown = {0};
        count = take_seeds(round, MIN(budget, ROUND_SEEDS), &seeds, &next, explored);
        levels_grow(levels, round, count, &grown);
        if (profiles)
            profiles_grow(profiles, &grown, candidates);
        if (model != MODEL_PROFILE) {
            array_append(candidates, grown.at, grown.count);
            grown.count = 0;
        }
        modules_free(&grown);
        mark_explored(explored, candidates, known);
    }
    if (profiles)
        profiles_free(profiles);
    levels_free(levels);
    seeds_free(&seeds);
    free(explored);
}

/* The search is as long as the real one, or its best score would be too easy to beat. */
static double find_score_to_beat(struct search *search)
{
    module_array candidates = {0};
    double best = 0;

    progress("searching a shuffled matrix");
    zscores_load(&search->z, search->matrix, &search->cols, &search->options.seed);
    grow(search, search->options.seeds, search->options.model, &candidates);
    for (size_t c = 0; c < candidates.count; c++)
        best = fmax(best, candidates.at[c].score);
    modules_free(&candidates);
    return MARGIN + SHUFFLED_FACTOR * best;
}

static void drop_weak(const struct search *search, module_array *candidates)
{
    size_t kept = 0;

    for (size_t c = 0; c < candidates->count; c++) {
        struct module *module = &candidates->at[c];
        if (module->score > search->result->score_to_beat && module->cols.count >= search->min_cols)
            candidates->at[kept++] = *module;
        else
            module_free(module);
    }
    candidates->count = kept;
}

/* Strong modules hide weaker ones in the same rows. */
static void look_underneath(struct search *search, module_array *candidates)
{
    module_array first = modules_choose(candidates, search->z.rows.count, MOST_DIRECTIONS);
    size_t known = candidates->count;

    progress("searching under the first %zu module%s", first.count, PLURAL(first.count));
    zscores_remove(&search->z, &first);
    if (search->z.freedom)
        grow(search, divide_up(search->options.seeds, SEEDS_PER_SECOND_SEED), MODEL_LEVEL,
             candidates);
    for (size_t c = known; c < candidates->count; c++)
        candidates->at[c].underneath = true;
    drop_weak(search, candidates);
    modules_free(&first);
}

/* Small modules take part in the choice, or looser copies of them would take their place. */
static void keep_wanted(module_array *modules, const struct module_options *options)
{
    size_t kept = 0;

    for (size_t c = 0; c < modules->count; c++)
        if (kept < options->top && modules->at[c].rows.count >= options->min_rows)
            modules->at[kept++] = modules->at[c];
        else
            module_free(&modules->at[c]);
    if (!modules->count)
        warn("found no module that stands out from a shuffled copy of the matrix; more --seeds may "
             "find a small one, and if the samples are its rows, use --transpose");
    else if (!kept)
        warn("found only modules of fewer than %zu rows; see --min-rows", options->min_rows);
    modules->count = kept;
}

static void warn_of_shifted_samples(const module_array *modules, size_t rows)
{
    for (size_t c = 0; c < modules->count; c++) {
        const struct module *module = &modules->at[c];
        size_t lowered = 0;
        for (size_t i = 0; i < module->rows.count; i++)
            lowered += module->weights.at[i] < 0;
        if (2 * MAX(lowered, module->rows.count - lowered) <= rows)
            continue;
        warn("module %zu moves most of the rows the same way, as when samples differ in depth or "
             "brightness; --counts evens that out, if the values are not yet logarithms",
             c + 1);
        return;
    }
}

static bool check_variation(const struct search *search)
{
    size_t varying = 0;

    for (size_t i = 0; i < search->z.rows.count; i++)
        varying += search->z.deviations[i] > 0;
    if (!varying)
        return fail("every row is constant, so there is no module to find");
    return varying >= search->options.min_rows ||
           fail("only %zu row%s not constant, and a module has at least %zu; see --min-rows",
                varying, varying == 1 ? " is" : "s are", search->options.min_rows);
}

static bool run(void *context)
{
    struct search *search = context;
    struct module_search *result = search->result;
    module_array candidates = {0};

    result->score_to_beat = find_score_to_beat(search);
    if (!multiplier_check(&search->multiplier) || !check_variation(search))
        return false;
    progress("searching the matrix");
    zscores_load(&search->z, search->matrix, &search->cols, NULL);
    grow(search, search->options.seeds, search->options.model, &candidates);
    drop_weak(search, &candidates);
    if (candidates.count && search->options.model != MODEL_PROFILE)
        look_underneath(search, &candidates);
    if (!multiplier_check(&search->multiplier)) {
        modules_free(&candidates);
        return false;
    }
    result->candidates = candidates.count;
    result->modules = modules_choose(&candidates, search->z.rows.count, SIZE_MAX);
    keep_wanted(&result->modules, &search->options);
    warn_of_shifted_samples(&result->modules, search->z.rows.count);
    if (search->cols.count < matrix_width(search->matrix))
        levels_place(&result->modules, &search->z, search->matrix, search->options.min_cols);
    modules_free(&candidates);
    return true;
}

/* Fills in what depends on the matrix. */
static bool settle_options(struct module_options *options, const struct table *matrix)
{
    size_t rows = matrix->records.count, cols = matrix_width(matrix);

    if (cols < FEWEST_COLS)
        return fail("the matrix has only %zu sample%s, and it takes %d to tell a module from "
                    "chance; if the samples are its rows, use --transpose",
                    cols, PLURAL(cols), FEWEST_COLS);
    if (rows < options->min_rows)
        return fail("the matrix has only %zu row%s, and a module has at least %zu; see --min-rows",
                    rows, PLURAL(rows), options->min_rows);
    if (options->min_cols > cols / 2)
        return fail_usage("a module has at most half of the %zu columns, so --min-cols can be at "
                          "most %zu",
                          cols, cols / 2);
    if (!matrix_is_sparse(matrix) && cols >= MAX(WIDE_COLS, WIDE_COLS_PER_ROW * rows))
        warn("took the %zu rows for genes and the %zu columns for samples; --transpose swaps them",
             rows, cols);
    if (!options->min_cols)
        options->min_cols = MIN(USUAL_MIN_COLS, cols / USUAL_MIN_COLS);
    if (!matrix_is_sparse(matrix) && cols >= PROFILE_MATRIX_COLS && cols <= SAMPLE_COLS)
        return true;
    if (options->model == MODEL_PROFILE)
        return fail_usage("--model profile needs a dense matrix of %d to %d columns",
                          PROFILE_MATRIX_COLS, SAMPLE_COLS);
    options->model = MODEL_LEVEL;
    return true;
}

static void sample_columns(struct search *search, size_t cols)
{
    struct random random = random_start(search->options.seed, UINT64_MAX);
    uint64_t *marks = memory_zeroed(bits_words(cols), sizeof *marks);
    size_t count = MIN(cols, SAMPLE_COLS), min_cols = search->options.min_cols;

    random_subset(&random, cols, count, marks, array_resize(&search->cols, count));
    search->min_cols = MAX(min_cols * count / cols, MIN(min_cols, USUAL_MIN_COLS));
    free(marks);
}

/* A round's sums count as a product of its usual number of sets, as deep as would take as long. */
static double estimate_saving(const struct search *search)
{
    const struct lines *rows = &search->z.rows;
    size_t entries = rows->starts ? rows->starts[rows->count] : 0;
    size_t depth = rows->starts ? entries / rows->count : rows->length / 2;
    double steps = STEPS_PER_SEED * (double)search->options.seeds;

    return steps * multiplier_saving(ROUND_SEEDS / 2, depth, rows->count) +
           PAIRING_SECONDS * (double)entries * (double)seeds_rows(&search->z);
}

bool modules_find(struct module_search *result, const struct table *matrix,
                  const struct module_options *options)
{
    struct search search = {*options, matrix, .result = result};

    if (!settle_options(&search.options, matrix))
        return false;
    sample_columns(&search, matrix_width(matrix));
    *result = (struct module_search){.searched_cols = search.cols.count};
    zscores_init(&search.z, matrix, &search.cols);
    multiplier_init(&search.multiplier, options->device, estimate_saving(&search));
    bool ok = team_run(run, &search);
    multiplier_end(&search.multiplier);
    zscores_free(&search.z);
    array_free(&search.cols);
    return ok;
}
