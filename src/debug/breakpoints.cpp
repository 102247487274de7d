#include <costate/detail/debug/breakpoints.hpp>

#include "base/exception_text.hpp"
#include "machine/qualified_names.hpp"
#include "schedule/notices.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace costate::detail::debug {

namespace {

/// Rules out most states at no cost. A lambda's function is an "operator()".
bool may_be_named(const Frame& state, char initial) noexcept {
    return state.function[0] == initial || (initial == 'l' && state.function[0] == 'o');
}

} // namespace

class Breakpoints::Trap final : public Witness {
public:
    Trap(SchedulerData& watched, Breakpoints& owner) : Witness(watched), owner_(owner) {}

    void note_transition(const MachineData& machine, const Place&, const Departure&,
                         const Frame* to, const Cause&) override {
        for (Breakpoint& each : owner_.all_) {
            if (!to || !may_be_named(*to, each.initial) ||
                (each.machine != 0 && each.machine != machine.id) || !is_named(*to, each.state) ||
                scheduler()->load_stage != LoadStage::none)
                continue;
            ++each.hits;
            if (stop_at(machine))
                owner_.reason_ = fmt::format("{} entered {}", name_of(machine), each.state);
        }
    }

    void note_fault(const MachineData& machine, const Fault& fault) override {
        if (owner_.on_fault && stop_at(machine))
            owner_.reason_ =
                fmt::format("{} had a fault: {}", fault.machine, message_of(fault.error));
    }

private:
    /// Returns whether this is the first hit.
    bool stop_at(const MachineData& machine) noexcept {
        owner_.pause();
        if (!owner_.reason_.empty())
            return false;
        owner_.hit_ = machine.id;
        return true;
    }

    Breakpoints& owner_;
};

Breakpoints::Breakpoints() = default;
Breakpoints::~Breakpoints() = default;

void Breakpoints::watch(Scheduler& scheduler) {
    trap_ = std::make_unique<Trap>(*Access::target(scheduler), *this);
    reason_.clear();
    hit_.reset();
}

void Breakpoints::add(std::string_view state, std::uint64_t machine) {
    if (state.empty())
        refuse("break_on was given an empty name. Pass the name of a state's function");
    const auto is_it = [&](const Breakpoint& each) {
        return each.state == state && each.machine == machine;
    };
    if (std::ranges::none_of(all_, is_it))
        all_.push_back({std::string{state}, machine, 0,
                        state.ends_with(':') ? ':' : state[state.rfind(':') + 1]});
}

void Breakpoints::remove(std::string_view state, std::uint64_t machine) noexcept {
    const auto found = std::ranges::find_if(all_, [&](const Breakpoint& each) {
        return each.state == state && each.machine == machine;
    });
    if (found != all_.end())
        all_.erase(found);
}

bool Breakpoints::may_tick() noexcept {
    if (stopped_ && steps_ == 0)
        return false;
    steps_ -= stopped_ ? 1 : 0;
    reason_.clear();
    return true;
}

void Breakpoints::pause() noexcept {
    stopped_ = true;
    steps_ = 0;
}

void Breakpoints::step() noexcept {
    stopped_ = true;
    ++steps_;
}

void Breakpoints::resume() noexcept {
    stopped_ = false;
    steps_ = 0;
    reason_.clear();
}

} // namespace costate::detail::debug
