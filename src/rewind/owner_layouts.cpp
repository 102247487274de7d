#include "rewind/owner_layouts.hpp"

#include "memory/heap_pointers.hpp"

#include <bit>
#include <cstdint>

namespace costate::detail {
namespace {

/// A word in an arena and the heap data that it points to. Out of bounds, both read as zero.
struct Suspect {
    /// The word that is `index` words from this one.
    [[nodiscard]] Address word(std::ptrdiff_t index) const noexcept {
        constexpr std::ptrdiff_t step = word_size;
        const std::ptrdiff_t at = place - part.data() + (index * step);
        return at >= 0 && at + step <= std::ssize(part) ? read_word(part.data() + at) : 0;
    }

    template <class T = Address>
    [[nodiscard]] T data_at(std::size_t offset) const noexcept {
        return offset + sizeof(T) <= size ? read_heap<T>(data + offset) : T{};
    }

    [[nodiscard]] bool is_in_data(Address address) const noexcept { return address - data < size; }

    std::span<const std::byte> part;
    const std::byte* place;
    Address data;
    std::size_t size;
};

/// Pointers to the start, the end and the end of the capacity.
bool is_vector(const Suspect& it) noexcept {
    return it.word(2) == it.data + it.size && it.data <= it.word(1) && it.word(1) <= it.word(2);
}

bool is_string(const Suspect& it) noexcept {
    constexpr Address top_bit = ~(~Address{0} >> 1);
    constexpr std::ptrdiff_t inline_words = 16 / word_size;
    // The standard strings have characters of 1, 2 or 4 bytes.
    for (std::size_t width = 1; width <= 4 && it.size % width == 0; width *= 2) {
        const std::size_t room = it.size / width;
        // libc++ on Emscripten and Apple's arm64: data, length, capacity with a flag.
        if (it.word(2) == (room | top_bit) && it.word(1) < room)
            return true;
        if (it.size <= 16)
            return false;
        // libstdc++: data, length, capacity.
        if (it.word(2) + 1 == room && it.word(1) < room)
            return true;
        // libc++ elsewhere: capacity with a flag, length, data.
        if (it.word(-2) == room + 1 && it.word(-1) < room)
            return true;
        // Microsoft's STL: data in place of 16 inline bytes, length, capacity.
        if (it.word(inline_words + 1) + 1 == room && it.word(inline_words) < room &&
            it.data_at<char>(it.word(inline_words) * width) == '\0')
            return true;
    }
    return false;
}

/// The root of a map or set, and the ends of a list, point back at their container. So does the
/// block that each container has in Microsoft's Debug library.
bool points_back(const Suspect& it) noexcept {
    for (std::size_t offset = 0; offset < 3 * word_size; offset += word_size) {
        const Address link = it.data_at(offset);
        if (link == number_of(it.place) || link == number_of(it.place) - word_size)
            return true;
    }
    return false;
}

/// The buckets, their number, two more words, and the highest load factor, which is 1 by default.
bool is_hash_table(const Suspect& it) noexcept {
    return it.word(1) * word_size == it.size &&
           static_cast<std::uint32_t>(it.word(4)) == std::bit_cast<std::uint32_t>(1.0F);
}

/// The table of its chunks. libstdc++ then has that table's length, and two iterators that end in a
/// pointer into it. libc++ has the used part and the end.
bool is_deque(const Suspect& it) noexcept {
    if (it.word(1) * word_size == it.size)
        return it.is_in_data(it.word(5)) && it.is_in_data(it.word(9));
    return it.word(3) == it.data + it.size && it.data <= it.word(1) && it.word(1) <= it.word(2) &&
           it.word(2) <= it.word(3);
}

/// The object, and then the control block. That has a table of virtual functions, two counts, and
/// either the object or its address. A `std::weak_ptr` is the same.
bool is_shared_pointer(const Suspect& it) noexcept {
    constexpr std::uint32_t most_owners = 1U << 24;
    const Address object = it.word(-1);
    const bool has_object = (it.is_in_data(object) && object - it.data >= word_size + 8) ||
                            object == it.data_at(word_size + 8) ||
                            object == it.data_at(3 * word_size);
    // libc++ has a word for each count, and counts from -1.
    return object != 0 && has_object && it.data_at(0) >= 4096 && it.data_at(0) % word_size == 0 &&
           it.data_at<std::uint32_t>(word_size) + 1 < most_owners &&
           it.data_at<std::uint32_t>(word_size + 4) + 1 < most_owners;
}

} // namespace

bool has_owner_layout(std::span<const std::byte> part, const std::byte* place,
                      std::size_t size) noexcept {
    const Suspect it{part, place, read_word(place), size};
    return is_vector(it) || is_string(it) || points_back(it) || is_hash_table(it) || is_deque(it) ||
           is_shared_pointer(it);
}

} // namespace costate::detail
