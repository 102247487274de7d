#include <costate/detail/debug/machine_list.hpp>

#include "debug/by_id.hpp"
#include "machine/time_groups.hpp"
#include "machine/tree.hpp"

#include <algorithm>

namespace costate::detail::debug {
namespace {

bool has_text(std::string_view text, std::string_view wanted) noexcept {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return wanted.empty() || !std::ranges::search(text, wanted, {}, lower, lower).empty();
}

bool matches(const MachineData& machine, std::string_view filter) noexcept {
    const auto is_wanted_state = [filter](Node& node) {
        return node.kind == NodeKind::state &&
               has_text(plain_name(static_cast<Frame&>(node).function), filter);
    };
    return filter.empty() || has_text(name_of(machine), filter) ||
           (machine.group() && has_text(machine.group()->name.c_str(), filter)) ||
           find_node(machine.root, is_wanted_state);
}

/// Those of `ids` that match and whose phase is `wanted`, once each.
template <std::predicate<Phase> Wanted>
std::vector<std::uint64_t> chosen(Journal& journal, const std::vector<std::uint64_t>& ids,
                                  std::string_view filter, Wanted wanted) {
    std::vector<std::uint64_t> kept;
    for (const std::uint64_t id : ids) {
        if (std::ranges::find(kept, id) != kept.end())
            continue;
        const Summary machine = journal.summary(id);
        if (wanted(machine.phase) &&
            (has_text(machine.name, filter) || has_text(machine.state, filter) ||
             has_text(machine.group, filter)))
            kept.push_back(id);
    }
    return kept;
}

} // namespace

void MachineList::refresh(Journal& journal, std::string_view filter) {
    const SchedulerData* scheduler = journal.scheduler();
    if (!scheduler) {
        *this = {};
        return;
    }
    const bool is_whole = filter_ != filter;
    const std::uint64_t first = is_whole ? 0 : next_;
    filter_ = filter;
    next_ = 0;

    std::vector<std::uint64_t> found;
    std::size_t seen = 0;
    visit_from(*scheduler, first, [&](const MachineData& machine) {
        if (!is_whole && seen++ == slice) {
            next_ = machine.id;
            return false;
        }
        if (machine.is.running && matches(machine, filter))
            found.push_back(machine.id);
        return true;
    });
    const auto begin = std::ranges::lower_bound(running_, first);
    const auto end = next_ == 0 ? running_.end() : std::ranges::lower_bound(running_, next_);
    if (!std::equal(begin, end, found.begin(), found.end()))
        running_.insert(running_.erase(begin, end), found.begin(), found.end());

    faulted_ = chosen(journal, journal.faulted(), filter,
                      [](Phase phase) { return phase == Phase::faulted; });
    ended_ = chosen(journal, journal.ended(), filter, [](Phase phase) {
        return phase == Phase::finished || phase == Phase::stopped;
    });
    // Their slices may be a while coming.
    for (const auto* others : {&faulted_, &ended_}) {
        for (const std::uint64_t id : *others) {
            const auto stale = std::ranges::equal_range(running_, id);
            running_.erase(stale.begin(), stale.end());
        }
    }
}

std::uint64_t MachineList::operator[](std::size_t row) const noexcept {
    if (row < faulted_.size())
        return faulted_[row];
    row -= faulted_.size();
    return row < running_.size() ? running_[row] : ended_[row - running_.size()];
}

} // namespace costate::detail::debug
