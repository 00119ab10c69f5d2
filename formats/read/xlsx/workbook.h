/* What the cells of an .xlsx file's first sheet rest on, and where that sheet is. */
#ifndef ADIT_READ_XLSX_WORKBOOK_H
#define ADIT_READ_XLSX_WORKBOOK_H

#include "formats/read/xlsx/package.h"

struct workbook {
    char *sheet_part; /* NULL if the zip is no workbook */
    char *sheet_name;
    string_array other_sheets;
    bool from_1904;
    byte_array looks;   /* an enum look for each style */
    byte_array strings; /* the shared ones, end to end */
    index_array string_ends;
};

/* Fills a zeroed workbook. Free it in any case. */
bool workbook_read(struct workbook *book, const struct spool *zip);
void workbook_free(struct workbook *book);

#endif
