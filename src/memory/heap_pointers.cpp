#include "memory/heap_pointers.hpp"

#include <algorithm>

namespace costate::detail {
namespace {

// Microsoft's STL pads a buffer of 4096 bytes or more, to align it to 32.
constexpr std::size_t smallest_padded = 4096;
constexpr std::size_t padded_alignment = 32;
constexpr std::size_t buffer_padding = word_size + padded_alignment - 1;
constexpr std::size_t longest_header = buffer_padding + word_size;

/// The word before such a buffer holds the block's address, and in a Debug build the one before
/// that holds a sentinel.
std::size_t size_of_padded_buffer(Address word, Address block, std::size_t size) noexcept {
    constexpr auto sentinel = static_cast<Address>(0xfafa'fafa'fafa'fafa);
    if (size < smallest_padded + buffer_padding || word % padded_alignment != 0 ||
        read_heap<Address>(word - word_size) != block)
        return 0;
    if (word - block >= 2 * word_size && read_heap<Address>(word - (2 * word_size)) == sentinel)
        return size - longest_header;
    return word - block <= buffer_padding ? size - buffer_padding : 0;
}

/// `new T[n]` puts `n` before the elements, if they have a destructor.
std::size_t size_of_counted_array(Address word, Address block, std::size_t size) noexcept {
    const std::size_t header = word - block;
    const auto count = header <= 16 ? read_heap<std::size_t>(word - word_size) : 0;
    return count > 0 && (size - header) % count == 0 ? size - header : 0;
}

} // namespace

Address block_near(Address word) noexcept {
    if (word % word_size != 0)
        return 0;
    for (std::size_t offset = word % HeapMap::step; offset <= longest_header;
         offset += HeapMap::step) {
        if (const HeapBlock block = heap_map.at(word - offset); block.flags != 0)
            return offset == 0 || offset < block.size ? word - offset : 0;
    }
    return 0;
}

std::size_t size_of_data(Address word, Address block) noexcept {
    const HeapBlock found = heap_map.at(block);
    if (!found.is(HeapBlock::live))
        return 0;
    // An empty block can be freed twice too.
    if (word == block)
        return std::max<std::size_t>(found.size, 1);
    if (word - block >= found.size)
        return 0;
    const std::size_t padded = size_of_padded_buffer(word, block, found.size);
    return padded > 0 ? padded : size_of_counted_array(word, block, found.size);
}

void flag_pointee(Address word, HeapBlock::Flag flag) noexcept {
    if (const Address block = block_near(word); block && size_of_data(word, block) > 0)
        heap_map.add_flag(block, flag);
}

} // namespace costate::detail
