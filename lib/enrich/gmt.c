/* GMT: a line for each gene set, with its name, its description and its genes, between tabs. */
#include "formats/read/scanner.h"
#include "lib/base/number.h"
#include "lib/enrich/term_list.h"

#define GMT_LAYOUT "a set's name, its description and its genes, with tabs between them"

enum { NAME, DESCRIPTION, FIRST_GENE };

struct gmt_reader {
    struct gene_sets *sets;
    struct scanner scanner;
    size_t genes_listed;
    byte_array rooms[FIRST_GENE + 1];
    byte_array key;
};

/*
 * Spreadsheets and R put cells in quotes. The scanner is not asked to take them off, as a lone one
 * in a description would make it swallow the lines that follow.
 */
static struct text text_at(struct gmt_reader *reader, size_t column)
{
    struct cell cell = reader->scanner.row.cells.at[column];
    struct text text = cell.text;

    if (text.length >= 2 && text.at[0] == '"' && text.at[text.length - 1] == '"') {
        cell.text = (struct text){text.at + 1, text.length - 2};
        cell.escape = memmem(cell.text.at, cell.text.length, "\"\"", 2) ? '"' : 0;
    }
    return trim_spaces(cell_own_text(cell, &reader->rooms[MIN(column, FIRST_GENE)]));
}

/* Enrichr's libraries give each gene a weight: TP53,1.0 */
static struct text without_weight(struct text gene)
{
    struct text weight = gene;
    struct text name = text_split(&weight, ',');

    return weight.at && number_spelling(weight) == SPELLING_REAL ? name : gene;
}

static void drop_if_repeat(struct gmt_reader *reader)
{
    struct term_list *terms = &reader->sets->terms;
    const struct term *term = &terms->list.at[terms->list.count - 1];

    reader->key.count = 0;
    bytes_put(&reader->key, &term->name, sizeof term->name);
    bytes_put(&reader->key, term_list_members(terms, term), term->size * sizeof(uint32_t));
    size_t known = reader->sets->distinct.count;
    if (dictionary_add(&reader->sets->distinct, (struct text){reader->key.at, reader->key.count}) <
        known) {
        terms->members.count = term->start;
        terms->list.count--;
    }
}

static bool read_set(struct gmt_reader *reader)
{
    const struct row *row = &reader->scanner.row;
    struct gene_sets *sets = reader->sets;
    size_t start = sets->terms.members.count;
    struct text name = text_at(reader, NAME);

    if (row->cells.count <= DESCRIPTION)
        return fail("'%.*s' has no tab; a line of a GMT file holds " GMT_LAYOUT, TEXT_ARGS(name));
    if (row->cells.count == FIRST_GENE && text_starts_with(text_at(reader, DESCRIPTION), "\""))
        return fail("the description runs on past the end of the line; take out its line break");
    if (!name.length)
        return fail("the set has no name; a line of a GMT file holds " GMT_LAYOUT);
    for (size_t c = FIRST_GENE; c < row->filled; c++) {
        struct text gene = gene_without_version(without_weight(text_at(reader, c)));
        if (gene.length)
            array_push(&sets->terms.members, (uint32_t)dictionary_add(&sets->genes, gene));
    }
    reader->genes_listed += sets->terms.members.count - start;
    term_list_end(&sets->terms, name, text_at(reader, DESCRIPTION), start);
    drop_if_repeat(reader);
    return true;
}

static bool read_sets(struct gmt_reader *reader)
{
    struct scanner *scanner = &reader->scanner;

    while (scanner_next_filled(scanner) && scanner_check_encoding(scanner)) {
        if (scanner_ended(scanner))
            return reader->genes_listed ||
                   fail("%s: it lists no genes; a line of a GMT file holds " GMT_LAYOUT,
                        scanner->file);
        if (!text_starts_with(text_at(reader, NAME), "#") && !read_set(reader))
            return fail_in_row(scanner);
    }
    return false;
}

/* A file without descriptions would lose a gene from each set, and one by columns be nonsense. */
static bool check_descriptions(const struct gene_sets *sets, size_t first, const char *file)
{
    const struct term_list *terms = &sets->terms;
    struct text example = {0};
    size_t suspects = 0;

    for (size_t i = first; i < terms->list.count; i++) {
        const struct term *term = &terms->list.at[i];
        struct text description = dictionary_text(&terms->words, term->description);
        struct text name = dictionary_text(&terms->words, term->name);
        /* A gene's targets may be named for it and described by it, and a number may be a size. */
        if (dictionary_find(&sets->genes, description) != DICTIONARY_ABSENT &&
            !number_parse_count(description) &&
            !memmem(name.at, name.length, description.at, description.length) && !suspects++)
            example = description;
    }
    return 2 * suspects <= terms->list.count - first ||
           fail("%s: most lines have a gene, such as '%.*s', for their description; a line of a "
                "GMT file holds " GMT_LAYOUT,
                file, TEXT_ARGS(example));
}

bool gene_sets_read(struct gene_sets *sets, const char *path, const char *encoding)
{
    struct gmt_reader reader = {.sets = sets, .scanner.dialect.separator = '\t'};
    size_t first = sets->terms.list.count;
    bool ok = scanner_open(&reader.scanner, path, encoding) && read_sets(&reader) &&
              check_descriptions(sets, first, source_name(path));

    scanner_close(&reader.scanner);
    for (size_t i = 0; i < COUNT_OF(reader.rooms); i++)
        array_free(&reader.rooms[i]);
    array_free(&reader.key);
    return ok;
}
