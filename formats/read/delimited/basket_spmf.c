#include "formats/read/delimited/basket_spmf.h"

#include "formats/read/delimited/basket_stats.h"

#define ITEM_TAG "@ITEM="

bool spmf_recognise(struct text start)
{
    while (start.length && strchr("#%\r\n", *start.at))
        text_split(&start, '\n');
    return text_starts_with(start, "@CONVERTED_FROM_") || text_starts_with(start, ITEM_TAG);
}

static char **name_of(struct spmf_names *names, struct text code)
{
    size_t index = codebook_add(&names->codes, code);

    array_pad(&names->names, index + 1);
    return &names->names.at[index];
}

bool spmf_take_remark(struct spmf_names *names, struct text line)
{
    if (!text_starts_with(line, ITEM_TAG))
        return line.length && strchr("#%@", *line.at);
    while (is_break(line.at[line.length - 1]))
        line.length--;
    text_split(&line, '=');
    char **name = name_of(names, text_split(&line, '='));
    free(*name);
    *name = line.length ? text_copy(text_trim(line)) : NULL;
    return true;
}

bool spmf_name_items(struct spmf_names *names, struct row *row)
{
    for (size_t c = 0; c < row->filled; c++) {
        struct text *item = &row->cells.at[c].text;
        if (without_last_digits(*item).length)
            return fail("'%.*s' is not the number of an item; of SPMF's formats, only plain "
                        "transactions are read",
                        TEXT_ARGS(*item));
        const char *name = *name_of(names, *item);
        if (name)
            *item = text_of(name);
    }
    return true;
}

void spmf_names_free(struct spmf_names *names)
{
    codebook_free(&names->codes);
    strings_free(&names->names);
    *names = (struct spmf_names){0};
}
