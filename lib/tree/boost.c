/*
 * Newton boosting of log loss. One or more members grow in step, each without some of the rows.
 * The loss on those tells when to stop, and the model is the mean of the members' scores.
 */
#include <float.h>

#include "lib/base/random.h"
#include "lib/base/team.h"
#include "lib/kinds/classes/shrink.h"
#include "lib/tree/boost_member.h"
#include "lib/tree/chance.h"
#include "lib/tree/folds.h"
#include "lib/tree/forest_grow.h"
#include "lib/tree/newton_tree.h"

/* It stops once the loss has not fallen by LEAST_PROGRESS of its start for PATIENCE rounds. */
enum { MOST_ROUNDS = 1000, PATIENCE = 15 };
#define LEAST_PROGRESS 1e-4

/* The rounds on all rows, as a share of those before. */
#define LAST_ROUNDS_SHARE 0.15

/* A table is small up to so many rows times trees in a round. */
enum { SMALL_TABLE = 20000 };

/* Classes are small if they have fewer rows than this, on average. */
enum { BIG_CLASS = 2000 };

/* A part of the rows is worth a thread of its own from this size on. */
enum { PART_ROWS = 12000 };

/* Where columns are drawn by gain, it fades by this much with each tree. */
#define GAIN_DECAY 0.8F

/* On a tiny table it is evidence enough to lower the held-out loss by this share. */
#define LEAST_EVIDENCE_SHARE 0.1

/* Scores are stored to five decimals, which compress well and read well in SQL. */
#define SCORE_STEPS 1e5

struct recipe {
    struct newton_settings tree;
    size_t members;
    size_t parts; /* a member holds out one of so many parts of the rows */
    double row_share;
    double column_share;
    bool guided; /* rows are drawn by |g|, and the columns that gained most are always taken */
};

/* A small table tries both of these. */
static const struct recipe shallow = {{3, 0.1, 5, 1, 0, 0.5}, 5, 5, 0.7, 0.5, false};
static const struct recipe deep = {{8, 0.1, 1, 0.1, 0, 0}, 5, 5, 1, 0.7, false};

/* A large one has two classes; or more, each with many rows; or more, with few rows each. */
static const struct recipe two_classes = {{8, 0.1, 0.5, 0.1, 0.2, 0.25}, 1, 10, 0.6, 0.15, true};
static const struct recipe big_classes = {{8, 0.15, 1, 0.1, 0.2, 0.25}, 1, 10, 0.5, 0.25, true};
static const struct recipe small_classes = {{6, 0.12, 2, 0.02, 0, 0.25}, 1, 10, 0.25, 0.25, true};

/* A thread's own. */
struct workspace {
    struct newton_grower *grower;
    index_array columns;
};

struct booster {
    const struct forest_job *job;
    const struct recipe *recipe;
    size_t outputs;
    size_t slots; /* the trees of a round: for each member in turn, one for each output */
    size_t blocks;
    struct member *members;
    struct split_series *series; /* for each slot: its latest tree */
    float *gains;                /* for each slot in turn, one for each column */
    struct workspace *workspaces;
    struct forest *forest;
    size_t round;
};

/* A class's only row is never held out. */
static void hold_out(struct booster *booster)
{
    const struct binned_table *table = booster->job->table;
    const index_array *rows = booster->job->rows;
    struct random random = random_start(booster->job->seed, 2);
    uint32_t *parts = deal_by_class(table->set, rows, booster->recipe->parts, &random);
    size_t *counts = memory_zeroed(table->classes, sizeof *counts);

    for (size_t i = 0; i < rows->count; i++)
        counts[table->labels[rows->at[i]]]++;
    for (size_t m = 0; m < booster->recipe->members; m++) {
        struct member *member = &booster->members[m];
        for (size_t i = 0; i < rows->count; i++) {
            uint32_t row = rows->at[i];
            if (parts[i] == m && counts[table->labels[row]] > 1)
                array_push(&member->held, row);
            else
                member_learn(member, row);
        }
    }
    free(parts);
    free(counts);
}

static void booster_init(struct booster *booster)
{
    const struct binned_table *table = booster->job->table;

    booster->slots = booster->recipe->members * booster->outputs;
    booster->blocks = binned_table_blocks(table);
    ALLOCATE(booster->members, booster->recipe->members);
    for (size_t m = 0; m < booster->recipe->members; m++)
        member_init(&booster->members[m], table, booster->outputs);
    ALLOCATE(booster->series, booster->slots);
    ALLOCATE(booster->gains, booster->slots * table->column_count);
    ALLOCATE(booster->workspaces, team_size());
    hold_out(booster);
}

static void booster_free(struct booster *booster)
{
    for (size_t m = 0; m < booster->recipe->members; m++)
        member_free(&booster->members[m]);
    for (size_t i = 0; i < team_size(); i++) {
        newton_grower_free(booster->workspaces[i].grower);
        array_free(&booster->workspaces[i].columns);
    }
    free(booster->workspaces);
    free(booster->members);
    free(booster->series);
    free(booster->gains);
}

static struct forest_tree *latest_tree(const struct booster *booster, size_t slot)
{
    return &booster->forest->trees.at[booster->round * booster->slots + slot];
}

/* Round 0 has a leaf for each slot, with the logarithm of its class's prior. */
static void add_priors(struct booster *booster)
{
    const struct binned_table *table = booster->job->table;
    const index_array *rows = booster->job->rows;
    double *weights = memory_zeroed(table->classes, sizeof *weights);
    double *priors = memory_zeroed(table->classes, sizeof *priors);

    for (size_t i = 0; i < rows->count; i++)
        weights[table->labels[rows->at[i]]] += binned_weight(table, rows->at[i]);
    shrink_root(priors, weights, table->classes);
    for (size_t slot = 0; slot < booster->slots; slot++) {
        struct forest_tree tree = {
            .class = output_class(&booster->members->rows, slot % booster->outputs)};
        double score = log(priors[tree.class] / (booster->outputs == 1 ? priors[0] : 1));
        array_push(&tree.nodes, (struct forest_node){.feature = NO_FEATURE, .score = score});
        array_push(&booster->forest->trees, tree);
        split_series_init(&booster->series[slot], &tree);
    }
    free(weights);
    free(priors);
}

static void update_block(void *context, size_t index)
{
    const struct booster *booster = context;
    size_t m = index / booster->blocks;

    member_add_trees(&booster->members[m], booster->series + m * booster->outputs,
                     index % booster->blocks);
}

/* Adds the latest round to the scores, and gives the held-out loss. */
static double update_scores(struct booster *booster)
{
    double loss = 0;

    team_for(booster->recipe->members * booster->blocks, update_block, booster);
    for (size_t m = 0; m < booster->recipe->members; m++)
        loss += member_held_loss(&booster->members[m]);
    return loss;
}

/* The share is of those that are not sure to be taken, and is met exactly. */
static void draw_columns(const struct booster *booster, index_array *columns, const float *gains,
                         struct random *random)
{
    const index_array *varying = &booster->job->table->varying;
    bool guided = booster->recipe->guided;
    double mean = 0;
    size_t others = 0;

    for (size_t i = 0; i < varying->count; i++)
        mean += gains[varying->at[i]] / (double)varying->count;
    for (size_t i = 0; i < varying->count; i++)
        others += !guided || gains[varying->at[i]] <= mean;
    double share = guided && booster->round == 1 ? 1 : booster->recipe->column_share;
    size_t wanted = (size_t)ceil(share * (double)others);
    columns->count = 0;
    for (size_t i = 0; i < varying->count; i++) {
        bool sure = guided && gains[varying->at[i]] > mean;
        if (!sure && random_below(random, others--) >= wanted)
            continue;
        wanted -= !sure;
        array_push(columns, varying->at[i]);
    }
}

/* A round of one tree shares out its rows, and any other its trees. */
static void grow_tree(void *context, size_t slot)
{
    const struct booster *booster = context;
    const struct binned_table *table = booster->job->table;
    struct workspace *workspace = &booster->workspaces[team_member()];
    struct random random =
        random_start(booster->job->seed, booster->round * booster->slots + slot + 2);
    struct newton_job job = {&booster->recipe->tree,
                             member_plan_draw(&booster->members[slot / booster->outputs],
                                              slot % booster->outputs, booster->recipe->row_share,
                                              booster->recipe->guided),
                             &workspace->columns};
    struct forest_tree *tree = latest_tree(booster, slot);
    float *gains = booster->gains + slot * table->column_count;

    if (!workspace->grower)
        workspace->grower = newton_grower_create(
            table, booster->slots > 1 ? 1 : MIN(team_size(), divide_up(table->rows, PART_ROWS)));
    job.draw.seed = (uint32_t)random_word(&random);
    draw_columns(booster, &workspace->columns, gains, &random);
    *tree = newton_tree_grow(workspace->grower, &job);
    split_series_init(&booster->series[slot], tree);
    for (size_t c = 0; c < table->column_count; c++)
        gains[c] = gains[c] > FLT_EPSILON ? gains[c] * GAIN_DECAY : 0;
    for (size_t i = 0; i < tree->nodes.count; i++)
        if (!forest_is_leaf(&tree->nodes.at[i]))
            gains[tree->nodes.at[i].feature] += tree->nodes.at[i].gain;
}

static double run_round(struct booster *booster)
{
    booster->round++;
    progress("round %zu", booster->round);
    (void)array_extend(&booster->forest->trees, booster->slots);
    team_for(booster->slots, grow_tree, booster);
    return update_scores(booster);
}

/* Gives the round after which the held-out loss stopped falling, and that loss. */
static size_t find_best_round(struct booster *booster, double *least_loss)
{
    double prior_loss = update_scores(booster);
    size_t best_round = 0;

    *least_loss = prior_loss;
    while (booster->round < MIN(best_round + PATIENCE, MOST_ROUNDS)) {
        double loss = run_round(booster);
        if (loss < *least_loss - LEAST_PROGRESS * prior_loss) {
            *least_loss = loss;
            best_round = booster->round;
        }
    }
    double evidence = prior_loss - *least_loss;
    return evidence < fmin(LEAST_EVIDENCE, LEAST_EVIDENCE_SHARE * prior_loss) ? 0 : best_round;
}

/* Gives the least held-out loss. A lone member ends with rounds on all of its rows. */
static double run_rounds(struct booster *booster)
{
    double loss;

    add_priors(booster);
    size_t rounds = find_best_round(booster, &loss);
    if (rounds && booster->recipe->members == 1) {
        member_learn_held(booster->members);
        for (size_t more = (size_t)(LAST_ROUNDS_SHARE * (double)rounds); more--;)
            run_round(booster);
        rounds = booster->round;
    }
    detail("depth %zu: kept %zu of %zu rounds", booster->recipe->tree.depth, rounds,
           booster->round);
    forest_truncate(booster->forest, (rounds + 1) * booster->slots);
    return loss;
}

static void average_tree(void *context, size_t t)
{
    const struct booster *booster = context;
    const struct forest_tree *tree = &booster->forest->trees.at[t];
    double factor = SCORE_STEPS / (double)booster->recipe->members;

    for (size_t i = 0; i < tree->nodes.count; i++)
        tree->nodes.at[i].score = rint(tree->nodes.at[i].score * factor) / SCORE_STEPS + 0.0;
}

static double boost(struct forest *forest, const struct forest_job *job,
                    const struct recipe *recipe, size_t outputs)
{
    struct booster booster = {job, recipe, outputs, .forest = forest};

    booster_init(&booster);
    double loss = run_rounds(&booster);
    team_for(forest->trees.count, average_tree, &booster);
    booster_free(&booster);
    return loss;
}

static const struct recipe *recipe_for_large(const struct forest_job *job)
{
    if (job->table->classes == 2)
        return &two_classes;
    return job->rows->count >= BIG_CLASS * job->table->classes ? &big_classes : &small_classes;
}

void grow_boosted_trees(struct forest *forest, const struct forest_job *job)
{
    size_t outputs = job->table->classes == 2 ? 1 : job->table->classes;
    struct forest other = {0};

    if (job->table->classes == 1) {
        array_pad(&forest->trees, 1);
        array_push(&forest->trees.at->nodes, (struct forest_node){.feature = NO_FEATURE});
    } else if (job->rows->count * outputs > SMALL_TABLE) {
        boost(forest, job, recipe_for_large(job), outputs);
    } else {
        double loss = boost(forest, job, &shallow, outputs);
        if (boost(&other, job, &deep, outputs) < loss)
            SWAP(__typeof__(other.trees), forest->trees, other.trees);
        forest_free(&other);
    }
}
