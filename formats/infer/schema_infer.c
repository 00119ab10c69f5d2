#include "formats/infer/schema_infer.h"

#include "formats/infer/role_infer.h"
#include "formats/record/selector.h"
#include "lib/base/codebook.h"

void survey_add_names(struct survey *survey, const struct table_bounds *bounds, const char *file)
{
    array_pad(&survey->columns, bounds->width);
    survey->quick = true;
    for (size_t i = 0; i < survey->options->missing.count; i++)
        survey->quick &= !number_spelling(text_of(survey->options->missing.at[i]));
    survey->semicolons |= bounds->dialect.separator == ';';
    for (size_t c = 0; !bounds->sheet && c < bounds->names.count; c++)
        charset_note(&survey->charset, file, bounds->lines, text_of(bounds->names.at[c]));
}

void survey_begin_part(struct survey *part, const struct survey *whole)
{
    survey_free(part);
    *part = (struct survey){.options = whole->options, .quick = whole->quick};
    array_pad(&part->columns, whole->columns.count);
}

void survey_add_record(struct survey *survey, const struct table_bounds *bounds,
                       const struct scanner *scanner)
{
    const struct cell *cells = scanner->row.cells.at;
    bool quick = survey->quick && !bounds->sheet;

    survey->rows++;
    if (!bounds->sheet)
        charset_note(&survey->charset, scanner->file, scanner->line, scanner->row.raw);
    if (survey->options->verbatim)
        return;
    if (survey->first_cells.count < NAMES_SAMPLED && cells[0].text.length)
        array_push(&survey->first_cells, cells[0].text);
    struct column_stats *columns = survey->columns.at;
    for (size_t c = 0, width = survey->columns.count; c < width; c++)
        if (!quick || !column_stats_add_quickly(&columns[c], cells[c].text))
            column_stats_add(&columns[c], cells[c], bounds, scanner);
}

void survey_join(struct survey *survey, const struct survey *part)
{
    survey->rows += part->rows;
    charset_join(&survey->charset, &part->charset);
    for (size_t i = 0; i < part->first_cells.count && survey->named_rows < NAMES_SAMPLED;
         i++, survey->named_rows++)
        dictionary_add(&survey->names, part->first_cells.at[i]);
    for (size_t c = 0; c < part->columns.count; c++)
        column_stats_join(&survey->columns.at[c], &part->columns.at[c]);
}

static char *describe_stray(const struct survey *survey, const struct column_stats *stats,
                            struct inferred_type inferred, const char *column)
{
    const struct example *first = column_stats_first(stats, inferred.cause);
    const struct summary_rows *odd = summary_rows_find(&survey->odd, first->file, first->line);
    byte_array message = {0};

    bytes_printf(&message, "%s:%zu: '%s' in column '%s' ", first->file, first->line, first->text,
                 column);
    if (odd && inferred.cause == SPELLING_NONE) {
        bytes_printf(&message, "is not a number; ");
        summary_rows_advise(odd, survey->options, &message);
    } else {
        type_explain(inferred, column, survey->options, &message);
    }
    return message.at;
}

static char *column_name(const struct survey *survey, const struct table_bounds *bounds, size_t c)
{
    struct text written = text_of(bounds->names.count ? bounds->names.at[c] : "");
    byte_array name = {0};

    if (!written.length && c == 0 && bounds->row_names)
        bytes_put_string(&name, "name");
    else if (!written.length)
        bytes_put_integer(&name, (int64_t)c + 1);
    else if (survey->charset.windows_1252 && !bounds->sheet)
        bytes_put_windows_1252(&name, written);
    else
        bytes_put_text(&name, written);
    bytes_put_char(&name, '\0');
    return name.at;
}

static void add_field(struct survey *survey, const struct table_bounds *bounds, size_t c,
                      struct schema *schema)
{
    const struct text_options *options = survey->options;
    const struct column_stats *stats = &survey->columns.at[c];
    char *name = column_name(survey, bounds, c);
    bool rare_codes =
        !stats->cells[SPELLING_PADDED] && 2 * stats->cells[SPELLING_CODE] <= survey->rows;
    struct inferred_type inferred =
        type_infer(stats, survey->decimal, options->matrix && (c > 0 || rare_codes));
    enum role role = table_bounds_role(bounds, c);
    bool chosen = options->name_column && strcmp(name, options->name_column) == 0;
    bool names = c == 0 && inferred.type == TYPE_STRING && !inferred.mostly_numbers &&
                 are_mostly_distinct(survey->names.count, survey->named_rows);

    if (names && bounds->width > 1)
        role = ROLE_IDENTIFIER;
    bool verbatim = options->verbatim || chosen || names || role != ROLE_DATA;
    if (role == ROLE_DATA)
        role = role_by_heading(text_of(name), c, inferred.type, options->matrix);

    struct field *field = schema_add(schema, name, verbatim ? TYPE_STRING : inferred.type, role);
    if (role == ROLE_DATA && !verbatim && inferred.type == TYPE_STRING && inferred.mostly_numbers)
        field->first_non_number = describe_stray(survey, stats, inferred, name);
    array_push(&survey->verdicts, inferred);
    array_push(&survey->verbatim, verbatim);
    free(name);
}

static void set_type(struct field *field, enum type type)
{
    field->type = type;
    free(field->first_non_number);
    field->first_non_number = NULL;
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
    const struct example *first = NULL;
    const char *name = NULL;
    size_t count = 0;

    for (size_t c = 0; c < schema->count; c++) {
        const struct column_stats *stats = &survey->columns.at[c];
        if (column_stats_has(stats, FORM_STORED_AS_TEXT) && type_is_number(schema->at[c]->type) &&
            !has_given_type(survey->options, schema->at[c]->name) && !count++) {
            first = column_stats_first(stats, FORM_STORED_AS_TEXT);
            name = schema->at[c]->name;
        }
    }
    if (first)
        warn("%s:%zu: read text as numbers in %zu column%s, such as '%s' in '%s'; to keep the "
             "text, use adit-import --type '%s=string'",
             first->file, first->line, count, PLURAL(count), first->text, name, name);
}

/* Tells of the first column with each kind of doubt, unless a stray cell or an option covers it. */
static void report_doubts(const struct survey *survey, const struct table_bounds *bounds,
                          const struct schema *schema)
{
    size_t counts[FORMS] = {0};
    size_t firsts[FORMS] = {0};

    for (size_t c = 0; c < schema->count; c++) {
        const struct field *field = schema->at[c];
        struct inferred_type inferred = survey->verdicts.at[c];
        if (inferred.doubtful && !field->first_non_number && field->type == inferred.type &&
            table_bounds_role(bounds, c) == ROLE_DATA &&
            !has_given_type(survey->options, field->name) && !counts[inferred.cause]++)
            firsts[inferred.cause] = c;
    }
    for (size_t form = 0; form < FORMS; form++) {
        if (!counts[form])
            continue;
        size_t c = firsts[form];
        char *message = describe_stray(survey, &survey->columns.at[c], survey->verdicts.at[c],
                                       schema->at[c]->name);
        if (counts[form] == 1)
            warn("%s", message);
        else
            warn("%s (%zu columns are like this)", message, counts[form]);
        free(message);
    }
}

bool survey_conclude(struct survey *survey, const struct table_bounds *bounds,
                     struct schema *schema)
{
    survey->decimal = decimal_infer(survey->columns.at, survey->columns.count, survey->rows,
                                    survey->options->decimal, survey->semicolons);
    if (!charset_conclude(&survey->charset, survey->options))
        return false;
    for (size_t c = 0; c < bounds->width; c++)
        add_field(survey, bounds, c, schema);
    if ((survey->options->tool && !check_named_columns(schema, survey->options)) ||
        !schema_force_types(schema, survey->options))
        return false;
    report_stored_as_text(survey, schema);
    report_doubts(survey, bounds, schema);
    summary_rows_report(&survey->odd, survey->options);
    for (size_t c = 0; c < bounds->width; c++)
        survey->verbatim.at[c] =
            type_is_text(schema->at[c]->type) &&
            (survey->verbatim.at[c] || is_hinted_verbatim(survey->options, schema->at[c]->name));
    return true;
}

void survey_free(struct survey *survey)
{
    for (size_t c = 0; c < survey->columns.count; c++)
        free(survey->columns.at[c].examples);
    array_free(&survey->columns);
    array_free(&survey->first_cells);
    array_free(&survey->verbatim);
    array_free(&survey->verdicts);
    array_free(&survey->odd);
    dictionary_free(&survey->names);
    charset_free(&survey->charset);
}
