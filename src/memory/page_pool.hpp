#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace costate::detail {

/// Every page is aligned to this, so a block's address gives its page.
inline constexpr std::size_t page_size = std::size_t{16} * 1024;

/// An arena's pages, numbered, and which of them are taken. They come from the heap in chunks that
/// never move and are kept to the end, since a restore may need any of them again.
class PagePool {
public:
    PagePool() = default;
    PagePool(const PagePool&) = delete;
    PagePool& operator=(const PagePool&) = delete;
    ~PagePool();

    /// Takes the lowest run of `count` free pages, and returns the number of its first.
    std::size_t take(std::size_t count);
    void set_taken(std::size_t first, std::size_t count, bool taken) noexcept;

    /// The first page from `number` on whose state matches `taken`, or `size()` if there is none.
    [[nodiscard]] std::size_t find(std::size_t number, bool taken) const noexcept;

    [[nodiscard]] bool contains(const void* address) const noexcept;

    /// `size()` if it is in none.
    [[nodiscard]] std::size_t number_of_page_at(const void* place) const noexcept;

    [[nodiscard]] bool is_taken(std::size_t number) const noexcept {
        return (taken_[number / 64] >> number % 64) & 1;
    }

    [[nodiscard]] std::size_t size() const noexcept { return pages_.size(); }
    [[nodiscard]] std::byte* operator[](std::size_t number) const noexcept {
        return pages_[number];
    }
    [[nodiscard]] std::span<const std::span<const std::byte>> chunks() const noexcept {
        return chunks_;
    }

private:
    void add_chunk(std::size_t count);

    std::vector<std::span<const std::byte>> chunks_;
    std::vector<std::byte*> pages_;
    std::vector<std::uint64_t> taken_;
};

} // namespace costate::detail
