#include "formats/read/reread.h"

bool reread_keep(struct reread *file, struct source *source)
{
    file->spooled = !source->repeatable;
    file->offset = source->position;
    return !file->spooled || source_copy_to(source, &file->spool);
}

bool reread_open(const struct reread *file, struct scanner *scanner, enum encoding encoding)
{
    struct source *copy = file->spooled ? source_of_spool(&file->spool) : NULL;

    if (copy)
        copy->position = file->offset;
    return scanner_open(scanner, file->path, copy, encoding);
}
