/* The first sheet of an .xlsx file as a source of CSV, with a line for each of its rows. */
#ifndef ADIT_READ_XLSX_XLSX_H
#define ADIT_READ_XLSX_XLSX_H

#include "formats/source/source.h"

/* Whether it starts like an Office file: as a zip, with a member that those have. */
bool sheet_is_likely(const struct source *source);

/* Reads a zip to its end, and puts on top its first sheet, or else the same bytes again. */
bool source_try_sheet(struct source **source, const char *file);
bool source_is_sheet(const struct source *source);

/* A sheet's separator is not for the user to say. */
static inline char source_separator(const struct source *source, char given)
{
    return (char)(source_is_sheet(source) ? ',' : given);
}

/* Fails on the kinds of spreadsheet that cannot be read. */
bool sheet_check_kind(const struct source *source);

#endif
