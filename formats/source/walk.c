#include "formats/source/walk.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "lib/base/random.h"

void file_tally_add(struct file_tally *tally, const char *file)
{
    if (!tally->count++)
        snprintf(tally->first, sizeof tally->first, "%s", file);
}

void file_tally_warn(const struct file_tally *tally, const char *verb, const char *one,
                     const char *many)
{
    if (tally->count == 1)
        warn("%s 1 %s, %s", verb, one, tally->first);
    else if (tally->count)
        warn("%s %zu %s, such as %s", verb, tally->count, many, tally->first);
}

bool path_is_folder(const char *path)
{
    struct stat status;

    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* A slash at the end would make lstat follow the link. */
static bool is_link(const char *path)
{
    struct text name = text_of(path);
    struct stat status;

    while (name.length > 1 && name.at[name.length - 1] == '/')
        name.length--;
    char *bare = text_copy(name);
    bool link = lstat(bare, &status) == 0 && S_ISLNK(status.st_mode);
    free(bare);
    return link;
}

static bool add_tree(struct walk *walk, const char *folder)
{
    char *real = realpath(folder, NULL);

    if (real)
        array_push(&walk->trees, real);
    return real;
}

void walk_start(struct walk *walk, struct source *first, char *const *paths, size_t count)
{
    *walk =
        (struct walk){.paths = paths, .paths_left = count, .several = count > 1, .first = first};
    for (size_t i = 0; i < count; i++)
        if (path_is_folder(paths[i]) && !is_link(paths[i]))
            add_tree(walk, paths[i]);
}

static bool is_dots(struct text name)
{
    return text_is(name, ".") || text_is(name, "..");
}

static bool is_hidden(const char *path)
{
    for (struct text rest = text_of(path); rest.at;) {
        struct text name = text_split(&rest, '/');
        if (text_is(name, "__MACOSX") || (text_starts_with(name, ".") && !is_dots(name)))
            return true;
    }
    return false;
}

/* Keeps the first `kept` bytes of the path, and adds `rest`. */
static void set_path(struct walk *walk, size_t kept, const char *rest)
{
    walk->path.count = kept;
    bytes_printf(&walk->path, "%s", rest);
}

static size_t end_with_slash(byte_array *path)
{
    if (path->at[path->count - 1] != '/')
        bytes_printf(path, "/");
    return path->count;
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool is_read_with(const char *folder, const char *tree)
{
    size_t length = strlen(tree);

    return strncmp(folder, tree, length) == 0 && (!folder[length] || folder[length] == '/') &&
           !is_hidden(folder + length);
}

/* Not to a folder that is read anyway, which is to keep its own name. */
static bool follow_link(struct walk *walk)
{
    string_array *trees = &walk->trees;
    size_t earlier = trees->count;

    if (!add_tree(walk, walk->path.at))
        return true;
    for (size_t i = 0; i < earlier; i++) {
        if (is_read_with(trees->at[earlier], trees->at[i])) {
            free(trees->at[--trees->count]);
            return false;
        }
    }
    return true;
}

static bool enter_folder(struct walk *walk, const struct stat *status)
{
    struct dirent **entries;

    if ((is_link(walk->path.at) && !follow_link(walk)) ||
        !hash_set_add(&walk->visited, word_mix(word_mix(status->st_dev) + status->st_ino))) {
        file_tally_add(&walk->irregular, walk->path.at);
        return true;
    }
    int count = scandir(walk->path.at, &entries, NULL, compare_names);
    if (count < 0)
        return fail_errno("cannot open");
    for (size_t length = end_with_slash(&walk->path); count--; free(entries[count])) {
        set_path(walk, length, entries[count]->d_name);
        if (!is_dots(text_of(entries[count]->d_name)))
            array_push(&walk->pending, memory_string(walk->path.at));
    }
    free(entries);
    return true;
}

static bool visit_pending(struct walk *walk)
{
    char *path = walk->pending.at[--walk->pending.count];
    struct stat status = {0};

    set_path(walk, 0, path);
    free(path);
    if (is_hidden(walk->path.at + walk->root))
        file_tally_add(&walk->hidden, walk->path.at);
    else if (stat(walk->path.at, &status) != 0 && errno != ENOENT && errno != ELOOP)
        return fail_errno("cannot open");
    else if (S_ISDIR(status.st_mode))
        return enter_folder(walk, &status);
    else if (!S_ISREG(status.st_mode))
        file_tally_add(&walk->irregular, walk->path.at);
    else if (!walk->wanted || walk->wanted(walk->path.at))
        return (walk->file = source_open_whole(walk->path.at));
    return true;
}

static void leave_archive(struct walk *walk)
{
    unpacker_close(&walk->unpacker);
    source_close(walk->archive);
    walk->archive = NULL;
}

static void set_member_path(struct walk *walk)
{
    const char *member = walk->unpacker.path;

    while (member && strncmp(member, "./", 2) == 0)
        member += 2;
    set_path(walk, walk->root - 1, "/");
    if (member)
        set_path(walk, walk->root, member);
    else
        bytes_printf(&walk->path, "%zu", walk->unpacker.entries);
}

static bool visit_member(struct walk *walk)
{
    set_path(walk, walk->root - 1, "");
    if (!unpacker_next(&walk->unpacker))
        return false;
    if (walk->unpacker.ended) {
        leave_archive(walk);
        return true;
    }
    set_member_path(walk);
    if (is_hidden(walk->path.at + walk->root))
        file_tally_add(&walk->hidden, walk->path.at);
    else if (!walk->unpacker.regular)
        file_tally_add(&walk->irregular, walk->path.at);
    else
        walk->file = unpacker_member(&walk->unpacker);
    return !walk->file || source_decompress(&walk->file);
}

static bool visit_path(struct walk *walk)
{
    const char *path = *walk->paths++;
    struct stat status;

    walk->paths_left--;
    walk->root = 0;
    set_path(walk, 0, source_name(path));
    if (path_is_folder(path) && stat(path, &status) == 0) {
        walk->root = end_with_slash(&walk->path);
        return enter_folder(walk, &status);
    }
    walk->file = walk->first ? walk->first : source_open_whole(path);
    walk->first = NULL;
    if (!walk->file || !archive_recognise(walk->file))
        return walk->file;
    SWAP(struct source *, walk->archive, walk->file);
    walk->root = walk->path.count + 1;
    return unpacker_open(&walk->unpacker, walk->archive);
}

bool walk_next(struct walk *walk)
{
    bool ok = true;

    source_close(walk->file);
    walk->file = NULL;
    while (ok && !walk->file) {
        if (walk->archive)
            ok = visit_member(walk);
        else if (walk->pending.count)
            ok = visit_pending(walk);
        else if (walk->paths_left)
            ok = visit_path(walk);
        else
            break;
    }
    return ok || fail_at("%s", walk->path.at);
}

struct text walk_name(const struct walk *walk)
{
    return text_of(walk->path.at + (walk->several ? 0 : walk->root));
}

void walk_free(struct walk *walk)
{
    source_close(walk->file);
    source_close(walk->first);
    leave_archive(walk);
    strings_free(&walk->pending);
    strings_free(&walk->trees);
    hash_set_free(&walk->visited);
    array_free(&walk->path);
}
