#include "memory/page_pool.hpp"

#include "base/bits.hpp"
#include "memory/heap_map.hpp"
#include "memory/poison.hpp"

#include <algorithm>
#include <new>

namespace costate::detail {
namespace {

constexpr std::align_val_t chunk_alignment{page_size};
constexpr std::size_t fewest_pages_in_chunk = 8;

} // namespace

PagePool::~PagePool() {
    for (const std::span<const std::byte> chunk : chunks_) {
        heap_map.set_arena(chunk, nullptr);
        unpoison(chunk.data(), chunk.size());
        ::operator delete(const_cast<std::byte*>(chunk.data()), chunk_alignment);
    }
}

std::size_t PagePool::take(std::size_t count) {
    std::size_t first = find(0, false);
    for (std::size_t end = first + 1; end - first < count && first < size(); ++end) {
        const bool goes_on =
            end < size() && !is_taken(end) && pages_[end] == pages_[end - 1] + page_size;
        if (!goes_on)
            end = first = find(end, false);
    }
    // Growing by an eighth keeps both the unused tail and the number of chunks small.
    if (first == size())
        add_chunk(std::max({fewest_pages_in_chunk, size() / 8, count}));
    set_taken(first, count, true);
    return first;
}

void PagePool::set_taken(std::size_t first, std::size_t count, bool taken) noexcept {
    for (std::size_t number = first; number < first + count; ++number) {
        std::uint64_t& word = taken_[number / 64];
        if (!taken && (word & bit(number)))
            poison(pages_[number], page_size);
        word = taken ? word | bit(number) : word & ~bit(number);
    }
}

std::size_t PagePool::find(std::size_t number, bool taken) const noexcept {
    for (; number < size(); number += 64 - number % 64) {
        const std::uint64_t word = taken_[number / 64];
        if (const std::uint64_t bits = (taken ? word : ~word) & bits_from(number))
            return std::min(size(), number / 64 * 64 + lowest_bit(bits));
    }
    return size();
}

std::size_t PagePool::number_of_page_at(const void* place) const noexcept {
    std::size_t first = 0;
    for (const std::span<const std::byte> chunk : chunks_) {
        const std::size_t offset = number_of(place) - number_of(chunk.data());
        if (offset < chunk.size())
            return first + offset / page_size;
        first += chunk.size() / page_size;
    }
    return first;
}

bool PagePool::contains(const void* address) const noexcept {
    return std::any_of(chunks_.rbegin(), chunks_.rend(), [address](auto chunk) {
        return number_of(address) - number_of(chunk.data()) < chunk.size();
    });
}

void PagePool::add_chunk(std::size_t count) {
    chunks_.reserve(std::bit_ceil(chunks_.size() + 1));
    pages_.reserve(std::bit_ceil(size() + count));
    taken_.resize((size() + count + 63) / 64);
    auto* bytes = static_cast<std::byte*>(::operator new(count * page_size, chunk_alignment));
    poison(bytes, count * page_size);
    chunks_.emplace_back(bytes, count * page_size);
    for (std::size_t page = 0; page < count; ++page)
        pages_.push_back(bytes + page * page_size);
}

} // namespace costate::detail
