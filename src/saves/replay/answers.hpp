#pragma once

#include "saves/replay/bindings.hpp"
#include "schedule/recorder.hpp"

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace costate::detail {

/// Hands out the answers of one stretch, each to the call that recorded it.
///
/// A stretch asks in the order that it did, until it asks `replaying()`. From then on it may be
/// leaving calls out, so an answer is found by what was asked of whom. Version 1 is always read in
/// that way.
class Answers {
public:
    explicit Answers(const LoadBindings& bindings) noexcept : bindings_(bindings) {}

    void begin(std::span<const SavedAnswer> answers);

    /// Each gives null if there is none.
    const SavedAnswer* take(Query query, const Subject& subject, bool has_guard);
    /// `offset` is where in the frame the object is made, and `is_same_code` says that it is
    /// comparable.
    const SavedAnswer* take_made(ValueKind kind, std::uint32_t offset, bool has_guard,
                                 bool is_same_code);

    /// At the stretch's end: why an answer may have gone to another call, or nothing.
    [[nodiscard]] std::string_view find_doubt() const;

private:
    template <class Predicate>
    const SavedAnswer* take_first(Predicate matches);

    const LoadBindings& bindings_;
    std::span<const SavedAnswer> answers_;
    /// Which have been used. All before `first_unused_` have.
    std::vector<bool> used_;
    std::size_t first_unused_ = 0;
    /// Those that were taken after a `replaying()`.
    std::vector<const SavedAnswer*> guessed_;
    /// A made object has been given an answer ahead of an earlier one.
    bool has_passed_over_ = false;
};

} // namespace costate::detail
