#include "machine/history.hpp"

#include "base/errors.hpp"

#include <algorithm>
#include <limits>
#include <memory>

namespace costate::detail {

void Tape::grow(std::size_t count) {
    // Places on a tape are noted in 32 bits.
    if (count > std::numeric_limits<std::uint32_t>::max() / 2 - size_)
        raise_out_of_memory();
    const std::size_t capacity = std::max(2 * capacity_, size_ + count);
    auto* larger = static_cast<std::byte*>(allocate(capacity, 1));
    std::memcpy(larger, bytes_, size_);
    if (bytes_ != first_bytes_.data())
        deallocate(bytes_);
    bytes_ = larger;
    capacity_ = capacity;
}

History::~History() {
    while (saved)
        leave_any_list(*saved);
}

std::atomic<std::size_t>& saves_in_process() noexcept {
    static constinit std::atomic<std::size_t> count{0};
    return count;
}

void note_parameters(Frame& frame, const ValueType* const* types,
                     const volatile void* const* addresses) noexcept {
    const auto make_history = [&] {
        auto history = std::make_unique<History>(types);
        for (std::size_t index = 0; types[index]; ++index)
            history->tape.put(addresses[index]);
        history->next = frame.kept;
        frame.kept = history.release();
        frame.recorded = true;
    };
    // If memory runs out the frame runs with no history, and a save refuses it.
    attempt(make_history, [] {});
}

void note_results(Frame& frame, const ResultType& results) noexcept {
    history_of(frame).results = &results;
}

} // namespace costate::detail
