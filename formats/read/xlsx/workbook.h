/* What the cells of an .xlsx file's sheets rest on, and where those are. */
#ifndef ADIT_READ_XLSX_WORKBOOK_H
#define ADIT_READ_XLSX_WORKBOOK_H

#include "formats/read/xlsx/package.h"
#include "lib/base/dictionary.h"

/* A sheet of cells, and not a chart. */
struct sheet_entry {
    char *name;
    const char *part;
    bool hidden;
};

struct workbook {
    ARRAY(struct sheet_entry) sheets; /* none if the zip is no workbook */
    struct dictionary parts;          /* of those */
    bool awaits_computing;            /* it asks to have every formula computed when it is opened */
    bool from_1904;
    byte_array looks;   /* an enum look for each style */
    byte_array strings; /* the shared ones, end to end */
    index_array string_ends;
};

/* Fills a zeroed workbook. Free it in any case. */
bool workbook_read(struct workbook *book, const struct spool *zip);
void workbook_free(struct workbook *book);

#endif
