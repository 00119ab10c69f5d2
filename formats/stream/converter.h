/*
 * A converter is a program of its own that links a large library, so that no tool has to load that.
 * It lies in ../libexec/adit from the tool's folder, and speaks the record stream through a pipe.
 * lib/cli/converter.h has its side of this.
 */
#ifndef ADIT_STREAM_CONVERTER_H
#define ADIT_STREAM_CONVERTER_H

#include "formats/stream/stream.h"

struct converter {
    const char *program;
    const char *format;  /* for messages, as is... */
    const char *library; /* ...what to install if the program was not built */
};

extern const struct converter hdf5_converter;
extern const struct converter parquet_converter;

/* A converter at work. Its messages are kept, and passed on as the tool's own. */
struct conversion {
    const struct converter *converter;
    const char *file; /* named in the messages that the converter does not write itself */
    pid_t process;    /* 0 once it has ended */
    int messages;
    int status;                                     /* as waitpid gave it */
    size_t relayed;                                 /* so many bytes of them */
    char complaint[sizeof error_latest()->message]; /* the last of those that is no warning */
};

/* Starts the converter on these descriptors, as its standard input and output. */
bool conversion_start(struct conversion *conversion, const string_array *arguments, int input,
                      int output);

/* Passes on the warnings so far. */
void conversion_relay(struct conversion *conversion);

/* Waits for the end. Fails with the converter's own error, or says how it died. */
bool conversion_wait(struct conversion *conversion);

/* Ends a converter that is still at work. */
void conversion_stop(struct conversion *conversion);

/* The records that the converter writes when given these arguments. Its errors name the file. */
struct reader *converter_reader_open(const struct converter *converter,
                                     const string_array *arguments, const char *file);

/* Has the converter write the records to `sink`. `head` must outlive the writer. */
struct writer *converter_writer_open(const struct converter *converter, const string_array *options,
                                     struct sink sink, const struct head *head);

#endif
