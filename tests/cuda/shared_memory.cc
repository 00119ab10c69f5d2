// __shared__ variables are found by the ABI tag in their symbols' names. A section of their own
// would be simpler, but AddressSanitizer does not guard one, and g++ cannot put the variables of
// templates and inline functions there.
#include "shared_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <unistd.h>
#include <vector>

#include "misuse.h"
#include "sanitizers.h"

namespace stand_in
{
namespace
{

constexpr const char *mangled_tag = "B11cuda_shared";

struct variable {
    char *start;
    size_t size;
};

template <typename T> std::vector<T> read_table(int file, size_t offset, size_t size)
{
    std::vector<T> table(size / sizeof(T));
    if (pread(file, table.data(), size, off_t(offset)) != ssize_t(size))
        die("cannot read the executable's symbols");
    return table;
}

// What the loader added to the executable's addresses. It lists the executable first.
uintptr_t load_bias()
{
    uintptr_t bias = 0;
    auto take_first = [](dl_phdr_info *object, size_t, void *result) {
        *static_cast<uintptr_t *>(result) = object->dlpi_addr;
        return 1;
    };
    dl_iterate_phdr(take_first, &bias);
    return bias;
}

variable locate(const Elf64_Sym &symbol)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    char *start = reinterpret_cast<char *>(load_bias() + symbol.st_value);
#ifdef STAND_IN_ASAN
    // clang counts the red zone in a symbol's size.
    if (void *red_zone = __asan_region_is_poisoned(start, symbol.st_size))
        return {start, size_t(static_cast<char *>(red_zone) - start)};
#endif
    return {start, symbol.st_size};
}

std::vector<variable> find_variables()
{
    int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        die("/proc/self/exe: %s", strerror(errno));
    auto header = read_table<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr)).front();
    auto sections =
        read_table<Elf64_Shdr>(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));

    std::vector<variable> variables;
    for (const Elf64_Shdr &section : sections) {
        if (section.sh_type != SHT_SYMTAB)
            continue;
        const Elf64_Shdr &strings = sections[section.sh_link];
        auto names = read_table<char>(file, strings.sh_offset, strings.sh_size);
        for (const auto &symbol : read_table<Elf64_Sym>(file, section.sh_offset, section.sh_size)) {
            // Sanitizers derive symbols of their own from a variable's, under other prefixes.
            const char *name = &names[symbol.st_name];
            if (strncmp(name, "_Z", 2) == 0 && strstr(name, mangled_tag))
                variables.push_back(locate(symbol));
        }
    }
    close(file);
    return variables;
}

} // namespace

void poison_shared_memory()
{
    static const auto &variables = *new std::vector(find_variables());
    for (auto [start, size] : variables)
        memset(start, poison_byte, size);
}

} // namespace stand_in
