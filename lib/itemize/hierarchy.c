#include "lib/itemize/hierarchy.h"

#include "formats/read/delimited/header_detect.h"
#include "formats/read/delimited/table_bounds.h"
#include "lib/base/name_list.h"
#include "lib/itemize/pairs.h"

struct hierarchy {
    const char *path;
    struct codebook members, groups;
    struct coder member, group;
    index_array group_of; /* for each member: its code + 1, or 0 */
    index_array other;    /* likewise, a second group that the file gives it */
};

static bool gather_groups(void *context, struct batch *batch, size_t slot)
{
    struct hierarchy *hierarchy = context;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++) {
        if (!coder_read(&hierarchy->member, batch, row) ||
            !coder_read(&hierarchy->group, batch, row))
            continue;
        size_t member = coder_code(&hierarchy->member);
        uint32_t group = coder_code(&hierarchy->group) + 1;
        array_pad(&hierarchy->group_of, member + 1);
        array_pad(&hierarchy->other, member + 1);
        if (!hierarchy->group_of.at[member])
            hierarchy->group_of.at[member] = group;
        else if (hierarchy->group_of.at[member] != group)
            hierarchy->other.at[member] = group;
    }
    return true;
}

static bool find_columns(struct hierarchy *hierarchy, const struct schema *schema,
                         const char *level)
{
    if (schema->count < 2)
        return fail("it needs a header and two columns, an item and its group");
    if (!level && schema->count > 2)
        return fail_usage("say which column has the groups, as with --level '%s'",
                          schema->at[1]->name);
    return coder_init(&hierarchy->member, schema,
                      (struct selector){0, NO_COLUMN, schema->at[0]->type}, &hierarchy->members) &&
           coder_find(&hierarchy->group, schema, level ? level : schema->at[1]->name,
                      &hierarchy->groups);
}

/* A hierarchy has two columns, so a line of one cell is a title, whatever it looks like. */
static size_t find_header(const struct sample *sample, const struct read_options *options)
{
    const struct sampled_row *rows = sample->rows.at;

    for (size_t i = header_detect(sample, options).row; i < sample->rows.count; i++)
        if (rows[i].filled > rows[i].indent + 1)
            return i;
    return 0;
}

/* Passes over the titles, and keeps the rows under the header: names above codes are no units. */
static void pass_titles(struct table_bounds *bounds, struct scanner *scanner,
                        const struct sample *sample)
{
    const struct sampled_row *rows = sample->rows.at;
    size_t first_line = scanner->lines_read + 1;
    size_t header = find_header(sample, &bounds->input->options);
    size_t last = header;

    while (last + 1 < sample->rows.count && row_fits(&rows[last + 1], sample->width))
        last++;
    *bounds->input->options.kept.at =
        (struct line_range){first_line + rows[header].line + 1, first_line + rows[last].line};
    for (size_t i = 0; i < header; i++)
        omitted_lines_add(&bounds->omitted, first_line + rows[i].line,
                          rows[i].hashed ? LINE_COMMENT : LINE_TITLE);
    scanner->lines_read += rows[header].line;
    source_consume(scanner->source,
                   (size_t)(rows[header].raw.at - source_window(scanner->source).at));
}

/* Annotations keep their text, so that 1.10 and NA stay. */
static bool find_hierarchy(struct table_bounds *bounds, struct scanner *scanner)
{
    struct sample sample = {0};
    bool ok = dialect_detect(&sample, scanner, bounds->input);

    if (ok && sample.rows.count)
        pass_titles(bounds, scanner, &sample);
    array_free(&sample.rows);
    if (!ok || !table_bounds_detect(bounds, scanner))
        return false;
    for (bounds->roles.count = 0; bounds->roles.count < bounds->width;)
        array_push(&bounds->roles, ROLE_ANNOTATION);
    return true;
}

static const struct input_format hierarchy_format = {
    .title = "a hierarchy", .level = LEVEL_CELLS, .open = table_open, .find_table = find_hierarchy};

/* A heading that is an item without a group shows that the file has no header. */
static bool check_header(const struct hierarchy *hierarchy, const char *heading,
                         const struct dictionary *items, const struct dictionary *codes)
{
    struct text text = text_of(heading);

    return dictionary_find(&hierarchy->members.texts, text) != DICTIONARY_ABSENT ||
           (dictionary_find(items, text) == DICTIONARY_ABSENT &&
            dictionary_find(codes, text) == DICTIONARY_ABSENT) ||
           fail("%s: its first line has the item '%s'; put a header such as item,group above it",
                source_name(hierarchy->path), heading);
}

static bool read_groups(struct hierarchy *hierarchy, const char *level,
                        const struct dictionary *items, const struct dictionary *codes)
{
    char *const *path = (char *const *)&hierarchy->path;
    struct line_range kept = {0}; /* for find_hierarchy to fill in */
    struct read_options options = {
        .format = &hierarchy_format, .header = HEADER_PRESENT, .kept = {&kept, 1, 1}};
    struct reader *reader = input_open(path, 1, &options);
    bool ok = reader &&
              (find_columns(hierarchy, &reader->head.schema, level) ||
               fail_at("%s", source_name(*path))) &&
              gather_batches(reader, gather_groups, hierarchy) &&
              check_header(hierarchy, reader->head.schema.at[0]->name, items, codes);
    reader_close(reader);
    return ok;
}

static size_t find_member(const struct hierarchy *hierarchy, const struct dictionary *codes,
                          const struct dictionary *labels, size_t item)
{
    const struct dictionary *members = &hierarchy->members.texts;
    size_t member =
        codes->count ? dictionary_find(members, dictionary_text(codes, item)) : DICTIONARY_ABSENT;

    return member != DICTIONARY_ABSENT ? member
                                       : dictionary_find(members, dictionary_text(labels, item));
}

static bool find_group(const struct hierarchy *hierarchy, size_t member, struct text *group)
{
    uint32_t other = hierarchy->other.at[member];

    *group = dictionary_text(&hierarchy->groups.texts, hierarchy->group_of.at[member] - 1);
    return !other ||
           fail("%s: '%.*s' is in two groups, '%.*s' and '%.*s'; give each item one",
                source_name(hierarchy->path),
                TEXT_ARGS(dictionary_text(&hierarchy->members.texts, member)), TEXT_ARGS(*group),
                TEXT_ARGS(dictionary_text(&hierarchy->groups.texts, other - 1)));
}

static bool replace_items(const struct hierarchy *hierarchy, struct basket_buffer *buffer,
                          const struct dictionary *codes)
{
    const struct dictionary *items = &buffer->labels.texts;
    uint32_t *replacements = memory_zeroed(items->count, sizeof *replacements);
    struct codebook labels = {0};
    struct name_list ungrouped = {0};
    bool ok = true;

    for (size_t item = 0; ok && item < items->count; item++) {
        size_t member = find_member(hierarchy, codes, items, item);
        struct text label = dictionary_text(items, item);
        byte_array *names = member == DICTIONARY_ABSENT ? name_list_next(&ungrouped) : NULL;
        if (names)
            bytes_put_text(names, label);
        ok = member == DICTIONARY_ABSENT || find_group(hierarchy, member, &label);
        replacements[item] = codebook_add(&labels, label);
    }
    if (items->count && ungrouped.count == items->count)
        ok = fail("%s: its first column has none of the items, such as '%.*s'",
                  source_name(hierarchy->path), TEXT_ARGS(dictionary_text(items, 0)));
    ungrouped.count *= ok;
    name_list_warn(&ungrouped, "kept", "item", "with no group");
    for (size_t i = 0; i < buffer->items.indices.count; i++)
        buffer->items.indices.at[i] = replacements[buffer->items.indices.at[i]];
    codebook_free(&buffer->labels);
    buffer->labels = labels;
    free(replacements);
    return ok;
}

bool hierarchy_apply(struct basket_buffer *buffer, const struct dictionary *codes, const char *path,
                     const char *level)
{
    struct hierarchy hierarchy = {.path = path};
    bool ok = read_groups(&hierarchy, level, &buffer->labels.texts, codes) &&
              replace_items(&hierarchy, buffer, codes);

    coder_free(&hierarchy.member);
    coder_free(&hierarchy.group);
    codebook_free(&hierarchy.members);
    codebook_free(&hierarchy.groups);
    array_free(&hierarchy.group_of);
    array_free(&hierarchy.other);
    return ok;
}
