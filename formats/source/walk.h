/*
 * Every file that some paths lead to: through folders in sorted order,
 * and archives in their own.
 */
#ifndef ADIT_SOURCE_WALK_H
#define ADIT_SOURCE_WALK_H

#include "formats/source/archive.h"
#include "lib/base/hash_set.h"

/* Files of some sort, for one warning about them all. */
struct file_tally {
    size_t count;
    char first[256];
};

void file_tally_add(struct file_tally *tally, const char *file);

/* Says "VERB 3 MANY, such as FILE", if there are any. */
void file_tally_warn(const struct file_tally *tally, const char *verb, const char *one,
                     const char *many);

struct walk {
    char *const *paths;
    size_t paths_left;
    bool several;
    struct source *first;
    string_array pending; /* what the open folders still hold, the next last */
    struct hash_set visited;
    string_array trees; /* the real paths of folders that are read with all below them */
    struct source *archive;
    struct unpacker unpacker;
    size_t root; /* the length of the path to the folder or archive, with a slash */
    struct file_tally hidden, irregular;
    bool (*wanted)(
        const char *path); /* if the caller sets it, no other file of a folder is opened */

    /* The file, valid until the next. */
    struct source *file; /* decompressed; NULL at the end */
    byte_array path;     /* with a NUL after it */
};

bool path_is_folder(const char *path);

/* It takes over `first`, which is NULL, or else paths[0] from source_open_whole. */
void walk_start(struct walk *walk, struct source *first, char *const *paths, size_t count);

/* Archives are entered only if they are among the paths. Errors name the file. */
bool walk_next(struct walk *walk);

/* The file's path within its folder or archive, or all of it if the walk has several paths. */
struct text walk_name(const struct walk *walk);
void walk_free(struct walk *walk);

#endif
