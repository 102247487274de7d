#include "saves/replay/replay_body.hpp"

#include "base/exception_text.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "saves/record/plain_locals.hpp"
#include "saves/record/wait_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace costate::detail {
namespace {

std::string shape_text(const Wait& wait, const Catalogue* renames) {
    Tape tape;
    put_shape(tape, wait);
    TapeReader reader{tape};
    std::string shape;
    take_shape(reader, shape, renames);
    return shape;
}

std::string describe_step(const SavedStep& step) {
    return step.is_checkpoint ? "a checkpoint" : step.shape.empty() ? "its end" : step.shape;
}

} // namespace

Replay::Body::Body(Replay& replay, Job& job) noexcept
    : Recording(replay.saves_, job.frame), replay_(replay), job_(job), answers_(replay.bindings_),
      waits_(replay.document_.has_last_lines) {}

template <std::invocable Action>
void Replay::Body::or_differ(Action action) noexcept {
    attempt(action, [this] { differ("threw, or ran out of memory, as a value was put back"); });
}

void Replay::Body::differ(std::string_view how, std::string_view detail) noexcept {
    if (difference_.empty() && !attempt([&] { difference_.assign(how).append(detail); }, [] {}))
        difference_ = "out of memory";
}

// Its code is known only once it has started.
bool Replay::Body::is_patched() noexcept {
    job_.is_patched = job_.saved.code != 0 && job_.saved.code != code_number_of(frame);
    return job_.is_patched;
}

std::uint64_t Replay::Body::next_stamp() const noexcept {
    std::size_t next = result_ ? step_ + 1 : 0;
    while (job_.saved.history[next].is_checkpoint)
        ++next;
    return replay_.data_ ? job_.saved.history[next].stamp : 0;
}

void Replay::Body::begin_step() {
    answers_.begin(step().answers);
    calls_ = sure_calls_ = {};
    has_past = replay_.data_ && step().stamp != 0;
    DisplacedStorage& displaced = replay_.bindings_.displaced;
    displaced.keeps_removed = !has_past || step().stamp != replay_.turn_;
    if (has_past)
        replay_.data_->begin_stretch(step().past, displaced);
    else if (replay_.data_)
        replay_.data_->leave_pasts(displaced);
}

void Replay::Body::end_step() {
    std::string_view doubt = replay_.document_.is_version_1 ? "" : answers_.find_doubt();
    for (const SavedCall& call : step().calls) {
        const auto kind = static_cast<std::size_t>(call.kind);
        const bool is_sure = call.nth <= sure_calls_[kind] && !is_patched();
        const bool were_all_skipped = calls_[kind] == sure_calls_[kind] && call.nth > calls_[kind];
        if (calls_[kind] != call.count && !is_sure && !were_all_skipped)
            doubt = "cannot tell which of its calls changed the data";
    }
    is_in_doubt_ = is_in_doubt_ || (difference_.empty() && !doubt.empty() && has_guard);
    if (!doubt.empty())
        differ(doubt);
}

Replay::Outcome Replay::Body::run_to_wait() {
    if (result_) {
        auto& wait = static_cast<Wait&>(*frame.child);
        if (Outcome failure = replay_.end_wait(wait, history_of(frame).results, *result_))
            return failure;
        if (!replay_.assign_saved(frame, step().saved))
            return replay_.diverge(frame, "met " + replay_.reader_.failure);
        ++step_;
    }
    begin_step();
    frame.progress = Progress::running;
    replay_.activation_.frame = &frame;
    resume();
    replay_.activation_.frame = nullptr;
    const std::optional<Failure> thrown = std::exchange(replay_.activation_.failure, {});
    replay_.bindings_.check_alive();
    end_step();

    is_over = step_ + 1 == job_.saved.history.size();
    result_ = step().result;
    if (is_in_doubt_) {
        return problem_at(
            &replay_.machine(), frame, SaveProblem::Kind::diverged,
            fmt::format("the replay of '{}' {}, since an if (!replaying()) has skipped some. "
                        "Leave only the effect itself under that test",
                        plain_name(frame.function), difference_));
    }
    if (!difference_.empty())
        return replay_.diverge(frame, difference_);
    if (frame.progress == Progress::waiting)
        return check_wait();
    if (is_over && status_of(frame) == job_.saved.status)
        return {};
    if (thrown && replay_.saves_.can_turn_back)
        refuse(fmt::format("{} threw \"{}\"", describe_frame(frame), message_of(thrown->error)));
    return replay_.diverge(
        frame, fmt::format("{}, where the save has {}",
                           frame.progress != Progress::threw ? "ended"
                           : thrown ? fmt::format("threw \"{}\"", message_of(thrown->error))
                                    : "threw",
                           describe_step(step())));
}

Replay::Outcome Replay::Body::check_wait() {
    const auto& wait = static_cast<Wait&>(*frame.child);
    const std::string shape = shape_text(wait, nullptr);
    const bool has_its_shape =
        shape == step().shape || shape_text(wait, &replay_.saves_.catalogue) == step().shape;
    if (Outcome failure = has_its_shape ? Outcome{} : refit(shape))
        return failure;

    const int line = frame.line - history_of(frame).function_line;
    const int move = waits_.add(step(), line, has_its_shape ? digest_of(wait) : step().digest);
    if (!is_patched()) {
        if (move != 0 && !std::exchange(has_moved_, true)) {
            report_line(
                shape,
                fmt::format(
                    "is {} lines from where the save has it. {}he replay took another branch: {}",
                    std::abs(move),
                    job_.saved.code == 0 ? "Unless a patch has added or removed lines, t" : "T",
                    replay_.data_ ? "add what that depends on to fields"
                                  : "make what that depends on Saved"));
        }
    } else if (const std::string_view slip = is_over ? waits_.find_slip() : ""; !slip.empty()) {
        if (replay_.saves_.is_reloading) {
            return problem_at(&replay_.machine(), frame, SaveProblem::Kind::diverged,
                              fmt::format("this may not be the wait that was running: {}", slip));
        }
        report_line(
            shape,
            fmt::format("may not be the wait of the save, since {}. Keep the old function for old "
                        "saves, and list the patched one under a new name",
                        slip));
    }
    return {};
}

Replay::Outcome Replay::Body::refit(std::string_view shape) {
    const auto& wait = static_cast<Wait&>(*frame.child);
    const std::string mismatch =
        fmt::format("awaited {}, where the save has {}", shape, describe_step(step()));
    const auto fit = is_patched()
                         ? fit_wait(step(), shape_text(wait, &replay_.saves_.catalogue), wait)
                         : std::nullopt;
    if (!fit)
        return replay_.diverge(frame, mismatch);
    if (is_over) {
        refitted_wait = refit_wait(*fit, job_.saved.wait, replay_.refitted_results_);
        if (refitted_wait)
            return {};
    } else if (std::optional<Json> result = refit_result(*fit, *result_)) {
        result_ = &replay_.refitted_results_.emplace_back(std::move(*result));
        return {};
    }
    return replay_.diverge(frame, mismatch + ", and cannot tell which branch is which");
}

void Replay::Body::report_line(std::string_view shape, std::string_view how) {
    replay_.problems_.push_back(
        problem_at(&replay_.machine(), frame, SaveProblem::Kind::other_line,
                   fmt::format("the replay of '{}' awaited {} here, which {}",
                               plain_name(frame.function), shape, how)));
}

Boxed Replay::Body::recall(Query query, const Subject& subject, const ValueType& type) {
    Boxed value;
    or_differ([&] {
        const SavedAnswer* answer = answers_.take(query, subject, has_guard);
        value = answer ? replay_.reader_.read_value(type, *answer->value) : Boxed{};
        if (answer && !value.get())
            differ("met ", replay_.reader_.failure);
    });
    return value;
}

Boxed Replay::Body::recall_local(SavedLocal& local, const void* offered) {
    Boxed value;
    or_differ([&] {
        const SavedAnswer* answer = answers_.take(Query::saved, {}, false);
        if (!answer)
            return differ("made a Saved local that the save does not have");
        value = replay_.reader_.read_value(*local.type, recall_json(local, *answer->value));
        if (!value.get())
            differ("met ", replay_.reader_.failure);
        if (is_patched())
            check_order(local, offered, *answer);
    });
    return value;
}

// A local has no name, so it is known by its column and its first value.
void Replay::Body::check_order(const SavedLocal& local, const void* offered,
                               const SavedAnswer& answer) {
    const bool has_columns = replay_.document_.has_last_lines == compiler_gives_last_lines;
    const bool has_value =
        offered && !is_library_object(local.type->kind) && local.type->kind != ValueKind::coroutine;
    const Json first = has_value ? replay_.plain_values_.value(*local.type, offered) : Json{};
    const auto is_like = [&](const SavedAnswer& each) {
        return each.query == Query::saved && (!has_columns || each.place == local.column) &&
               (!has_value || is_as_saved(first, *each.value));
    };
    if (!is_like(answer) && std::ranges::any_of(step().answers, is_like) && ++misplaced_locals_ > 1)
        differ("made its Saved locals in another order");
}

MachineData* Replay::Body::recall_machine(void* handle) noexcept {
    MachineData* machine = nullptr;
    or_differ([&] {
        const SavedAnswer* made = answers_.take_made(ValueKind::machine, offset_in(frame, handle),
                                                     has_guard, !is_patched());
        if (made && made->machine)
            machine = replay_.bindings_.hand_out(*made->machine);
        else
            replay_.bindings_.unsaved_machines.insert(handle);
    });
    return machine;
}

MachineData* Replay::Body::find_machine(std::uint64_t id) const noexcept {
    const auto place = replay_.document_.find_machine(id);
    return place ? replay_.bindings_.machines[*place].data : nullptr;
}

void Replay::Body::recall_value(Channel& property, Event& present) {
    ChannelData& data = data_of(&property);
    const SavedAnswer* answer = answers_.take(Query::get, {.object = &data.identity}, has_guard);
    if (!answer || &scheduler_of(&property) != &scheduler)
        return;
    auto& others = replay_.other_properties_;
    if (!replay_.bindings_.number_of(&property) &&
        std::ranges::none_of(others, [&](const auto& each) { return each.present == &present; })) {
        others.push_back(
            {Owned<Channel>{share(&property)}, &present,
             replay_.plain_values_.value(*data.type->value, data.type->value_in(present))});
    }
    if (!replay_.assign_value(present, *answer->value))
        differ("met ", replay_.reader_.failure);
}

void Replay::Body::note_made(ValueKind kind, void* object, void* handle) noexcept {
    Recording::note_made(kind, object, handle);
    if (kind == ValueKind::machine || !scheduler.contains(object))
        return;
    or_differ([&] {
        LoadBindings& bindings = replay_.bindings_;
        const SavedAnswer* made =
            answers_.take_made(kind, offset_in(frame, handle), has_guard, !is_patched());
        if (!made || !made->object || replay_.document_.objects[*made->object].named ||
            bindings.objects[*made->object].target) {
            bindings.unsaved_objects[object] = {kind, handle};
            return;
        }
        bindings.bind_object(*made->object, object, handle);
        if (kind == ValueKind::resumable)
            resumables.push_back(*made->object);
    });
}

// One that the history does not have was added by a patch, and changes nothing.
void Replay::Body::checkpoint(std::source_location call) noexcept {
    if (step().is_checkpoint) {
        or_differ([&] {
            end_step();
            if (!replay_.assign_saved(frame, step().saved))
                differ("met ", replay_.reader_.failure);
            ++step_;
            begin_step();
        });
    }
    Recording::checkpoint(call);
}

void Replay::Body::begin_skipped(Skipped call, bool may_run) noexcept {
    call_ = call;
    ++calls_[static_cast<std::size_t>(call)];
    if (!has_guard)
        sure_calls_ = calls_;
    Recording::begin_skipped(call, may_run);
}

void Replay::Body::end_skipped() noexcept {
    for (const SavedCall& call :
         has_past ? std::span{step().calls} : std::span<const SavedCall>{}) {
        if (call.kind == call_ && call.nth == calls_[static_cast<std::size_t>(call_)])
            or_differ([&] { replay_.data_->put_back(call.past, replay_.bindings_.displaced); });
    }
    Recording::end_skipped();
}

} // namespace costate::detail
