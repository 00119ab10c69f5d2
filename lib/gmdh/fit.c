#include "lib/gmdh/fit.h"

#include "lib/base/pipeline.h"
#include "lib/base/team.h"
#include "lib/gmdh/describe.h"
#include "lib/gmdh/gaps.h"
#include "lib/gmdh/pooled.h"
#include "lib/gmdh/screen.h"
#include "lib/gmdh/shapes.h"

enum { MOST_REFITS = 8 };

enum phase {
    MEASURING,
    FORMING,
    SCREENING,
    ITERATING,
    ERRORS,
    SELECTING,
    REFINING,
    SHAPING,
    DESCRIBING,
    PHASES
};

static const char *const phase_names[PHASES] = {
    "standardising", "normal matrices", "screening", "iterations",           "errors",
    "final terms",   "refining",        "shapes",    "intervals and effects"};

struct fit {
    const struct fit_settings *settings;
    struct rows rows;
    struct formula formula;
    struct inputs inputs;
    struct terms terms;
    struct equations equations;
    struct search_history history;
    index_array ranking;
    struct solution solution;
    struct cholesky factor; /* of the solution's terms, unless it is the paper's */
    struct sample sample;
    size_t candidates;

    struct polynomial raw;
    real_array errors; /* of its coefficients */
    struct table *models;
    struct table *effects;

    double seconds[PHASES];
    double since;
};

static void end_phase(struct fit *fit, enum phase phase)
{
    double now = clock_seconds();

    fit->seconds[phase] += now - fit->since;
    fit->since = now;
}

/* Beside the matrices there is a factor: of all the terms, or of the inputs for screening. */
static bool check_memory(const struct fit *fit, double terms)
{
    const struct fit_settings *settings = fit->settings;
    double factored = settings->all_terms ? terms : inputs_expected(&fit->rows.variables);
    double rows = (double)rows_fitted(&fit->rows);
    double matrices = equations_bytes(terms, &fit->rows) +
                      (factored <= rows ? sizeof(double) * factored * factored : 0);
    double search = settings->all_terms ? 0 : search_bytes(terms, fit->terms.forced, settings);
    const char *advice = "--ignore some columns, or use fewer --lags";

    if (matrices + search <= memory_limit())
        return true;
    if (search > matrices && matrices < memory_limit())
        advice = "lower --freedom or --iterations";
    else if (settings->degree > 1 && settings->generator == GENERATOR_EXHAUSTIVE)
        advice = "lower --degree, or use --generator directed";
    if (!(terms < 1e15))
        return fail("over 1e15 terms cannot fit in memory; %s", advice);
    return fail("%.0f terms need %.3g GiB of memory, and there are %.3g; %s", terms,
                (matrices + search) / 1024 / MIB, memory_limit() / 1024 / MIB, advice);
}

static size_t first_degree(const struct fit_settings *settings)
{
    return settings->generator == GENERATOR_DIRECTED ? 1 : settings->degree;
}

static bool check_expected(const struct fit *fit)
{
    return check_memory(
        fit, terms_expected(inputs_expected(&fit->rows.variables), first_degree(fit->settings)));
}

static struct input_facts target_facts(const struct fit *fit)
{
    return fit->inputs.facts.at[TARGET_INPUT];
}

static bool generate_terms(struct fit *fit)
{
    const struct fit_settings *settings = fit->settings;

    if (!inputs_measure(&fit->inputs, &fit->formula, &fit->rows) || !check_expected(fit) ||
        !gaps_find_fills(&fit->inputs, &fit->rows))
        return false;
    fit->terms.inputs = &fit->inputs;
    for (size_t i = 0; i < settings->forced.count; i++)
        if (!terms_force(&fit->terms, settings->forced.at[i], fit->rows.schema))
            return false;
    terms_add_all(&fit->terms, first_degree(settings), !settings->all_terms);
    if (target_facts(fit).constant)
        warn("the target '%s' is constant in the fitted rows", fit->formula.target);
    else if (!terms_count(&fit->terms))
        warn("there is no column to explain '%s' with; for a series, use --lags",
             fit->formula.target);
    end_phase(fit, MEASURING);
    return true;
}

static bool form_equations(struct fit *fit, bool first)
{
    equations_free(&fit->equations);
    if (!check_memory(fit, (double)terms_count(&fit->terms)) ||
        !equations_form(&fit->equations, &fit->terms, &fit->rows))
        return false;
    end_phase(fit, FORMING);
    if (!screen_terms(&fit->equations, &fit->terms, first))
        return false;
    if (first && !fit->settings->all_terms)
        screen_collinear(&fit->equations, &fit->terms);
    end_phase(fit, SCREENING);
    return true;
}

static void choose_final_terms(struct fit *fit, size_t model)
{
    real_array weights = {0};

    history_model_terms(&fit->history, model, &fit->solution.terms, &weights);
    if (!target_facts(fit).constant)
        final_terms_choose(&fit->solution.terms, &fit->equations, fit->terms.forced,
                           fit->settings->max_terms ? fit->settings->max_terms : SIZE_MAX);
    array_free(&weights);
    end_phase(fit, SELECTING);
}

static bool measure_models(struct fit *fit, unsigned parts, const index_array *listed)
{
    return model_errors_measure(&fit->history, parts, listed, &fit->equations, &fit->terms,
                                &fit->rows);
}

/*
 * The paper measures every model in every part. The ranking needs one part of the models that have
 * a chance, and a list few models.
 */
static bool rank_models(struct fit *fit)
{
    const struct fit_settings *settings = fit->settings;
    unsigned every = (1U << PARTS) - 1;
    unsigned first = settings->paper || settings->models == SIZE_MAX ? every : 1U << VALIDATION;
    size_t wanted = MAX(settings->models, 1);
    index_array shortlist = {0};
    index_array *listed = first != every && settings->step == STEP_RELAX ? &shortlist : NULL;

    if (listed)
        models_shortlist(&fit->history, &fit->equations, wanted, listed);
    bool ok = measure_models(fit, first, listed);
    fit->ranking.count = 0;
    models_rank(&fit->history, listed, terms_count(&fit->terms), wanted, &fit->ranking);
    if (ok && first != every && settings->models)
        ok = measure_models(fit, every & ~first, &fit->ranking);
    array_free(&shortlist);
    end_phase(fit, ERRORS);
    return ok;
}

/* The directed generator searches again, for as long as the model's terms have new multiples. */
static bool search_models(struct fit *fit)
{
    struct fit_settings settings = *fit->settings;

    if (target_facts(fit).constant || target_facts(fit).validation_only)
        settings.iterations = 0;
    for (size_t degree = first_degree(&settings);; degree++) {
        size_t had = terms_count(&fit->terms);
        if (!form_equations(fit, !fit->history.models.count))
            return false;
        history_free(&fit->history);
        search_run(&fit->history, &fit->equations, fit->terms.forced, &settings);
        end_phase(fit, ITERATING);
        if (degree == settings.degree)
            break;
        choose_final_terms(fit, fit->history.best);
        terms_add_multiples(&fit->terms, &fit->solution.terms, settings.degree);
        if (terms_count(&fit->terms) == had)
            break;
    }
    return rank_models(fit);
}

static bool take_all_terms(struct fit *fit)
{
    size_t rows = rows_fitted(&fit->rows);
    size_t unknowns = terms_count(&fit->terms) + !fit->settings->no_intercept;

    if (unknowns > rows)
        return fail("too few rows: --all-terms has %zu coefficients to fit, and %zu "
                    "training and validation row%s",
                    unknowns, rows, PLURAL(rows));
    if (!form_equations(fit, true))
        return false;
    fit->solution.terms.count = 0;
    for (uint32_t term = 0; term < terms_count(&fit->terms); term++)
        if (term_is_usable(&fit->equations, term))
            array_push(&fit->solution.terms, term);
    return true;
}

static bool solve(struct fit *fit)
{
    struct equations *equations = &fit->equations;
    index_array *terms = &fit->solution.terms;
    struct cholesky *factor = &fit->factor;

    cholesky_free(factor);
    pooled_factor(factor, equations, terms);
    screen_warn_spanned(factor, terms->at, &fit->terms, "left out", "term");
    pooled_drop_spanned(factor, equations, terms);
    double *weights = pooled_solve(factor, equations, terms);
    solution_weigh(&fit->solution, equations, weights, true);
    free(weights);
    if (fit->settings->shapes)
        shapes_hold(&fit->terms, terms);
    return solution_refine(&fit->solution, equations, factor, &fit->terms, &fit->rows);
}

static bool take_best_model(struct fit *fit)
{
    real_array weights = {0};

    history_model_terms(&fit->history, fit->ranking.at[0], &fit->solution.terms, &weights);
    solution_weigh(&fit->solution, &fit->equations, weights.at, false);
    array_free(&weights);
    return solution_measure(&fit->solution, &fit->terms, &fit->rows);
}

static bool fit_polynomial(struct fit *fit)
{
    const struct fit_settings *settings = fit->settings;

    if (!(settings->all_terms ? take_all_terms(fit) : search_models(fit)))
        return false;
    if (!settings->all_terms && !settings->paper)
        choose_final_terms(fit, fit->ranking.at[0]);
    bool ok = settings->paper ? take_best_model(fit) : solve(fit);
    end_phase(fit, REFINING);
    return ok;
}

/* A formula that betters the line is solved on all fitted rows, in its place. */
static bool fit_shapes(struct fit *fit)
{
    index_array better = {0};
    bool ok = shapes_search(&better, &fit->solution, &fit->terms, &fit->rows, &fit->sample);

    end_phase(fit, SHAPING);
    if (ok && better.count) {
        struct terms chosen = terms_select(&fit->terms, &better);
        fit->candidates = terms_count(&fit->terms);
        terms_free(&fit->terms);
        fit->terms = chosen;
        fit->solution.terms.count = 0;
        for (uint32_t term = 0; term < better.count; term++)
            array_push(&fit->solution.terms, term);
        fit->rows.pooled = true;
        equations_free(&fit->equations);
        ok = equations_form(&fit->equations, &fit->terms, &fit->rows) && solve(fit);
        end_phase(fit, REFINING);
    }
    array_free(&better);
    return ok;
}

static bool describe(struct fit *fit)
{
    const struct cholesky *factor = fit->settings->paper ? NULL : &fit->factor;
    struct final_model model = {&fit->solution, &fit->terms, &fit->rows, .sample = &fit->sample};

    terms_list_sources(&fit->terms, &fit->solution.terms, &model.sources);
    bool ok = fit->sample.count || sample_take(&fit->sample, &fit->rows, &model.sources);
    if (ok && fit->formula.link == LINK_LOG) {
        solution_rescale(&fit->solution, &fit->terms, &fit->sample);
        ok = solution_measure(&fit->solution, &fit->terms, &fit->rows);
    }
    if (ok) {
        sample_find_fills(&fit->sample, &fit->formula, &model.sources);
        ALLOCATE(model.residuals, fit->sample.count);
        solution_sample_residuals(&fit->solution, &fit->terms, &fit->sample, model.residuals);
        intervals_calibrate(&model, &fit->equations, factor);
        fit->effects = table_of_effects(&model);
        solution_expand(&fit->solution, &fit->terms, &fit->equations, factor, &fit->raw,
                        &fit->errors);
    }
    array_free(&model.sources);
    free(model.residuals);
    end_phase(fit, DESCRIBING);
    return ok;
}

static bool find_model(void *context)
{
    struct fit *fit = context;

    fit->since = clock_seconds();
    bool ok = generate_terms(fit) && fit_polynomial(fit);
    warnings_suppress(true);
    for (size_t refits = 0;
         ok && refits < MOST_REFITS && gaps_weigh(&fit->solution, &fit->terms, &fit->rows);
         refits++)
        ok = fit_polynomial(fit);
    warnings_suppress(false);
    if (!ok)
        return false;
    fit->candidates = terms_count(&fit->terms);
    fit->models = table_of_models(&fit->history, fit->ranking.at,
                                  MIN(fit->settings->models, fit->ranking.count), &fit->equations,
                                  &fit->terms, &fit->rows);
    bool improvable =
        !target_facts(fit).constant && !gaps_aside_is_exact(&fit->solution, &fit->rows);
    if ((fit->settings->shapes && improvable && !fit_shapes(fit)) || !describe(fit))
        return false;
    for (size_t phase = 0; phase < PHASES; phase++)
        detail("%s took %.4f s", phase_names[phase], fit->seconds[phase]);
    if (isinf(fit->solution.errors[HOLDOUT].sums.squares))
        warn("a holdout row lies so far out that the error overflows");
    return true;
}

static struct reader *reader_of_fit(const struct fit *fit, const struct head *from)
{
    struct reader *model = reader_of_formula(&fit->formula, &fit->raw, fit->errors.at, from);

    if (!model)
        return NULL;
    side_data_put(
        &model->head.side_data,
        table_of_summary(&fit->solution, &fit->history, fit->candidates, &fit->inputs, &fit->rows));
    side_data_put(&model->head.side_data, table_share(fit->effects));
    side_data_put(&model->head.side_data, table_share(fit->models));
    return model;
}

struct reader *gmdh_fit(struct reader *input, const string_array *files,
                        const struct fit_settings *settings)
{
    struct fit fit = {.settings = settings};
    bool ok = rows_open(&fit.rows, input, files, settings) && check_expected(&fit) &&
              rows_load(&fit.rows, input) && check_expected(&fit) && team_run(find_model, &fit);
    struct reader *model = ok ? reader_of_fit(&fit, &input->head) : NULL;

    table_release(fit.effects);
    table_release(fit.models);
    array_free(&fit.errors);
    polynomial_free(&fit.raw);
    sample_free(&fit.sample);
    cholesky_free(&fit.factor);
    solution_free(&fit.solution);
    array_free(&fit.ranking);
    history_free(&fit.history);
    equations_free(&fit.equations);
    terms_free(&fit.terms);
    inputs_free(&fit.inputs);
    formula_free(&fit.formula);
    rows_free(&fit.rows);
    return model;
}
