#include "saves/record/heap_words.hpp"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#endif

namespace costate::detail {
namespace {

/// Some systems keep a tag there in each address.
constexpr std::uint64_t top_byte = std::uint64_t{0xff} << 56;

} // namespace

bool looks_like_heap_block(std::uintptr_t word, const void* some_block) noexcept {
    constexpr std::uint64_t lowest = 1 << 16;
    constexpr std::uint64_t surely_high = std::uint64_t{1} << 40;
    constexpr std::uint64_t usual_end = std::uint64_t{1} << 48;
    constexpr std::uint64_t near = std::uint64_t{1} << 36;
    const std::uint64_t tagged_sample = reinterpret_cast<std::uintptr_t>(some_block);
    const std::uint64_t sample = tagged_sample & ~top_byte;
    const std::uint64_t address = word & (sample != tagged_sample ? ~top_byte : ~std::uint64_t{0});
    return word % sizeof(void*) == 0 && address >= lowest &&
           (address < usual_end || sample >= usual_end) &&
           (address >= surely_high || address + near >= sample);
}

bool may_be_mapped([[maybe_unused]] std::uintptr_t address) noexcept {
#ifdef __wasm__
    constexpr std::uintptr_t page = 1 << 16;
    return address / page < __builtin_wasm_memory_size(0);
#elif defined(__linux__)
    const auto page = static_cast<std::uintptr_t>(::sysconf(_SC_PAGESIZE));
    const auto untagged = static_cast<std::uintptr_t>(address & ~top_byte);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    void* const start = reinterpret_cast<void*>(untagged - (untagged % page));
    unsigned char is_resident = 0;
    return ::mincore(start, 1, &is_resident) == 0 || errno != ENOMEM;
#else
    return true;
#endif
}

} // namespace costate::detail
