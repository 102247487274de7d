#include "base/bits.hpp"
#include "base/prefetch.hpp"
#include "run/resume.hpp"
#include "run/tick.hpp"
#include "schedule/polls.hpp"
#include "waits/frames.hpp"
#include "waits/tween.hpp"

#include <array>
#include <optional>

namespace costate::detail {
namespace {

/// What the lane passes to the poll of `leaf`, unless that is not to be called. `catching_up_to` is
/// the machine's time, if it is being woken in the middle of a tick.
std::optional<float> argument_for(const SchedulerData& scheduler, Lane lane,
                                  const MachineData& machine, Wait& leaf,
                                  std::optional<Duration> catching_up_to) noexcept {
    if (lane == check_lane)
        return 0.0F;
    if (lane == update_lane && machine.is_skipped())
        return static_cast<float>(1.0 / skipped_frame_rate);
    if (lane != tween_lane)
        return static_cast<float>(scheduler.dt_seconds * machine.speed());
    auto& tween = static_cast<Tween&>(leaf);
    return catching_up_to ? catch_up(tween, *catching_up_to)
                          : report_progress(tween, reading(scheduler, machine));
}

/// The same for the polls of a group that `bits` has, touching no machine that it need not.
void find_arguments(const SchedulerData& scheduler, Lane lane, const PollGroup& group,
                    std::uint64_t bits, std::array<float, 64>& arguments) noexcept {
    const SlotPage& page = *scheduler.sweep.page;
    if (lane == update_lane) {
        for (std::size_t index = 0; index < arguments.size(); ++index)
            arguments[index] =
                static_cast<float>(scheduler.dt_seconds * (*page.speeds)[group.slots[index]]);
        return;
    }
    const Duration now = scheduler.now();
    for (; bits != 0; bits &= bits - 1) {
        const std::size_t index = lowest_bit(bits);
        arguments[index] = report_progress(
            static_cast<Tween&>(*group.leaves[index]),
            page.speeds ? reading(scheduler, *page.machines[group.slots[index]]) : now);
    }
}

void prefetch_after(const SlotPage& page, Lane lane) noexcept {
    const SlotPage* next = page.newer;
    const PollTable* table = next ? next->tables[lane] : nullptr;
    if (!table || table->size() == 0)
        return;
    prefetch(&table->group(0), offsetof(PollGroup, leaves));
    if (next->newer) {
        prefetch(next->newer->tables[lane]);
        prefetch(next->newer->newer);
    }
}

} // namespace

/// Calls the machine's polls from `offset` in its row on. Those in `past` are new, and are skipped.
void Runner::call_polls_from(Lane lane, std::size_t offset, const Node* past,
                             std::optional<Duration> catching_up_to) noexcept {
    const PollTable& table = *machine().page->tables[lane];
    const auto row = [&] { return table.row(machine().slot); };
    for (;; ++offset) {
        const std::size_t cell = table.next_to_call({row().begin + offset, row().end});
        if (cell == row().end)
            return;
        offset = cell - row().begin;
        Wait& leaf = table.leaf(cell);
        if (((table.group(cell).sitting_out & bit(cell)) && !machine().is_skipped()) ||
            (past && !follows(leaf, *past)))
            continue;
        const auto argument = argument_for(scheduler_, lane, machine(), leaf, catching_up_to);
        if (!argument)
            continue;

        // The table may move during the call, though the row keeps its order.
        Poll poll = table.poll(cell);
        Outcome outcome = Outcome::threw;
        guarded(&leaf, [&] {
            const bool ended = call_alone(poll, *argument, scheduler_.sweep.due_tick);
            outcome = ended ? Outcome::ended : Outcome::goes_on;
        });
        table.poll(row().begin + offset) = poll;
        past = act_on(leaf, outcome);
        if (!past)
            return;
        if (outcome == Outcome::goes_on && past == &leaf)
            past = nullptr;
    }
}

void Runner::catch_up_tweens(Duration now) noexcept {
    if (!has_polls(machine(), tween_lane))
        return;
    call_polls_from(tween_lane, 0, nullptr, now);
    if (has_requests())
        apply_requests();
}

void Runner::check_conditions() noexcept {
    if (has_polls(machine(), check_lane))
        call_conditions();
}

void Runner::call_conditions() noexcept {
    call_polls_from(check_lane, 0, nullptr);
    if (has_requests())
        apply_requests();
}

/// Takes the machine of the sweep's latest poll, which has had `outcome`, for the rest of its turn.
/// If that poll has resumed its frame already, `resumed` says what is next.
COSTATE_INLINE void Runner::finish_turn(Lane lane, Outcome outcome, const Next* resumed) noexcept {
    PageSweep& sweep = scheduler_.sweep;
    PollTable& table = *sweep.table;
    take(sweep.machine());
    const std::size_t first = table.row(machine().slot).begin;
    std::size_t cell = sweep.first_cell + sweep.current;
    if (sweep.disturbed) [[unlikely]] {
        cell = first + sweep.disturbed_at;
        if (!resumed)
            table.poll(cell) = sweep.group->polls[sweep.current];
        table.unpin();
    }
    sweep.group = nullptr;
    sweep.turn = machine().id;

    const Node* past = resumed ? run(*resumed) : act_on(table.leaf(cell), outcome);
    // Nothing follows the root.
    if (past && past->parent)
        call_polls_from(lane, cell - first + 1, past);
    release();
}

/// Takes the polls of type `P` off the front of `rest`, and resumes the frames that they wake. If
/// it returns true, the sweep's latest poll has been left in `rest`, and `next` is for
/// `finish_turn`.
template <class P>
COSTATE_RARE bool Runner::resume_neighbours(PollGroup& group, std::uint64_t& rest,
                                            Next& next) noexcept {
    SchedulerData& scheduler = scheduler_;
    PageSweep& sweep = scheduler.sweep;
    sweep.vacated = P::lane;
    std::uint64_t bits = rest;
    bool is_plain = true;
    for (; bits != 0; bits &= bits - 1) {
        const std::size_t index = lowest_bit(bits);
        Poll& poll = group.polls[index];
        if (poll.call != poll_of<P>)
            break;
        auto& closure = *std::launder(reinterpret_cast<typename P::Closure*>(poll.closure));
        if (!P::ends(closure, index, sweep))
            continue;
        Wait& leaf = *group.leaves[index];
        if (!is_frame(*leaf.parent))
            break;
        prefetch_frame_around(group.leaves[(index + 8) % 64]);
        sweep.current = index;
        const auto renew = [&](Wait& again) {
            if (again.wait_kind != P::kind)
                return false;
            group.leaves[sweep.current] = &again;
            closure = P::renew(scheduler, again);
            again.progress = Progress::waiting;
            again.enrolled = with_lane(P::lane);
            return true;
        };
        if (!resume_plainly(static_cast<Frame&>(*leaf.parent), P::kind_of(leaf), next, renew))
            [[unlikely]] {
            is_plain = false;
            break;
        }
        check_invariants(scheduler, sweep.machine());
    }
    sweep.vacated = event_lane;
    rest = bits;
    return !is_plain;
}

/// Calls the polls of a group that `bits` has, until the table may have changed. Returns the cell
/// to go on from.
COSTATE_INLINE std::size_t Runner::sweep_group(PollGroup& group, Lane lane,
                                               std::uint64_t bits) noexcept {
    PageSweep& sweep = scheduler_.sweep;
    sweep.disturbed = false;
    sweep.group = &group;
    while (bits != 0) {
        Outcome outcome = Outcome::threw;
        const auto call = [&] {
            Poll* polls = group.polls.data();
            const std::size_t first = lowest_bit(bits);
            const bool ended = polls[first].call(polls, first, bits & (bits - 1), sweep);
            outcome = ended ? Outcome::ended : Outcome::goes_on;
        };
        attempt(call, [&] { store_current_exception(group.leaves[sweep.current]); });
        if (outcome == Outcome::goes_on && !sweep.disturbed)
            break;

        const std::size_t index = sweep.current;
        Wait& leaf = *group.leaves[index];
        Next resumed;
        const bool is_plain =
            outcome == Outcome::ended && !sweep.disturbed && is_frame(*leaf.parent) &&
            leaf.enrolled == with_lane(lane) &&
            !(leaf.wait_kind >= WaitKind::labelled_until &&
              leaf.wait_kind <= WaitKind::labelled_ending_each_frame && is_observed(scheduler_));
        bits &= bits_from(index);
        const Poll::Function function = group.polls[index].call;
        if (is_plain && function == poll_of<NextUpdatePoll>) {
            if (!resume_neighbours<NextUpdatePoll>(group, bits, resumed))
                continue;
        } else if (is_plain && function == poll_of<TickCountPoll>) {
            if (!resume_neighbours<TickCountPoll>(group, bits, resumed))
                continue;
        } else if (prefetch_frame_around(group.leaves[(index + 8) % 64]); is_plain) {
            sweep.vacated = lane;
            const bool is_all = resume_plainly(static_cast<Frame&>(*leaf.parent), leaf.wait_kind,
                                               resumed, [](Wait&) { return false; });
            sweep.vacated = event_lane;
            if (is_all) [[likely]] {
                check_invariants(scheduler_, sweep.machine());
                bits &= ~std::uint64_t{1} << index;
                continue;
            }
        }

        const std::size_t slot = group.slots[sweep.current];
        const std::size_t size = sweep.table->size();
        finish_turn(lane, outcome, is_plain ? &resumed : nullptr);
        const std::size_t next = sweep.table->row(slot).end;
        if (sweep.disturbed || sweep.table->size() != size || next >= sweep.first_cell + 64)
            return next;
        bits &= bits_from(next);
        sweep.group = &group;
    }
    sweep.group = nullptr;
    return sweep.first_cell + 64;
}

void Runner::sweep(SlotPage& page, Lane lane, const float* plain_dt) noexcept {
    PollTable& table = *page.tables[lane];
    PageSweep& sweep = scheduler_.sweep;
    sweep.page = &page;
    sweep.table = &table;
    prefetch_after(page, lane);

    std::array<float, 64> arguments;
    for (std::size_t cell = 0; cell < table.size();) {
        PollGroup& group = table.group(cell);
        const std::uint64_t bits =
            group.occupied & ~(group.sitting_out | group.dormant) & bits_from(cell);
        sweep.first_cell = cell - cell % 64;
        sweep.arguments = plain_dt;
        if (lane == tween_lane || (lane == update_lane && page.speeds)) {
            find_arguments(scheduler_, lane, group, bits, arguments);
            sweep.arguments = arguments.data();
        }
        cell = bits != 0 ? sweep_group(group, lane, bits) : sweep.first_cell + 64;
    }

    std::uint64_t any_occupied = 0;
    for (PollGroup& group : table.groups()) {
        group.sitting_out = 0;
        any_occupied |= group.occupied;
    }
    if (any_occupied == 0) {
        table.listed = false;
        scheduler_.slots.leave(lane, page);
    }
}

void sweep_lane(SchedulerData& scheduler, Runner& runner, Lane lane) noexcept {
    SlotPage* page = scheduler.slots.next_page(lane, 0);
    if (!page)
        return;
    std::array<float, 64> plain_dt;
    plain_dt.fill(static_cast<float>(scheduler.dt_seconds));
    for (; page; page = scheduler.slots.next_page(lane, page->number + std::size_t{1}))
        runner.sweep(*page, lane, plain_dt.data());
    scheduler.sweep.turn = 0;
}

} // namespace costate::detail
