/* The scores of each class, and the confusion matrix. Names come last, and so disturb nothing. */
#include <stdio.h>

#include "formats/write/buffered.h"
#include "lib/kinds/scores/scores.h"

/* Past this many classes, the pairs that occur are listed instead. */
enum { WIDEST_MATRIX = 26 };

enum { LINE_WIDTH = 79 };

static double cell_number(const struct table *table, size_t column, size_t row)
{
    return column_number(batch_column(&table->records, column), row);
}

static struct text cell_text(const struct table *table, size_t column, size_t row)
{
    return column_text(batch_column(&table->records, column), row);
}

static void end_list(const struct table *table, size_t most, byte_array *out)
{
    if (table->records.count > most)
        bytes_printf(out, "... and %zu more; pipe to adit-print --table %s for all\n",
                     table->records.count - most, table->name);
    bytes_put_char(out, '\n');
}

static void put_classes(const struct table *classes, size_t most, byte_array *out)
{
    bytes_printf(out, "%9s %9s %9s %7s %7s  class\n", "count", "predicted", "precision", "recall",
                 "f1");
    for (size_t row = 0; row < MIN(classes->records.count, most); row++) {
        bytes_printf(out, "%9.0f %9.0f %9.3f %7.3f %7.3f  ", cell_number(classes, CLASS_COUNT, row),
                     cell_number(classes, CLASS_PREDICTED, row),
                     cell_number(classes, CLASS_PRECISION, row),
                     cell_number(classes, CLASS_RECALL, row), cell_number(classes, CLASS_F1, row));
        bytes_put_visible(out, cell_text(classes, CLASS_NAME, row));
        bytes_put_char(out, '\n');
    }
    end_list(classes, most, out);
}

static void put_pairs(const struct table *confusion, size_t most, byte_array *out)
{
    bytes_printf(out, "%9s  truth -> predicted\n", "count");
    for (size_t row = 0; row < MIN(confusion->records.count, most); row++) {
        bytes_printf(out, "%9.0f  ", cell_number(confusion, CONFUSION_COUNT, row));
        bytes_put_visible(out, cell_text(confusion, CONFUSION_TRUTH, row));
        bytes_put_string(out, " -> ");
        bytes_put_visible(out, cell_text(confusion, CONFUSION_PREDICTED, row));
        bytes_put_char(out, '\n');
    }
    end_list(confusion, most, out);
}

/* The row and column just past the classes are for no class at all. */
struct matrix {
    double counts[WIDEST_MATRIX + 1][WIDEST_MATRIX + 1];
    size_t columns;
    int width; /* of each */
};

static size_t find_class(const struct table *classes, struct text name)
{
    size_t row = 0;

    while (row < classes->records.count && !text_equal(cell_text(classes, CLASS_NAME, row), name))
        row++;
    return row;
}

static void fill_matrix(struct matrix *matrix, const struct table *classes,
                        const struct table *confusion)
{
    for (size_t row = 0; row < confusion->records.count; row++) {
        size_t truth = find_class(classes, cell_text(confusion, CONFUSION_TRUTH, row));
        size_t predicted = find_class(classes, cell_text(confusion, CONFUSION_PREDICTED, row));
        double count = cell_number(confusion, CONFUSION_COUNT, row);
        int width = snprintf(NULL, 0, " %.0f", count);
        matrix->counts[truth][predicted] = count;
        matrix->columns = MAX(matrix->columns, predicted + 1);
        matrix->width = MAX(matrix->width, width);
    }
}

static void put_matrix(const struct table *classes, const struct table *confusion, byte_array *out)
{
    size_t count = classes->records.count;
    struct matrix matrix = {.columns = count, .width = 4};

    fill_matrix(&matrix, classes, confusion);
    for (size_t c = 0; c < matrix.columns; c++)
        bytes_printf(out, "%*s(%c)", matrix.width - 3, "", c < count ? 'a' + (int)c : '?');
    bytes_put_string(out, "  <- predicted\n");
    for (size_t row = 0; row < count; row++) {
        for (size_t c = 0; c < matrix.columns; c++)
            bytes_printf(out, "%*.0f", matrix.width, matrix.counts[row][c]);
        bytes_printf(out, "  (%c) ", 'a' + (int)row);
        bytes_put_visible(out, cell_text(classes, CLASS_NAME, row));
        bytes_put_char(out, '\n');
    }
    bytes_put_char(out, '\n');
}

/* For the rarer of two classes. */
static void put_lift(const struct side_data *scores, byte_array *out)
{
    class_rankings rankings = calibration_read(scores);
    const struct class_ranking *ranking = rankings_minority(&rankings);
    double found = 0;

    if (ranking) {
        bytes_printf(out, "%9s %11s %9s %7s  by falling probability of ", "count", "probability",
                     "observed", "found");
        bytes_put_visible(out, ranking->name);
        for (size_t i = 0; i < ranking->tenths.count; i++) {
            struct band band = ranking->tenths.at[i];
            found += band.hits;
            bytes_printf(out, "\n%9.0f %11.3f %9.3f %6.0f%%", band.count, band.probability,
                         band.hits / band.count, 100 * found / ranking->hits);
        }
        bytes_put_string(out, "\n\n");
    }
    rankings_free(&rankings);
}

static void put_finding(const struct side_data *scores, byte_array *out)
{
    string_array pool = {0};

    put_paragraph(out, text_of(class_scores_finding(&pool, scores)), LINE_WIDTH);
    bytes_put_char(out, '\n');
    strings_free(&pool);
}

/* Each list stops after `most` lines, with a count. */
static void put_tables(const struct head *head, size_t most, byte_array *out)
{
    const struct table *classes = side_data_find(&head->side_data, "classes");
    const struct table *confusion = side_data_find(&head->side_data, "confusion");

    put_classes(classes, most, out);
    if (classes->records.count <= WIDEST_MATRIX)
        put_matrix(classes, confusion, out);
    else
        put_pairs(confusion, most, out);
    put_lift(&head->side_data, out);
}

static bool begin(struct printer *printer, byte_array *out)
{
    if (!printer->options.no_header)
        put_finding(&printer->head->side_data, out);
    put_tables(printer->head, SIZE_MAX, out);
    return paragraph_begin(printer, out);
}

const struct print_style class_scores_style = {begin, paragraph_put};

bool class_scores_put_view(struct text_page *page)
{
    put_finding(&page->head->side_data, &page->out);
    put_tables(page->head, page->most_lines, &page->out);
    return view_put_table(page);
}
