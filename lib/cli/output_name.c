#include "lib/cli/output_name.h"

#include "lib/base/error.h"
#include "lib/base/text.h"

#define ANY_TEXT "any text"

struct promise {
    const char *endings; /* between blanks */
    const char *format;  /* NULL if no tool writes it */
    const char *advice;  /* for a tool that does not */
};

/* The first that fits a name counts. */
static const struct promise promises[] = {
    {".adit .adit.zst", "stream", "use adit-import for a stream, or choose another ending"},
    {".tsv .tab", "tsv", "choose another ending"},
    {".csv", "csv", "choose another ending"},
    {".jsonl .ndjson", "jsonl", "choose another ending"},
    {".gmt", "gmt", "choose another ending"},
    {".parquet", "parquet", "choose another ending"},
    {".txt .text", ANY_TEXT, "pipe to adit-print"},
    {".dot .gv", "dot", "pipe a tree to adit-print"},
    {".sql", "sql", "pipe a model to adit-print"},
    {".svg", "svg", "pipe to adit-plot"},
    {".html .htm", "html", "pipe to adit-plot"},
    {".png .pdf .jpg .jpeg .gif .eps .ps .tif .tiff .bmp .webp .svgz", NULL,
     "write FILE.svg with adit-plot, and convert that"},
    {".doc .docx .odt .rtf .pptx .md .tex", NULL,
     "write FILE.html with adit-plot, and convert that"},
    {".json", NULL, "write JSON Lines to FILE.jsonl"},
    {".xlsx .xls .ods .feather .arrow .h5 .h5ad .hdf5 .npy .npz .mtx .arff .gct .xml "
     ".yaml .yml .sqlite .rds .rdata .pkl .sav .dta .pmml .onnx",
     NULL, "write FILE.csv, and convert that"},
    {".gz .bgz .bz2 .xz .zst .lz4 .zip .7z .tar .tgz", NULL, "pipe adit-print to the compressor"},
};

/* Gives the ending too, as the name spells it. */
static const struct promise *find_promise(struct text name, const char **ending)
{
    for (size_t i = 0; i < COUNT_OF(promises); i++) {
        for (struct text rest = text_of(promises[i].endings); rest.at;) {
            struct text listed = text_split(&rest, ' ');
            *ending = name.at + name.length - MIN(listed.length, name.length);
            if (text_is_any_case(listed, *ending))
                return &promises[i];
        }
    }
    return NULL;
}

bool output_name_choose(const char *path, struct output_formats formats, bool chosen)
{
    const char *ending;
    const struct promise *promise = find_promise(text_of(path), &ending);
    const char *current = formats.names[*formats.choice];

    if (!*path)
        return fail_usage("--output needs a file name");
    if (!promise)
        return true;
    struct text format = text_of(promise->format ? promise->format : "");
    if (text_is(format, current) || (text_is(format, ANY_TEXT) && strcmp(current, "stream") != 0))
        return true;
    for (unsigned i = 0; formats.names[i]; i++) {
        if (text_is(format, formats.names[i])) {
            *formats.choice = i;
            return !chosen ||
                   fail_usage("%s: --format %s does not go in a %s file; change one of them", path,
                              current, ending);
        }
    }
    return fail_usage("%s: this tool does not write %s files; %s", path, ending, promise->advice);
}
