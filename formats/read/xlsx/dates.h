/* A spreadsheet keeps a date as a number of days, and only the cell's format tells that. */
#ifndef ADIT_READ_XLSX_DATES_H
#define ADIT_READ_XLSX_DATES_H

#include "lib/base/text.h"

/* What a number format shows. */
enum look { LOOK_NUMBER, LOOK_DATE, LOOK_TIME, LOOK_DATE_TIME, LOOK_DURATION };

enum look look_of_builtin(size_t format);
enum look look_of_code(const char *code);

/* Appends ISO 8601, or hours:mm:ss for a duration. False, with nothing, past the year 9999. */
bool bytes_put_date(byte_array *out, double days, enum look look, bool from_1904);

#endif
