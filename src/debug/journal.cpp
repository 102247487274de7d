#include <costate/detail/debug/journal.hpp>

#include "base/exception_text.hpp"
#include "debug/by_id.hpp"
#include "debug/lasting_cache.hpp"
#include "debug/transition_ring.hpp"
#include "machine/time_groups.hpp"
#include "schedule/notices.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

namespace costate::detail::debug {
namespace {

/// How a machine came to have no state.
struct End {
    std::uint64_t stamp = 0;
    std::uint64_t id = 0;
    Duration at{};
    Phase phase = Phase::stopped;
    std::string name;
    std::string group;
    const char* state = nullptr;
    const char* file = nullptr;
    int line = 0;
};

struct Failed {
    End end;
    std::string error;
    /// What led up to it.
    Entries entries;
};

/// The stamps after `fork`, up to `last`, which were undone and then played over.
struct Branch {
    std::uint64_t fork;
    std::uint64_t last;
};

constexpr std::size_t most_branches = 4096;

const char* group_name(const MachineData& machine) noexcept {
    return machine.group() ? machine.group()->name.c_str() : "";
}

Transition transition_of(const Entry& entry) noexcept {
    Transition transition;
    transition.at = entry.at;
    transition.id = entry.id;
    transition.from = plain_name(entry.from);
    transition.to = plain_name(entry.to);
    transition.cause = entry.cause;
    transition.file = entry.file ? entry.file : "";
    transition.line = entry.line;
    transition.waited = entry.waited;
    transition.depth = entry.depth;
    transition.region = entry.region;
    transition.finished = entry.finished;
    transition.label = entry.label;
    return transition;
}

std::vector<Stay> current_states(const MachineData& machine) {
    std::vector<Stay> states;
    for_each_root(machine, [&](Frame& root) {
        Place base;
        for (const ResumableChild* child = machine.newest_child(); child; child = child->older)
            base = child->frame == &root ? child->place : base;
        for_each_node(&root, [&](Node& node) {
            if (!is_started_state(node))
                return;
            const Place place = place_under(node.parent);
            states.push_back({plain_name(static_cast<Frame&>(node).function),
                              base.depth + place.depth,
                              &node == &root ? base.region : place.region});
        });
    });
    return states;
}

} // namespace

// Times cannot tell what a rewind has undone, since a tick begins at the very time of the snapshot
// before it. Stamps can. What is undone is only hidden until the next notice, since a later
// snapshot may yet be restored.
class Journal::Records final : public Witness {
public:
    explicit Records(SchedulerData& watched) : Witness(watched) { restart(watched); }

    void note_transition(const MachineData& machine, const Place& place, const Departure& from,
                         const Frame* to, const Cause& cause) override {
        const SchedulerData& owner = *scheduler();
        if (!begin_notice(owner))
            return;
        const char* left = names_.copy_of(from.function);
        const char* entered = to ? names_.copy_of(to->function) : nullptr;
        const char* file = from ? names_.copy_of(from.left_source.file_name()) : nullptr;
        Entry& entry = ring_.add(machine.id);
        entry.stamp = newest_;
        entry.at = owner.now();
        entry.waited = cause.waited;
        entry.from = left;
        entry.to = entered;
        entry.cause = cause.name;
        entry.file = file;
        entry.line = from.line;
        entry.depth = place.depth;
        entry.region = place.region;
        entry.finished = from.finished;
        entry.label.clear();
        if (cause.label)
            entry.label = cause.label;
        if (machine.id == followed_)
            keep_followed(entry);
        if (!machine.root && place.depth == 0)
            note_end(machine, entry);
    }

    void note_fault(const MachineData& machine, const Fault& fault) override {
        const SchedulerData& owner = *scheduler();
        if (!begin_notice(owner))
            return;
        End end{newest_,
                machine.id,
                owner.now(),
                Phase::faulted,
                std::string{fault.machine},
                group_name(machine),
                lasting_text(fault.state).c_str(),
                lasting_text(fault.file).c_str(),
                fault.line};
        faults_.push_back(
            {std::move(end), message_of(fault.error), ring_.copy(machine.id, newest_)});
        if (faults_.size() > most_ends)
            faults_.pop_front();
    }

    void follow(std::uint64_t id) {
        if (id == followed_ || !scheduler())
            return;
        latest();
        const Failed* failed = last_word_of(id, newest_);
        const End* end = end_of(id, newest_);
        followed_entries_ = failed ? failed->entries : ring_.copy(id, newest_);
        followed_end_ = end ? std::optional{*end} : std::nullopt;
        followed_ = id;
    }

    [[nodiscard]] std::uint64_t followed() const noexcept { return followed_; }

    Summary summary(std::uint64_t id) {
        Summary summary;
        if (!scheduler())
            return summary;
        const std::uint64_t stamp = latest();
        const MachineData* machine = machine_with_id(*scheduler(), id);
        const Failed* failed = fault_of(id, stamp);
        if (const End* end = machine && machine->is.running ? nullptr : end_of(id, stamp)) {
            summary.id = id;
            summary.name = end->name;
            summary.group = end->group;
            summary.phase = end->phase;
            summary.is_gone = !machine;
            summary.state = plain_name(end->state);
            summary.file = end->file ? end->file : "";
            summary.line = end->line;
        } else if (machine) {
            describe(*machine, summary);
        }
        if (failed)
            summary.error = failed->error;
        return summary;
    }

    Past past(std::uint64_t id) {
        Past past;
        if (!scheduler())
            return past;
        const std::uint64_t stamp = latest();
        const Failed* failed = last_word_of(id, stamp);
        if (const Entries* kept = id == followed_ ? &followed_entries_
                                  : failed        ? &failed->entries
                                                  : nullptr) {
            for (const Entry& entry : kept->all) {
                if (entry.stamp <= stamp)
                    past.transitions.push_back(transition_of(entry));
            }
            past.since = kept->since;
        } else {
            past.since = ring_.visit(id, stamp, [&](const Entry& entry) {
                past.transitions.push_back(transition_of(entry));
            });
            std::ranges::reverse(past.transitions);
        }

        const MachineData* machine = machine_with_id(*scheduler(), id);
        const End* end = machine && machine->is.running ? nullptr : end_of(id, stamp);
        if (machine)
            past.current = current_states(*machine);
        past.has_ended = end != nullptr;
        past.until = end ? end->at : scheduler()->now();
        past.since = std::min(past.since, past.until);
        return past;
    }

    std::vector<std::uint64_t> faulted() {
        return ids_in(faults_ | std::views::transform(&Failed::end));
    }
    std::vector<std::uint64_t> ended() { return ids_in(ends_); }

private:
    static void describe(const MachineData& machine, Summary& summary) {
        summary.id = machine.id;
        summary.name = name_of(machine);
        summary.group = group_name(machine);
        summary.is_paused_itself = machine.requested.pause;
        summary.speed = machine.extras ? machine.extras->own_speed : 1;
        if (const Frame* state = machine.is.running ? innermost_state(machine) : nullptr) {
            const Standstill standstill = machine.wanted_standstill();
            summary.phase = standstill == Standstill::none   ? Phase::running
                            : standstill == Standstill::held ? Phase::held
                                                             : Phase::paused;
            summary.state = plain_name(state->function);
            summary.time_in_state = time_in(machine, *state);
        }
    }

    void restart(const SchedulerData& owner) noexcept {
        loads_ = owner.hooks->loads;
        newest_ = owner.rewound_counter;
        ring_.restart(owner.now());
        followed_entries_.all.clear();
        followed_entries_.since = owner.now();
        followed_end_.reset();
        ends_.clear();
        faults_.clear();
        branches_.clear();
    }

    /// The stamp of the newest record that is in the scheduler's past.
    std::uint64_t latest() noexcept {
        const SchedulerData& owner = *scheduler();
        if (owner.hooks->loads != loads_ && owner.load_stage == LoadStage::none)
            restart(owner);
        const std::uint64_t stamp = owner.rewound_counter;
        const auto branch = std::ranges::lower_bound(branches_, stamp, {}, &Branch::last);
        return branch != branches_.end() && branch->fork < stamp ? branch->fork : stamp;
    }

    /// Returns whether to record it.
    bool begin_notice(const SchedulerData& owner) {
        if (owner.load_stage != LoadStage::none)
            return false;
        if (owner.rewound_counter != newest_ || owner.hooks->loads != loads_) [[unlikely]]
            undo(owner);
        newest_ = owner.hooks->notices;
        return true;
    }

    void undo(const SchedulerData& owner) {
        const std::uint64_t stamp = latest();
        ring_.undo(stamp, owner.now());
        followed_entries_.undo(stamp);
        followed_entries_.since = std::min(followed_entries_.since, owner.now());
        if (followed_end_ && followed_end_->stamp > stamp)
            followed_end_.reset();
        while (!ends_.empty() && ends_.back().stamp > stamp)
            ends_.pop_back();
        while (!faults_.empty() && faults_.back().end.stamp > stamp)
            faults_.pop_back();
        while (!branches_.empty() && branches_.back().fork >= stamp)
            branches_.pop_back();
        branches_.push_back({stamp, owner.hooks->notices - 1});
        if (branches_.size() > most_branches)
            branches_.pop_front();
    }

    void keep_followed(const Entry& entry) {
        followed_entries_.all.push_back(entry);
        if (followed_entries_.all.size() > most_of_one) {
            followed_entries_.since = followed_entries_.all.front().at;
            followed_entries_.all.pop_front();
        }
    }

    void note_end(const MachineData& machine, const Entry& last) {
        ends_.push_back(
            {last.stamp, last.id, last.at, last.finished ? Phase::finished : Phase::stopped,
             std::string{name_of(machine)}, group_name(machine), last.from, last.file, last.line});
        if (machine.id == followed_)
            followed_end_ = ends_.back();
        if (ends_.size() > most_ends)
            ends_.pop_front();
    }

    [[nodiscard]] const Failed* fault_of(std::uint64_t id, std::uint64_t stamp) const noexcept {
        const auto found = std::find_if(faults_.rbegin(), faults_.rend(), [&](const Failed& each) {
            return each.end.id == id && each.end.stamp <= stamp;
        });
        return found != faults_.rend() ? &*found : nullptr;
    }

    /// Its latest fault, unless it has had a transition since.
    [[nodiscard]] const Failed* last_word_of(std::uint64_t id, std::uint64_t stamp) const noexcept {
        const Failed* failed = fault_of(id, stamp);
        if (failed) {
            ring_.visit(id, stamp, [&](const Entry& entry) {
                failed = failed && entry.stamp < failed->end.stamp ? failed : nullptr;
            });
        }
        return failed;
    }

    [[nodiscard]] const End* end_of(std::uint64_t id, std::uint64_t stamp) const noexcept {
        const auto is_its = [&](const End& end) { return end.id == id && end.stamp <= stamp; };
        const auto found = std::find_if(ends_.rbegin(), ends_.rend(), is_its);
        const End* end = found != ends_.rend() ? &*found : nullptr;
        if (!end && followed_end_ && is_its(*followed_end_))
            end = &*followed_end_;
        const Failed* failed = fault_of(id, stamp);
        return failed && (!end || end->stamp < failed->end.stamp) ? &failed->end : end;
    }

    template <std::ranges::range Ends>
    std::vector<std::uint64_t> ids_in(Ends&& ends) {
        std::vector<std::uint64_t> ids;
        const std::uint64_t stamp = scheduler() ? latest() : 0;
        for (const End& end : ends) {
            if (end.stamp <= stamp)
                ids.push_back(end.id);
        }
        std::ranges::reverse(ids);
        return ids;
    }

    std::uint64_t loads_ = 0;
    /// What `rewound_counter` is unless there has been a rewind.
    std::uint64_t newest_ = 0;
    std::uint64_t followed_ = 0;
    Entries followed_entries_;
    std::optional<End> followed_end_;
    std::deque<End> ends_;
    std::deque<Failed> faults_;
    std::deque<Branch> branches_;
    LastingCache names_;
    TransitionRing ring_;
};

Journal::Journal(Scheduler& scheduler)
    : records_(std::make_unique<Records>(*Access::target(scheduler))) {}

Journal::~Journal() = default;

SchedulerData* Journal::scheduler() const noexcept {
    return records_->scheduler();
}

Duration Journal::now() const noexcept {
    return scheduler() ? scheduler()->now() : Duration::zero();
}

bool Journal::has(const Machine& machine) const noexcept {
    const MachineData* data = Access::target(machine);
    return data && &scheduler_of(data) == scheduler();
}

void Journal::follow(std::uint64_t id) {
    records_->follow(id);
}

std::uint64_t Journal::followed() const noexcept {
    return records_->followed();
}

Summary Journal::summary(std::uint64_t id) {
    return records_->summary(id);
}

std::vector<Activity> Journal::tree(std::uint64_t id) const {
    const MachineData* machine = scheduler() ? machine_with_id(*scheduler(), id) : nullptr;
    return machine ? view_of(*machine).tree : std::vector<Activity>{};
}

Past Journal::past(std::uint64_t id) {
    return records_->past(id);
}

std::vector<std::uint64_t> Journal::faulted() {
    return records_->faulted();
}

std::vector<std::uint64_t> Journal::ended() {
    return records_->ended();
}

} // namespace costate::detail::debug
