#include "settings.h"

#include <charconv>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <string_view>

#include "misuse.h"

namespace stand_in
{
namespace
{

constexpr uint64_t device_limit = 64;

// An empty variable counts as unset.
const char *read_text(const char *name, const char *fallback)
{
    const char *text = getenv(name);
    return text && *text ? text : fallback;
}

bool parse_number(std::string_view text, uint64_t limit, uint64_t &number)
{
    auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() && number <= limit;
}

uint64_t read_number(const char *name, const char *fallback, uint64_t limit = UINT64_MAX)
{
    const char *text = read_text(name, fallback);
    uint64_t number = 0;
    if (!parse_number(text, limit, number))
        die("%s: bad number '%s'", name, text);
    return number;
}

size_t parse_size(std::string_view text)
{
    size_t suffix = text.empty() ? text.npos : std::string_view("KMG").find(text.back());
    size_t shift = suffix == text.npos ? 0 : 10 * (suffix + 1);
    uint64_t number = 0;
    if (!parse_number(text.substr(0, text.size() - (shift > 0)), PTRDIFF_MAX >> shift, number))
        die("CUDA_STAND_IN_MEMORY: bad size '%.*s'", int(text.size()), text.data());
    return number << shift;
}

std::vector<size_t> read_device_memory()
{
    std::vector<size_t> sizes(read_number("CUDA_STAND_IN_DEVICES", "1", device_limit));
    std::string_view list = read_text("CUDA_STAND_IN_MEMORY", "256M");
    for (size_t &size : sizes) {
        size_t comma = list.find(',');
        size = parse_size(list.substr(0, comma));
        if (comma != list.npos)
            list.remove_prefix(comma + 1);
    }
    return sizes;
}

driver_state read_driver()
{
    std::string_view text = read_text("CUDA_STAND_IN_DRIVER", "current");
    if (text == "none")
        return driver_state::none;
    if (text == "stub")
        return driver_state::stub;
    if (text == "old")
        return driver_state::old;
    if (text == "current")
        return driver_state::current;
    die("CUDA_STAND_IN_DRIVER: '%s' is not none, stub, old or current", text.data());
}

int open_log()
{
    const char *path = read_text("CUDA_STAND_IN_LOG", nullptr);
    if (!path)
        return -1;
    int log = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (log < 0)
        die("CUDA_STAND_IN_LOG: %s: %s", path, strerror(errno));
    return log;
}

} // namespace

// Like all state of the stand-in this is never destroyed: one thread may call exit() while another
// is inside a kernel.
const machine_settings &settings()
{
    static const auto &settings = *new machine_settings{
        read_driver(),
        read_device_memory(),
        int(read_number("CUDA_STAND_IN_TOO_OLD", "0", device_limit)),
        read_number("CUDA_STAND_IN_SEED", "1"),
        read_number("CUDA_STAND_IN_FAIL", "0"),
        read_number("CUDA_STAND_IN_START", "0"),
        open_log(),
    };
    return settings;
}

// A 64-bit linear congruential generator, of which only the high bits are good. The first step is
// taken twice so that neighbouring seeds part at once.
uint32_t random_below(uint32_t bound)
{
    constexpr uint64_t multiplier = 6364136223846793005;
    static uint64_t state = settings().seed * multiplier + 1;
    state = state * multiplier + 1;
    return uint32_t((state >> 32) * bound >> 32);
}

} // namespace stand_in
