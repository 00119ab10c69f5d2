#include "converters/parquet/partition.h"

#include <ctype.h>

#define NO_VALUE "__HIVE_DEFAULT_PARTITION__"

/* Takes the next folder that is called KEY=VALUE from what is left of a path. */
static bool take_folder(struct text *path, struct text *key, struct text *value)
{
    while (*value = text_split(path, '/'), path->at) {
        *key = text_split(value, '=');
        if (key->length && value->at)
            return true;
    }
    return false;
}

static bool find_value(const char *name, struct text key, struct text *value)
{
    for (struct text path = text_of(name), other; take_folder(&path, &other, value);)
        if (text_equal(other, key))
            return true;
    return false;
}

static bool tells_files_apart(const struct converter_job *job, struct text key, struct text own)
{
    bool differs = false;
    struct text value;

    for (size_t i = 0; i < job->files.count; i++) {
        if (!find_value(job->files.at[i].name, key, &value))
            return false;
        differs |= !text_equal(value, own);
    }
    return differs;
}

static bool is_selected(const struct layout *layout, struct text name)
{
    for (size_t s = 0; s < layout->selections.count; s++)
        if (text_is(name, layout->selections.at[s].name))
            return true;
    return false;
}

/* The query has only the bytes' numbers. A folder's name has some as numbers already, after %. */
static char *spell_constant(struct text value)
{
    byte_array constant = {0};

    if (text_is(value, NO_VALUE))
        return memory_string("NULL::BLOB");
    bytes_put_char(&constant, '\'');
    for (size_t i = 0; i < value.length; i++) {
        const unsigned char *at = (const unsigned char *)value.at + i;
        if (*at == '%' && i + 2 < value.length && isxdigit(at[1]) && isxdigit(at[2])) {
            bytes_printf(&constant, "\\x%c%c", at[1], at[2]);
            i += 2;
        } else {
            bytes_printf(&constant, "\\x%02x", *at);
        }
    }
    bytes_printf(&constant, "'::BLOB");
    return constant.at;
}

void partition_add_columns(struct layout *layout, const struct converter_job *job)
{
    struct text path = text_of(layout->file.name);

    for (struct text key, value; take_folder(&path, &key, &value);)
        if (!is_selected(layout, key) && tells_files_apart(job, key, value))
            array_push(&layout->selections,
                       (struct selection){text_copy(key), spell_constant(value),
                                          value_type_of(DUCKDB_TYPE_BLOB)});
}
