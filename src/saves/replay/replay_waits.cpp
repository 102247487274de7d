// How a replay ends the waits of a history, and puts back what the present ones had got to.

#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "saves/check/field_reader.hpp"
#include "saves/objects.hpp"
#include "saves/record/wait_shape.hpp"
#include "saves/replay/replay.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/callback.hpp>
#include <costate/resumable.hpp>

#include <algorithm>
#include <memory>

namespace costate::detail {
namespace {

/// Ends a wait and all in it. None of its frames has started, so none runs.
void mark_as_ended(Wait& wait) noexcept {
    wait.progress = Progress::done;
    if (wait.kind == NodeKind::call) {
        if (Frame* frame = std::exchange(static_cast<Call&>(wait).frame, nullptr))
            drop(*frame);
    }
    for (Wait* part : parts_of(wait))
        mark_as_ended(*part);
}

/// Gives a timer that has been restored the length that its code now asks for.
void change_length(Timer& timer, Duration length) noexcept {
    if (length == timer.length)
        return;
    // An endless one has not counted.
    const Duration spent =
        timer.end == endless ? Duration::zero() : std::max(timer.length - timer.end, Duration{});
    timer.length = timer.end = length;
    if (length > Duration::zero() && length != endless)
        timer.end = std::max(length - spent, Duration::zero());
    // A tween that has reported its whole length would not make its last call.
    if (timer.wait_kind != WaitKind::after) {
        Duration& reported = static_cast<Tween&>(timer).reported;
        reported = std::min(reported, std::max(length, Duration::zero()) - Duration{1});
    }
}

} // namespace

Replay::Outcome Replay::end_wait(Wait& wait, const ResultType* results, const Json& result) {
    const bool is_spent = wait.progress == Progress::spent;
    mark_as_ended(wait);
    reader_.failure = "a result that does not fit its wait";
    if (is_spent || !put_result(wait, results, result))
        return diverge(wait, "met " + reader_.failure);
    return {};
}

bool Replay::put_result(Wait& wait, const ResultType* results, const Json& result) {
    const std::span<Wait* const> parts = parts_of(wait);
    if (wait.kind == NodeKind::race) {
        const auto winner =
            result.is_array() && result.size() == 2
                ? integer_from_json(result[0], 0, static_cast<std::int64_t>(parts.size()) - 1)
                : std::nullopt;
        if (!winner)
            return false;
        const std::uint32_t index = static_cast<Group&>(wait).tally =
            static_cast<std::uint32_t>(*winner);
        return put_result(*parts[index], results_of_part(results, index), result[1]);
    }
    if (wait.kind == NodeKind::all) {
        if (!result.is_array() || result.size() != parts.size())
            return false;
        return std::ranges::all_of(parts, [&](Wait* part) {
            return put_result(*part, results_of_part(results, part->index), result[part->index]);
        });
    }

    // A wait that has been moved from has no source.
    if (const auto source = type_of(wait).source; source && !source(wait))
        return false;
    if (const ResultType* own = result_of(wait, results)) {
        const Boxed value = own->type ? reader_.read_value(*own->type, result) : Boxed{};
        if (own->type && !value.get())
            return false;
        own->put(wait, own->type ? value->value : nullptr);
    }
    return wait.kind != NodeKind::on;
}

Replay::Outcome Replay::restore_wait(Wait& wait, const ResultType* results,
                                     const SavedWait& saved) {
    if (saved.is_new)
        with_new_waits.insert(&machine());
    if (wait.progress == Progress::spent || saved.is_new)
        return {};
    if (saved.result) {
        if (!saved.is_ending && wait.parent->kind != NodeKind::all)
            return diverge(wait, "found its wait ended already");
        Outcome failure = end_wait(wait, results, *saved.result);
        if (saved.is_ending && !failure)
            wait.progress = Progress::ready;
        return failure;
    }
    if (is_leaf(wait)) {
        FieldReader fields{Fields::Job::read, saved.json, reader_};
        const bool is_retimed = saves_.is_reloading && job_->is_patched && type_of(wait).is_timer;
        const Duration length = is_retimed ? static_cast<Timer&>(wait).length : Duration{};
        if (const auto list = type_of(wait).fields)
            list(&wait, fields);
        if (is_retimed)
            change_length(static_cast<Timer&>(wait), length);
        return {};
    }
    if (wait.kind == NodeKind::resumable && saved.is_gone) {
        auto* gone = new ResumableChild;
        gone->abandoned = true;
        auto& call = static_cast<ResumableWait&>(wait);
        std::destroy_at(&call.reference);
        std::construct_at(&call.reference, call.child = gone);
        return {};
    }
    if (wait.kind == NodeKind::resumable)
        return saved.is_attached ? attach(static_cast<ResumableCall&>(wait)) : Outcome{};
    if (wait.kind != NodeKind::call)
        return restore_parts(wait, results, saved);

    auto& call = static_cast<Call&>(wait);
    if (!saved.frame)
        return call.frame ? diverge(wait, "started a state that the save does not have")
                          : Outcome{};
    if (!call.frame)
        return diverge(wait, "awaited an empty State or Task");
    return replay_in(call.frame, &call, *saved.frame);
}

Replay::Outcome Replay::restore_parts(Wait& wait, const ResultType* results,
                                      const SavedWait& saved) {
    const std::span<Wait* const> parts = parts_of(wait);
    if (!saved.parts.empty() && saved.parts.size() != parts.size())
        return diverge(wait, "awaited another number of branches");
    const SavedWait untouched;
    std::uint32_t ended = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (Outcome failure = restore_wait(*parts[index], results_of_part(results, index),
                                           saved.parts.empty() ? untouched : saved.parts[index]))
            return failure;
        ended += parts[index]->progress == Progress::done ? 1 : 0;
    }
    if (ended > 0 && ended == parts.size())
        return diverge(wait, "found its wait ended already");
    if (wait.kind == NodeKind::all)
        static_cast<Group&>(wait).tally = ended;
    return {};
}

Replay::Outcome Replay::attach(ResumableCall& call) {
    const auto number = bindings_.number_of(call.child);
    if (!number || !bindings_.find_resumable(*number))
        return diverge(call, "awaited a Resumable that the save does not have");
    if (Outcome failure = replay_resumable(*number))
        return failure;
    ResumableChild& child = *call.child;
    Job* lent = resumable_jobs_[*number];
    const Job* above_lent = job_;
    while (above_lent && above_lent != lent)
        above_lent = above_lent->parent;
    if (stages_[*number] != Stage::whole || above_lent || child.waiter || !child.frame ||
        child.abandoned)
        return diverge(call, "awaited another Resumable than the save has");
    if (lent)
        lent->parent = job_;
    move_to_machine(machine(), child);
    lend_child(call);
    // The frames above may not be attached yet, so the save knows the depth better.
    const Place above = place_under(&call);
    child.place = {above.parent, above.parent_source, child.place.depth, child.place.region};
    return {};
}

} // namespace costate::detail
