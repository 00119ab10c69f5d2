#include "lib/gmdh/shapes.h"

#include "lib/gmdh/rounds.h"

/* The log link must lower J by 1 for so many rows, and a formula must lower the line's by this. */
enum { ROWS_A_LOG_GAIN = 50, LEAST_GAIN = 6 };

/* After the opening rounds, a link is given up if it trails by 1 for so many rows, and by this. */
enum { ROWS_A_LEAD = 50, LEAST_LEAD = 50 };

/* The gain must also be spread over the rows, by this t, unless it leaves so little error. */
#define LEAST_T 2.5
#define TINY_SHARE 0.01

/* A held value may leave the fitted range by this share of it. */
#define MARGIN 0.25

/* A series may also go on by so many times as far as it did in the validation rows. */
enum { TREND_SPANS = 8 };

/* A solution with its errors in the sample: in the target's standardised units, and weighted. */
struct contender {
    struct solution solution;
    enum link link;
    struct rounds *rounds; /* that find it; NULL for the line */
    double *squares;
    double error;
    double criterion;
};

struct contest {
    struct terms *terms;
    struct sample *sample;
    struct weighting weighting; /* for gaps alone */
    const index_array *line;
    const struct bins *bins;
};

static void set_link(const struct contest *contest, enum link link, struct weighting *weighting)
{
    struct formula *formula = contest->terms->inputs->formula;

    formula->link = link;
    weighting->per_target = link == LINK_LOG ? 1 / formula->inputs.at[TARGET_INPUT].centre : 0;
    page_weigh(contest->sample->page, weighting);
}

/* It leaves the identity link. */
static void judge(struct contest *contest, struct contender *contender)
{
    const struct sample *sample = contest->sample;
    const struct inputs *inputs = contest->terms->inputs;
    const double *targets = page_cells(sample->page, TARGET_SOURCE);
    const index_array *terms = &contender->solution.terms;
    double *squares = contender->squares =
        memory_resize(contender->squares, sample->count, sizeof *squares);

    contender->error = 0;
    solution_sample_residuals(&contender->solution, contest->terms, sample, squares);
    set_link(contest, LINK_IDENTITY, &contest->weighting);
    for (size_t row = 0; row < sample->count; row++) {
        double error = squares[row];
        if (contender->link == LINK_LOG)
            error = targets[row] / inputs_scale(inputs, TARGET_INPUT) *
                    expm1(-error * inputs_scale(inputs, LOG_TARGET_INPUT));
        contender->error += squares[row] = sample_weight(sample, row) * error * error;
    }
    double rows = (double)sample->count;
    contender->criterion = rows * log(fmax(contender->error / rows, ERROR_FLOOR * ERROR_FLOOR));
    for (size_t i = 0; i < terms->count; i++)
        contender->criterion += term_cost(contest->terms, terms->at[i], sample->count);
}

static void advance(struct contest *contest, struct contender *contender, bool opening)
{
    set_link(contest, contender->link, &contest->weighting);
    if (!contender->rounds)
        contender->rounds =
            rounds_start(contest->terms, contest->line, contest->sample, contest->bins);
    rounds_run(contender->rounds, opening, &contender->solution);
    if (contender->link == LINK_LOG)
        solution_rescale(&contender->solution, contest->terms, contest->sample);
    judge(contest, contender);
    detail("the %s link has %zu terms and J %.1f", link_names[contender->link],
           contender->solution.terms.count, contender->criterion);
}

static void contender_free(struct contender *contender)
{
    rounds_free(contender->rounds);
    solution_free(&contender->solution);
    free(contender->squares);
}

static struct contender search_links(struct contest *contest)
{
    double rows = (double)contest->sample->count;
    double clear = fmax(rows / ROWS_A_LEAD, LEAST_LEAD);
    struct contender plain = {.link = LINK_IDENTITY};
    struct contender logged = {.link = LINK_LOG};

    if (!source_suits_log(&contest->terms->inputs->formula->sources.at[TARGET_SOURCE])) {
        advance(contest, &plain, false);
        return plain;
    }
    advance(contest, &plain, true);
    advance(contest, &logged, true);
    double lead = plain.criterion - logged.criterion - rows / ROWS_A_LOG_GAIN;
    if (lead < clear)
        advance(contest, &plain, false);
    if (lead > -clear)
        advance(contest, &logged, false);
    if (logged.criterion < plain.criterion - rows / ROWS_A_LOG_GAIN)
        SWAP(struct contender, plain, logged);
    contender_free(&logged);
    return plain;
}

static bool beats_line(const struct contender *formula, const struct contender *line, size_t rows)
{
    double sum = 0;
    double squares = 0;

    for (size_t row = 0; row < rows; row++) {
        double gain = line->squares[row] - formula->squares[row];
        sum += gain;
        squares += gain * gain;
    }
    return formula->criterion < line->criterion - LEAST_GAIN &&
           (sum > LEAST_T * sqrt(squares) || formula->error < TINY_SHARE * line->error);
}

static void search_sample(index_array *better, const struct solution *line, struct contest *contest,
                          struct rows *rows)
{
    size_t count = contest->sample->count;
    struct contender straight = {.solution = *line};

    judge(contest, &straight);
    detail("the line has %zu terms and J %.1f", line->terms.count, straight.criterion);
    struct contender best = search_links(contest);
    if (beats_line(&best, &straight, count)) {
        SWAP(index_array, *better, best.solution.terms);
        set_link(contest, better->count ? best.link : LINK_IDENTITY, &rows->weighting);
        rows_split_anew(rows);
    }
    contender_free(&best);
    free(straight.squares);
}

bool shapes_search(index_array *better, const struct solution *line, struct terms *terms,
                   struct rows *rows, struct sample *sample)
{
    index_array binned = {0};
    index_array sampled = {0};
    struct bins bins;
    struct contest contest = {terms, sample, rows->weighting, &line->terms, &bins};
    bool ok = bins_choose_sources(&binned, line, terms, rows);

    array_append(&sampled, binned.at, binned.count);
    terms_list_sources(terms, &line->terms, &sampled);
    if (ok && binned.count && (ok = sample_take(sample, rows, &sampled))) {
        sample_keep_logs(sample, terms->inputs->formula);
        bins_cut(&bins, sample, terms->inputs, &binned);
        bool is_wide = rows->sources.count - FIRST_SOURCE > USUAL_SOURCES;
        if (!is_wide || line->terms.count > USUAL_SOURCES ||
            rounds_can_better(terms, &line->terms, sample, &bins))
            search_sample(better, line, &contest, rows);
        bins_free(&bins);
    }
    array_free(&binned);
    array_free(&sampled);
    return ok;
}

/* A range that starts at 0 or above keeps half of that distance, unless the series is falling. */
static struct limits widened(const struct inputs *inputs, size_t source)
{
    struct limits range = inputs->formula->sources.at[source].range;
    const struct source_facts *facts = &inputs->sources[source];
    double margin = MARGIN * (range.high - range.low);
    double low = fmax(range.low - margin, range.low >= 0 ? range.low / 2 : -INFINITY);

    return (struct limits){fmax(low - TREND_SPANS * facts->fall, range.low >= 0 ? 0 : -INFINITY),
                           range.high + margin + TREND_SPANS * facts->rise};
}

void shapes_hold(const struct terms *terms, const index_array *chosen)
{
    struct formula *formula = terms->inputs->formula;

    for (size_t i = 0; i < chosen->count; i++) {
        size_t degree = term_degree(terms, chosen->at[i]);
        for (size_t f = 0; f < degree; f++) {
            const struct formula_input *input = term_input(terms, chosen->at[i], f);
            struct formula_source *source = &formula->sources.at[input->source];
            if (shape_is_linear(input->shape) ? degree == 1 && formula->link == LINK_IDENTITY
                                              : degree == 1 || input->shape != SHAPE_LOG)
                continue;
            source->limits = widened(terms->inputs, input->source);
            formula->limits = widened(terms->inputs, TARGET_SOURCE);
        }
    }
}
