#pragma once

// Fits a saved wait to one whose races a patch has given more branches, or fewer.

#include "saves/check/document.hpp"

#include <deque>
#include <optional>
#include <string_view>
#include <vector>

namespace costate::detail {

struct WaitFit {
    /// Which of the saved wait's parts one of the new wait's is. A place of -1 stands for none, and
    /// the two differ if it cannot be told.
    struct Source {
        int earliest = -1;
        int latest = -1;
    };

    bool is_race = false;
    /// A wait that is no race stands for a race of itself alone.
    bool was_alone = false;
    bool is_alone = false;
    std::vector<Source> sources;
    /// For each of the new wait's parts, how its earliest source fits it.
    std::vector<WaitFit> parts;
};

/// Nothing if the shapes differ in another way. `shape` is that of `wait`, which has not begun.
std::optional<WaitFit> fit_wait(const SavedStep& saved, std::string_view shape, const Wait& wait);

/// Each gives nothing if the winner has been removed, or if it matters which branch is the new one.
std::optional<Json> refit_result(const WaitFit& fit, const Json& result);
/// The results that it points to are put in `results`.
std::optional<SavedWait> refit_wait(const WaitFit& fit, const SavedWait& saved,
                                    std::deque<Json>& results);

} // namespace costate::detail
