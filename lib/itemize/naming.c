#include "lib/itemize/naming.h"

#include "lib/base/sort.h"

struct names_file {
    struct pair_file columns;
    struct naming *naming;
    const struct dictionary *items;
};

/* A header needs no care: it names a code that no item has. */
static bool gather_names(void *context, struct batch *batch, size_t slot)
{
    struct names_file *file = context;
    struct coder *code = &file->columns.first;
    struct coder *name = &file->columns.second;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++) {
        if (!coder_read(code, batch, row) || !coder_read(name, batch, row))
            continue;
        size_t item = dictionary_find(file->items, code->text);
        if (item != DICTIONARY_ABSENT)
            array_push(&file->naming->occurrences, (struct pair){(uint32_t)item, coder_code(name)});
    }
    return true;
}

bool naming_read(struct naming *naming, const char *path, const struct dictionary *items)
{
    struct names_file file = {.naming = naming, .items = items};
    bool ok = pair_file_open(&file.columns, path, "a code and its name", NULL, &naming->names) &&
              gather_batches(file.columns.reader, gather_names, &file);

    pair_file_close(&file.columns);
    return ok;
}

/* Of those that tie, the least; NO_CODE if there are none. */
static uint32_t most_frequent(uint32_t *codes, size_t count)
{
    uint32_t best = NO_CODE;
    size_t most = 0;

    indices_sort(codes, count);
    for (size_t i = 0, run = 0; i < count; i++) {
        run = i && codes[i] == codes[i - 1] ? run + 1 : 1;
        if (run > most) {
            most = run;
            best = codes[i];
        }
    }
    return best;
}

struct chosen_names {
    index_array names; /* for each item, or NO_CODE */
    index_array uses;  /* for each name, how many items would be called so */
};

static struct chosen_names choose_names(struct naming *naming, const struct dictionary *items)
{
    struct chosen_names chosen = {0};
    struct column seen = {0};

    pairs_group(&naming->occurrences, items->count, false, &seen);
    array_pad(&chosen.uses, naming->names.texts.count);
    for (size_t item = 0; item < items->count; item++) {
        uint32_t name =
            most_frequent(seen.indices.at + seen.starts.at[item], column_size(&seen, item));
        size_t used = name != NO_CODE
                          ? name
                          : dictionary_find(&naming->names.texts, dictionary_text(items, item));
        array_push(&chosen.names, name);
        if (used != DICTIONARY_ABSENT)
            chosen.uses.at[used]++;
    }
    column_free(&seen);
    return chosen;
}

static void add_distinct(struct dictionary *labels, struct text name, struct text code, bool shared)
{
    byte_array label = {0};

    bytes_put_text(&label, name);
    for (; shared ||
           dictionary_find(labels, (struct text){label.at, label.count}) != DICTIONARY_ABSENT;
         shared = false)
        bytes_printf(&label, " (%.*s)", (int)code.length, code.at);
    dictionary_add(labels, (struct text){label.at, label.count});
    array_free(&label);
}

void naming_apply(struct naming *naming, struct codebook *items)
{
    struct chosen_names chosen = choose_names(naming, &items->texts);
    struct dictionary labels = {0};
    struct text example = {0};
    size_t unnamed = 0;

    for (size_t item = 0; item < chosen.names.count; item++) {
        struct text code = dictionary_text(&items->texts, item);
        uint32_t name = chosen.names.at[item];
        if (name == NO_CODE)
            add_distinct(&labels, code, code, false);
        else
            add_distinct(&labels, dictionary_text(&naming->names.texts, name), code,
                         chosen.uses.at[name] > 1);
        if (name == NO_CODE && !unnamed++)
            example = code;
    }
    if (unnamed)
        warn("found no name for %zu of the %zu items, such as '%.*s'; they keep their codes",
             unnamed, labels.count, TEXT_ARGS(example));
    codebook_free(items);
    items->texts = labels;
    array_free(&chosen.names);
    array_free(&chosen.uses);
}

void naming_free(struct naming *naming)
{
    codebook_free(&naming->names);
    array_free(&naming->occurrences);
}
