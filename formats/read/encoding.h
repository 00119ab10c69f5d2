/* Text in other encodings than UTF-8. */
#ifndef ADIT_READ_ENCODING_H
#define ADIT_READ_ENCODING_H

#include "formats/read/delimited/table.h"

/* Drops a byte order mark, and converts UTF-16. */
bool encoding_convert(struct source **source, enum encoding encoding);

/* Whether a converted source starts like no text at all. */
bool encoding_is_binary(const struct source *source);

/* The same, or with more control bytes than prose has: a binary file may start without a NUL. */
bool encoding_is_not_prose(const struct source *source);

/* Converts, and refuses what is binary. */
bool encoding_prepare(struct source **source, enum encoding encoding);

void bytes_put_windows_1252(byte_array *out, struct text text);

/* Keeps what is UTF-8, and takes any other bytes for Windows-1252. Says whether there were any. */
bool bytes_put_mended(byte_array *out, struct text text);

struct place {
    const char *file; /* NULL for nowhere */
    size_t line;
};

/* Tells UTF-8 from Windows-1252 by the text that it is shown. Start with a zeroed one. */
struct charset {
    struct place utf8;     /* the first text beyond ASCII that is UTF-8 */
    struct place not_utf8; /* and the first that is not */
    bool windows_1252;     /* the conclusion */
    byte_array recoded;
};

void charset_note(struct charset *charset, const char *file, size_t line, struct text text);

/* Adds what another was shown of later text. */
void charset_join(struct charset *charset, const struct charset *later);

/* Fails on a mixture. A reader that passes over its text only once may call it after each note. */
bool charset_conclude(struct charset *charset, const struct text_options *options);

/* The text in UTF-8, valid until the next call. */
static inline struct text charset_recode(struct charset *charset, struct text text)
{
    if (!charset->windows_1252 || !text.length)
        return text;
    charset->recoded.count = 0;
    bytes_put_windows_1252(&charset->recoded, text);
    return (struct text){charset->recoded.at, charset->recoded.count};
}

void charset_free(struct charset *charset);

#endif
