#include "saves/replay/wait_check.hpp"

#include <algorithm>
#include <map>

namespace costate::detail {
namespace {

bool is_usually_one_line(std::string_view shape) noexcept {
    return shape.find_first_of("(:") == std::string_view::npos && shape != "until" &&
           shape != "over" && shape != "each_frame" && shape != "property" && shape != "chord" &&
           shape != "sequence";
}

} // namespace

int WaitCheck::add(const SavedStep& step, int line, Digest digest) {
    Met& met = met_.emplace_back(Met{&step, digest, line - step.line});
    const bool has_other_origin = (step.line < 0) != (line < 0);
    if ((has_other_origin || has_other_ends_) && !is_usually_one_line(step.shape)) {
        met.move.reset();
    } else if (has_other_origin) {
        offset_ = offset_.value_or(line - step.line);
        met.move = line - step.line - *offset_;
    }
    return met.move.value_or(0);
}

// Lines that a patch has only moved are each in one place, and in their old order.
bool WaitCheck::has_crossed_lines() const {
    std::map<int, int> new_lines;
    for (const Met& met : met_) {
        const int line = met.step->line + met.move.value_or(0);
        if (met.move && new_lines.emplace(met.step->line, line).first->second != line)
            return true;
    }
    return std::ranges::adjacent_find(new_lines, std::greater_equal<>{},
                                      &std::pair<const int, int>::second) != new_lines.end();
}

// Where lines are counted from a function's end, a wait may be on its old line by chance.
bool WaitCheck::has_last_moved() const {
    const Met& last = met_.back();
    const Met& before = met_.size() > 1 ? met_[met_.size() - 2] : last;
    if (before.move && last.move && before.move != last.move)
        return true;
    // With no past, a length that comes from the world may differ in any load.
    return last.move.value_or(0) != 0 && last.step->stamp != 0;
}

std::string_view WaitCheck::find_slip() const {
    if (met_.empty())
        return {};
    const Met& last = met_.back();
    if (last.digest.text != last.step->digest.text)
        return "it was given other text";
    const bool has_changed = last.digest.all != last.step->digest.all;
    if (has_changed && has_last_moved())
        return "it has both moved and been given another length or argument";
    if (has_crossed_lines())
        return "the waits before it are on lines of another order";
    for (std::size_t index = 1; index < met_.size(); ++index) {
        const Met& one = met_[index - 1];
        const Met& next = met_[index];
        if (one.step->shape != next.step->shape || one.step->line == next.step->line)
            continue;
        const std::uint32_t first = one.step->digest.all;
        const std::uint32_t second = next.step->digest.all;
        if (first == second && one.move && next.move && one.move != next.move)
            return "lines have been added or cut between two waits that are alike";
        if (first != second && has_changed && one.digest.all != first &&
            (one.digest.all == second || next.digest.all == first))
            return "a wait has the length or the arguments that its neighbour had";
    }
    return {};
}

} // namespace costate::detail
