#pragma once

// What the bytes of a waiting frame tell of its locals.

#include "machine/frames.hpp"
#include "machine/history.hpp"

#include <costate/detail/recording.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace costate::detail {

/// A copy of a recorded frame that waits, and of the arguments that it keeps alive. Its promise,
/// its wait, its guards and its `Saved` locals are zeroed. It lasts until `room` is used again.
class PlainLocals {
public:
    PlainLocals(Frame& frame, std::vector<std::uintptr_t>& room);

    [[nodiscard]] std::span<const std::uintptr_t> words() const noexcept { return words_; }
    [[nodiscard]] std::uint64_t hash() const noexcept { return hash_; }

private:
    void mask(const void* address, std::size_t size) noexcept;
    void mask_wait(const Wait& wait, const ResultType* results) noexcept;

    Referent storage_;
    std::vector<std::uintptr_t>& words_;
    std::uint64_t hash_ = 0;
};

/// Clears what differs from lap to lap in a wait that has ended, since its bytes stay in the frame.
void clear_ended(Wait& wait) noexcept;

/// A number that stays the same from run to run of one build, and is likely to differ in another.
/// A load takes a function whose number differs for one that a patch may have changed.
std::uint32_t code_number_of(Frame& frame) noexcept;

/// Where the code of the frame's coroutine is.
std::uintptr_t code_address_of(Frame& frame) noexcept;

} // namespace costate::detail
