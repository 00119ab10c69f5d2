#include "lib/kinds/biclusters/strips.h"

#include "lib/plot/data.h"

enum { OTHER_VALUE = STRIP_COLOURS, NO_VALUE };

/* Colours go by first occurrence, so that they hold from one figure to the next. If they do not
 * suffice, the values that are commonest in the bicluster get them. */
static bool colour_values(struct strip *strip, const struct column *cols, size_t place)
{
    const struct column *annotation = strip->annotation;
    struct dictionary values = {0};
    weighted_rows firsts = {0};
    size_t present = 0;

    for (size_t j = 0; j < annotation->count; j++) {
        struct text value = column_text(annotation, j);
        present += value.length > 0;
        if (value.length && dictionary_add(&values, value) == firsts.count)
            array_push(&firsts, (struct weighted_row){0, j});
    }
    for (size_t k = 0; k < column_size(cols, place); k++) {
        size_t code =
            dictionary_find(&values, column_text(annotation, column_indices(cols, place)[k]));
        if (code < firsts.count)
            firsts.at[code].weight++;
    }
    bool tells = values.count < present && (values.count > 1 || present < annotation->count);
    weighted_rows_keep_top(&firsts, STRIP_COLOURS);
    weighted_rows_sort_by_row(&firsts);
    for (strip->coloured = 0; strip->coloured < firsts.count; strip->coloured++)
        strip->values[strip->coloured] = column_text(annotation, firsts.at[strip->coloured].row);
    dictionary_free(&values);
    array_free(&firsts);
    return tells;
}

/* As the wells of a plate would be. */
static bool is_mostly_grey(const struct strip *strip)
{
    size_t grey = 0;

    for (uint32_t j = 0; j < strip->annotation->count; j++)
        grey += strip_category(strip, j) == OTHER_VALUE;
    return 2 * grey > strip->annotation->count;
}

static void offer(struct strips *strips, const struct bicluster_list *list, size_t place,
                  const struct column *annotation, bool enriched)
{
    for (size_t i = 0; i < strips->count; i++)
        if (strips->at[i].annotation == annotation)
            return;
    if (strips->count == MOST_STRIPS)
        return;
    struct strip *strip = &strips->at[strips->count];
    *strip = (struct strip){annotation,
                            .name = phrase_text(list->pool, text_of(annotation->field->name))};
    strips->count +=
        colour_values(strip, list->cols, place) && (enriched || !is_mostly_grey(strip));
}

static bool is_term_of(struct text term, const char *annotation)
{
    size_t length = strlen(annotation);

    return term.length > length && text_starts_with(term, annotation) && term.at[length] == '=';
}

void strips_choose(struct strips *strips, const struct bicluster_list *list, size_t place)
{
    struct term_range terms = bicluster_terms(list, place, SIDE_COLS);
    const annotation_array *all = &list->annotations;

    strips->count = 0;
    for (size_t record = terms.first; record < terms.first + terms.count; record++) {
        struct text term =
            column_text(batch_column(&list->enrichment->records, ENRICHMENT_TERM), record);
        for (size_t i = 0; i < all->count; i++)
            if (is_term_of(term, all->at[i]->field->name))
                offer(strips, list, place, all->at[i], true);
    }
    for (size_t i = 0; i < all->count; i++)
        offer(strips, list, place, all->at[i], false);
}

size_t strip_category(const struct strip *strip, uint32_t col)
{
    struct text value = column_text(strip->annotation, col);

    for (size_t category = 0; category < strip->coloured; category++)
        if (text_equal(value, strip->values[category]))
            return category;
    return value.length ? OTHER_VALUE : NO_VALUE;
}

/* The palette starts past the blue and the orange of the heat map, and goes round again paler. */
static uint32_t colour_of(size_t category)
{
    uint32_t colour = colour_of_category((category + 2) % CATEGORY_COLOURS);

    if (category >= OTHER_VALUE)
        return category == OTHER_VALUE ? GREY : STRIPE;
    return category < CATEGORY_COLOURS ? colour : (colour >> 1 & 0x7f7f7f) + 0x808080;
}

void strips_draw(struct svg *svg, const struct strips *strips, struct box box, const uint32_t *cols,
                 size_t count)
{
    struct text_style style = {
        .size = SMALL_TEXT_SIZE, .room = box.x - 8, .anchor = ANCHOR_END, .bold = true};
    double width = box.width / (double)count;

    for (size_t i = 0; i < strips->count; i++) {
        const struct strip *strip = &strips->at[i];
        double y = box.y + (double)i * STRIP_HEIGHT;
        svg_text(svg, box.x - 6, y + STRIP_HEIGHT / 2 - 1, strip->name, style);
        for (size_t j = 0, end = 0; j < count; j = end) {
            struct text value = column_text(strip->annotation, cols[j]);
            while (end < count && text_equal(column_text(strip->annotation, cols[end]), value))
                end++;
            svg_rect(svg,
                     (struct box){box.x + width * (double)j, y, width * (double)(end - j),
                                  STRIP_HEIGHT - 2},
                     colour_of(strip_category(strip, cols[j])),
                     value.length ? phrase_text(&svg->pool, value) : NULL);
        }
    }
}

double strips_draw_keys(struct svg *svg, const struct strips *strips, struct point corner,
                        const uint32_t *cols, size_t count)
{
    struct text_style style = {
        .size = SMALL_TEXT_SIZE, .room = corner.x - 8, .anchor = ANCHOR_END, .bold = true};

    for (const struct strip *strip = strips->at; strip < strips->at + strips->count; strip++) {
        struct point cursor = {corner.x, corner.y + KEY_HEIGHT / 2};
        bool drawn[NO_VALUE + 1] = {0};
        for (size_t j = 0; j < count; j++)
            drawn[strip_category(strip, cols[j])] = true;
        svg_text(svg, corner.x - 6, cursor.y, strip->name, style);
        for (size_t category = 0; category < strip->coloured; category++)
            if (drawn[category])
                legend_key(svg, &cursor, KEY_SQUARE, colour_of(category),
                           phrase_text(&svg->pool, strip->values[category]));
        if (drawn[OTHER_VALUE])
            legend_key(svg, &cursor, KEY_SQUARE, colour_of(OTHER_VALUE), "others");
        corner.y = cursor.y + KEY_HEIGHT / 2;
    }
    return corner.y;
}
