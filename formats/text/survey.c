#include "formats/text/survey.h"

#include "formats/record/selector.h"
#include "formats/text/decimal.h"
#include "formats/text/heading.h"
#include "lib/base/codebook.h"

static struct sighting sighting_of(const struct scanner *scanner, struct text text)
{
    struct sighting sighting = {scanner->file, scanner->line, ""};

    memcpy(sighting.text, text.at, MIN(text.length, sizeof sighting.text - 1));
    return sighting;
}

void survey_add_names(struct survey *survey, const struct layout *layout, const char *file)
{
    array_pad(&survey->tallies, layout->width);
    survey->quick = true;
    for (size_t i = 0; i < survey->options->missing.count; i++)
        survey->quick &= !number_spelling(text_of(survey->options->missing.at[i]));
    survey->semicolons |= layout->dialect.separator == ';';
    for (size_t c = 0; !layout->sheet && c < layout->names.count; c++)
        charset_note(&survey->charset, file, layout->lines, text_of(layout->names.at[c]));
}

/* 1,234 may be over a thousand; 0,234 and 1,23 and 1234,567 cannot. */
static bool could_be_thousands(struct text text)
{
    const char *start = text.at + !is_digit(*text.at);
    size_t length = text.length - (size_t)(start - text.at);

    return length >= 5 && length <= 7 && *start != '0' && start[length - 4] == ',';
}

void survey_begin_part(struct survey *part, const struct survey *whole)
{
    survey_free(part);
    *part = (struct survey){.options = whole->options, .quick = whole->quick};
    array_pad(&part->tallies, whole->tallies.count);
}

static struct sighting *first_of(struct tally *tally, size_t spelling)
{
    if (!tally->first)
        ALLOCATE(tally->first, COUNT_OF(tally->cells));
    return &tally->first[spelling];
}

static void tally_count(struct tally *tally, size_t spelling, struct text text,
                        const struct scanner *scanner)
{
    if (!tally->cells[spelling]++ && spelling != SPELLING_INTEGER)
        *first_of(tally, spelling) = sighting_of(scanner, text);
}

static enum spelling tally_cell(struct tally *tally, struct text text,
                                const struct scanner *scanner)
{
    enum spelling spelling = number_spelling(text_trim(text));

    if (spelling == SPELLING_COMMA)
        tally->sure_commas += !could_be_thousands(text_trim(text));
    tally_count(tally, spelling, text, scanner);
    return spelling;
}

/* A workbook's true numbers have no decimal mark, so they agree with the one that is given. */
static void tally_sheet_cell(struct tally *tally, struct cell cell, char decimal,
                             const struct scanner *scanner)
{
    if (!cell.quoted && decimal == ',' && number_spelling(cell.text) == SPELLING_REAL)
        tally_count(tally, SPELLING_COMMA, cell.text, scanner);
    else if (tally_cell(tally, cell.text, scanner) != SPELLING_NONE && cell.quoted)
        tally_count(tally, STORED_AS_TEXT, cell.text, scanner);
}

void survey_add_record(struct survey *survey, const struct layout *layout,
                       const struct scanner *scanner)
{
    const struct cell *cells = scanner->row.cells.at;
    bool quick = survey->quick && !layout->sheet;

    survey->rows++;
    if (!layout->sheet)
        charset_note(&survey->charset, scanner->file, scanner->line, scanner->row.raw);
    if (survey->options->verbatim)
        return;
    if (survey->first_cells.count < NAMES_SAMPLED && cells[0].text.length)
        array_push(&survey->first_cells, cells[0].text);
    for (size_t c = 0; c < survey->tallies.count; c++) {
        struct tally *tally = &survey->tallies.at[c];
        struct number number;
        if (quick && decimal_parse(cells[c].text, &number) && tally->cells[number.spelling])
            tally->cells[number.spelling]++;
        else if (cell_is_missing(cells[c], &survey->options->missing))
            continue;
        else if (layout->sheet)
            tally_sheet_cell(tally, cells[c], survey->options->decimal, scanner);
        else
            tally_cell(tally, cells[c].text, scanner);
    }
}

static void tally_join(struct tally *tally, const struct tally *part)
{
    for (size_t spelling = 0; spelling < COUNT_OF(tally->cells); spelling++) {
        if (!tally->cells[spelling] && part->first && part->first[spelling].file)
            *first_of(tally, spelling) = part->first[spelling];
        tally->cells[spelling] += part->cells[spelling];
    }
    tally->sure_commas += part->sure_commas;
}

void survey_join(struct survey *survey, const struct survey *part)
{
    survey->rows += part->rows;
    charset_join(&survey->charset, &part->charset);
    for (size_t i = 0; i < part->first_cells.count && survey->named_rows < NAMES_SAMPLED;
         i++, survey->named_rows++)
        dictionary_add(&survey->names, part->first_cells.at[i]);
    for (size_t c = 0; c < part->tallies.count; c++)
        tally_join(&survey->tallies.at[c], &part->tallies.at[c]);
}

/* Commas are decimal if no number has a point, and semicolons or the digits rule out thousands. */
static char conclude_decimal(const struct survey *survey)
{
    size_t commas = 0;
    size_t sure = 0;
    size_t points = 0;

    if (survey->options->decimal)
        return survey->options->decimal;
    for (size_t c = 0; c < survey->tallies.count; c++) {
        const struct tally *tally = &survey->tallies.at[c];
        if (tally->cells[SPELLING_NONE] > survey->rows / 2)
            continue;
        commas += tally->cells[SPELLING_COMMA];
        sure += tally->sure_commas;
        points += tally->cells[SPELLING_REAL];
    }
    return commas && !points && (sure || survey->semicolons) ? ',' : '.';
}

struct verdict {
    enum type type;
    bool mostly_numbers;
    enum spelling culprit; /* what made it text */
};

static struct verdict judge(const struct tally *tally, char decimal, bool codes_are_numbers)
{
    const size_t *cells = tally->cells;
    enum spelling ours = decimal == ',' ? SPELLING_COMMA : SPELLING_REAL;
    enum spelling foreign = decimal == ',' ? SPELLING_REAL : SPELLING_COMMA;
    size_t numbers = cells[SPELLING_INTEGER] + cells[SPELLING_REAL] + cells[SPELLING_COMMA];
    struct verdict verdict = {.type = TYPE_STRING,
                              .mostly_numbers = numbers >= cells[SPELLING_NONE]};

    if (cells[SPELLING_NONE])
        verdict.culprit = SPELLING_NONE;
    else if (cells[foreign])
        verdict.culprit = foreign;
    else if (!codes_are_numbers &&
             (cells[SPELLING_PADDED] || (cells[SPELLING_CODE] && !cells[ours])))
        verdict.mostly_numbers = false;
    else
        verdict.type = numbers && numbers == cells[SPELLING_INTEGER] && !cells[SPELLING_CODE]
                           ? TYPE_INT
                           : TYPE_FLOAT;
    return verdict;
}

static char *describe_stray(const struct tally *tally, enum spelling culprit, const char *column,
                            const struct text_options *options)
{
    const struct sighting *first = &tally->first[culprit];
    byte_array message = {0};

    bytes_printf(&message, "%s:%zu: '%s' in column '%s' ", first->file, first->line, first->text,
                 column);
    if (culprit == SPELLING_NONE)
        bytes_printf(
            &message,
            "is not a number; mend it, or if it marks a missing value, say so with %s --na",
            tool_to_advise(options));
    else
        bytes_printf(&message,
                     "is ambiguous; name the decimal mark with adit-import --decimal, and remove "
                     "any thousands separators");
    return message.at;
}

static char *column_name(const struct survey *survey, const struct layout *layout, size_t c)
{
    struct text written = text_of(layout->names.count ? layout->names.at[c] : "");
    byte_array name = {0};

    if (!written.length && c == 0 && layout->row_names)
        bytes_put_string(&name, "name");
    else if (!written.length)
        bytes_put_integer(&name, (int64_t)c + 1);
    else if (survey->charset.windows_1252 && !layout->sheet)
        bytes_put_windows_1252(&name, written);
    else
        bytes_put_text(&name, written);
    bytes_put_char(&name, '\0');
    return name.at;
}

static void add_field(struct survey *survey, const struct layout *layout, size_t c,
                      struct schema *schema)
{
    const struct text_options *options = survey->options;
    const struct tally *tally = &survey->tallies.at[c];
    char *name = column_name(survey, layout, c);
    bool rare_codes =
        !tally->cells[SPELLING_PADDED] && 2 * tally->cells[SPELLING_CODE] <= survey->rows;
    struct verdict verdict =
        judge(tally, survey->decimal, options->matrix && (c > 0 || rare_codes));
    enum role role = layout_role(layout, c);
    bool chosen = options->name_column && strcmp(name, options->name_column) == 0;
    bool names = c == 0 && verdict.type == TYPE_STRING && !verdict.mostly_numbers &&
                 are_mostly_distinct(survey->names.count, survey->named_rows);

    if (names && layout->width > 1)
        role = ROLE_IDENTIFIER;
    bool verbatim = options->verbatim || chosen || names || role != ROLE_DATA;
    if (role == ROLE_DATA)
        role = role_by_heading(text_of(name), c, verdict.type, options->matrix);

    struct field *field = schema_add(schema, name, verbatim ? TYPE_STRING : verdict.type, role);
    if (role == ROLE_DATA && !verbatim && verdict.type == TYPE_STRING && verdict.mostly_numbers)
        field->stray = describe_stray(tally, verdict.culprit, name, options);
    array_push(&survey->verbatim, verbatim);
    free(name);
}

static void set_type(struct field *field, enum type type)
{
    field->type = type;
    free(field->stray);
    field->stray = NULL;
}

static void hint_type(struct schema *schema, struct text name, enum type type)
{
    for (size_t c = 0; c < schema->count; c++)
        if (text_is(name, schema->at[c]->name) &&
            type_is_text(schema->at[c]->type) != type_is_text(type))
            set_type(schema->at[c], type);
}

static bool force_type(struct schema *schema, const char *setting, bool hint)
{
    const char *equals = strrchr(setting, '=');
    enum type type = TYPE_INT;
    struct selector selector;

    while (equals && type <= TYPE_NOMINAL && strcmp(equals + 1, type_names[type]) != 0)
        type++;
    if (!equals || type > TYPE_NOMINAL)
        return fail_usage("--type %s: write COLUMN=int, float, string or nominal", setting);
    struct text name = {setting, (size_t)(equals - setting)};
    if (hint)
        hint_type(schema, name, type_is_text(type) ? TYPE_STRING : type);
    else if (selector_find(&selector, schema, name))
        set_type(schema->at[selector.column], type);
    else
        return false;
    return true;
}

bool schema_force_types(struct schema *schema, const struct text_options *options)
{
    for (size_t i = 0; i < options->types.count; i++)
        if (!force_type(schema, options->types.at[i], options->types_are_hints))
            return false;
    return true;
}

/* Columns have numbers for names only where there is no header. */
static bool check_numbered(const struct schema *schema, struct text name, const char *tool)
{
    size_t number = small_number(name);

    for (size_t c = 0; c < schema->count; c++)
        if (text_is(name, schema->at[c]->name))
            return true;
    return !number || number > schema->count ||
           fail_usage("no column '%zu': the first line was taken as a header, which calls it '%s'; "
                      "if that line is data, use %s --no-header",
                      number, schema->at[number - 1]->name, tool);
}

static bool check_named_columns(const struct schema *schema, const struct text_options *options)
{
    const char *tool = options->tool;
    bool ok = !options->name_column || check_numbered(schema, text_of(options->name_column), tool);

    for (size_t i = 0; ok && i < options->ignored.count; i++)
        ok = check_numbered(schema, text_of(options->ignored.at[i]), tool);
    for (size_t i = 0; ok && i < options->types.count; i++) {
        struct text setting = text_of(options->types.at[i]);
        ok = check_numbered(schema, text_split(&setting, '='), tool);
    }
    return ok;
}

/* The hint "nominal" says that NA, or another such spelling, is one of the column's values. */
static bool is_hinted_verbatim(const struct text_options *options, const char *name)
{
    size_t length = strlen(name);

    for (size_t i = 0; options->types_are_hints && i < options->types.count; i++)
        if (strncmp(options->types.at[i], name, length) == 0 &&
            strcmp(options->types.at[i] + length, "=nominal") == 0)
            return true;
    return false;
}

static bool has_given_type(const struct text_options *options, const char *name)
{
    for (size_t i = 0; i < options->types.count; i++) {
        const char *setting = options->types.at[i];
        if (text_is((struct text){setting, (size_t)(strrchr(setting, '=') - setting)}, name))
            return true;
    }
    return false;
}

static void report_stored_as_text(const struct survey *survey, const struct schema *schema)
{
    const struct sighting *first = NULL;
    const char *name = NULL;
    size_t count = 0;

    for (size_t c = 0; c < schema->count; c++) {
        const struct tally *tally = &survey->tallies.at[c];
        if (tally->cells[STORED_AS_TEXT] && type_is_number(schema->at[c]->type) &&
            !has_given_type(survey->options, schema->at[c]->name) && !count++) {
            first = &tally->first[STORED_AS_TEXT];
            name = schema->at[c]->name;
        }
    }
    if (first)
        warn("%s:%zu: read text as numbers in %zu column%s, such as '%s' in '%s'; to keep the "
             "text, use adit-import --type '%s=string'",
             first->file, first->line, count, PLURAL(count), first->text, name, name);
}

bool survey_conclude(struct survey *survey, const struct layout *layout, struct schema *schema)
{
    survey->decimal = conclude_decimal(survey);
    if (!charset_conclude(&survey->charset, survey->options))
        return false;
    for (size_t c = 0; c < layout->width; c++)
        add_field(survey, layout, c, schema);
    if ((survey->options->tool && !check_named_columns(schema, survey->options)) ||
        !schema_force_types(schema, survey->options))
        return false;
    report_stored_as_text(survey, schema);
    for (size_t c = 0; c < layout->width; c++)
        survey->verbatim.at[c] =
            type_is_text(schema->at[c]->type) &&
            (survey->verbatim.at[c] || is_hinted_verbatim(survey->options, schema->at[c]->name));
    return true;
}

void survey_free(struct survey *survey)
{
    for (size_t c = 0; c < survey->tallies.count; c++)
        free(survey->tallies.at[c].first);
    array_free(&survey->tallies);
    array_free(&survey->first_cells);
    array_free(&survey->verbatim);
    dictionary_free(&survey->names);
    charset_free(&survey->charset);
}
