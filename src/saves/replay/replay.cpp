#include "saves/replay/replay.hpp"

#include "machine/frames.hpp"
#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "saves/replay/replay_body.hpp"

#include <fmt/format.h>

#include <costate/on_exit.hpp>
#include <limits>
#include <numeric>

namespace costate::detail {

Replay::Replay(SavesData& saves, const NameTable& names, LoadBindings& bindings, DataLoader* data,
               std::vector<SaveProblem>& problems)
    : saves_(saves), scheduler_(bindings.scheduler), bindings_(bindings), data_(data),
      document_(bindings.document), reader_(saves.catalogue, names, &bindings),
      plain_values_(saves, names, nullptr), problems_(problems),
      activation_(nullptr, scheduler_.active), stages_(document_.objects.size()),
      resumable_jobs_(stages_.size()) {
    scheduler_.active = &activation_;
}

Replay::~Replay() {
    scheduler_.active = activation_.outer;
    while (restarts)
        leave_any_list(*restarts);
}

void Replay::run() {
    // A state may refer to a local of a machine that comes later, or of a frozen resumable.
    unmade_.resize(document_.machines.size());
    std::iota(unmade_.begin(), unmade_.end(), std::size_t{0});
    constexpr int most_tries = 8;
    for (int tries = 1; tries <= most_tries; ++tries) {
        is_last_try_ = tries == most_tries;
        for (const std::size_t place : std::exchange(unmade_, {}))
            replay_machine(place);
        for (std::size_t number = 0; tries == 2 && number < stages_.size(); ++number)
            replay_named_resumable(number);
        while (tries >= 2 && !agenda_.empty()) {
            const auto work = agenda_.extract(agenda_.begin());
            turn_ = work.key();
            work.mapped()();
        }
    }
    activation_.machine = nullptr;
}

bool Replay::put_off(std::uint64_t stamp, std::function<void()> work) {
    if (stamp > turn_)
        agenda_.emplace(stamp, std::move(work));
    return stamp > turn_;
}

std::uint64_t Replay::first_stamp_of(const SavedFrame& saved) const noexcept {
    if (!data_)
        return 0;
    return saved.history.empty() ? std::numeric_limits<std::uint64_t>::max()
                                 : saved.history.front().stamp;
}

void Replay::replay_named_resumable(std::size_t number) {
    const SavedObject& saved = document_.objects[number];
    if (!saved.named || !bindings_.find_resumable(number) ||
        (saved.frame &&
         put_off(first_stamp_of(*saved.frame), [=, this] { replay_named_resumable(number); })))
        return;
    if (Outcome failure = replay_resumable(number))
        problems_.push_back(std::move(*failure));
}

/// Goes on from the lowest state that it has not replayed.
void Replay::replay_machine(std::size_t place) {
    MachineData& data = *bindings_.machines[place].data;
    const std::vector<SavedFrame>& frames = document_.machines[place].frames;
    activation_.machine = &data;
    for (std::size_t layer = (data.root ? 1 : 0) + (data.extras ? data.extras->pushes : 0);
         layer < frames.size(); ++layer) {
        const SavedFrame& saved = frames[layer];
        if (put_off(first_stamp_of(saved), [=, this] { replay_machine(place); }))
            return;
        Owned<Frame> frame = reader_.make_frame(*saved.listing, *saved.arguments);
        if (!frame.get() && !is_last_try_)
            return unmade_.push_back(place);
        if (!frame.get()) {
            problems_.push_back(
                divergence(name_of(data), saved.listing->function,
                           "the machine has been stopped, since the save has " + reader_.failure));
            data.requested.stop = true;
            return;
        }
        if (data.root)
            data.need_extras().push(make_in<PushedState>(scheduler_), *data.root);
        adopt(scheduler_, *frame);
        data.root = frame.release();
        data.is.running = true;
        if (Outcome failure = replay_frame(*data.root, saved)) {
            problems_.push_back(std::move(*failure));
            data.requested.stop = true;
        }
    }
}

Replay::Outcome Replay::replay_resumable(std::size_t number) {
    if (stages_[number] != Stage::untouched)
        return {};
    const SavedObject& saved = document_.objects[number];
    auto& child = *static_cast<ResumableChild*>(bindings_.objects[number].target);
    stages_[number] = Stage::under_way;
    if (child.abandoned || !saved.frame) {
        if (child.frame)
            drop(*std::exchange(child.frame, nullptr));
        stages_[number] = Stage::whole;
        return {};
    }

    const MachinePin last_in = saved.machine
                                   ? MachinePin{share(bindings_.machines[*saved.machine].data)}
                                   : bindings_.make_ended_machine(saved);
    if (saved.machine || saved.ended_id != 0 || saved.frame->status != Status::unstarted)
        move_to_machine(*last_in, child);
    child.place = saved.place;
    MachineData* outer = std::exchange(activation_.machine, last_in.get());
    Outcome failure = replace_frame(child.frame, nullptr, *saved.frame);
    if (!failure)
        failure = replay_frame(*child.frame, *saved.frame, number);
    activation_.machine = outer;
    if (child.frame && child.frame->tracked && !child.frame->adopted)
        track_holder(*child.frame, &child);
    child.abandoned = child.abandoned || failure;
    stages_[number] = failure ? Stage::broken : Stage::whole;
    return failure;
}

SaveProblem Replay::diverge(Node& where, std::string_view what) const {
    Frame& frame = frame_at(where);
    return problem_at(
        &machine(), frame, SaveProblem::Kind::diverged,
        fmt::format("the replay of '{}' {}. Unless a patch has changed it, {}",
                    plain_name(frame.function), what,
                    data_ ? "add all that it reads to fields"
                          : "make what it reads from the world before it branches Saved"));
}

Replay::Outcome Replay::replay_in(Frame*& slot, Node* parent, const SavedFrame& saved) {
    if (Outcome failure = replace_frame(slot, parent, saved))
        return failure;
    return replay_frame(*slot, saved);
}

Replay::Outcome Replay::replace_frame(Frame*& slot, Node* parent, const SavedFrame& saved) {
    const std::string_view name = saved.listing ? saved.listing->function : saved.function;
    const auto fail = [&](const std::string& what) {
        return parent ? diverge(*parent, what)
                      : divergence(name_of(machine()), name, "the replay " + what);
    };
    if (!saved.listing) {
        if (!slot || !slot->recorded ||
            (plain_name(slot->function) != name &&
             saves_.catalogue.former_name(plain_name(slot->function)) != name))
            return fail(fmt::format("did not start '{}' again", name));
        // Against its past, only a patch can have given it others.
        const bool is_tuned = job_ && job_->is_patched && job_->saved.history.back().stamp != 0;
        if (!is_tuned && !is_as_saved(plain_values_.arguments(*slot), *saved.arguments)) {
            Frame& caller = parent ? frame_at(*parent) : *slot;
            problems_.push_back(problem_at(&machine(), caller, SaveProblem::Kind::other_arguments,
                                           fmt::format("the replay gave '{0}' other arguments than "
                                                       "it had. {1}, or add saves.states<{0}>()",
                                                       name,
                                                       data_ ? "Add what they come from to fields"
                                                             : "Make what they come from Saved")));
        }
        return {};
    }

    // The old frame goes first, since it may hold a machine that the new one is to get.
    const bool was_task = slot && slot->kind == NodeKind::task;
    const std::source_location old_source = slot ? slot->source : std::source_location{};
    if (slot)
        drop(*std::exchange(slot, nullptr));
    Owned<Frame> frame = reader_.make_frame(*saved.listing, *saved.arguments);
    if (!frame.get())
        return fail("met " + reader_.failure);
    if (was_task ? !is_same_function(frame->source, old_source) : frame->kind != NodeKind::state)
        return fail(fmt::format("did not start '{}' again", name));
    slot = frame.release();
    slot->parent = parent;
    if (slot->tracked)
        track_holder(*slot, &scheduler_);
    return {};
}

Replay::Outcome Replay::replay_frame(Frame& frame, const SavedFrame& saved,
                                     std::optional<std::size_t> resumable) {
    if (!frame.recorded)
        raise_out_of_memory();
    history_of(frame).is_first_child = saved.is_first_child;
    if (saved.status == Status::unstarted)
        return {};
    adopt(scheduler_, frame);
    frame.progress = Progress::runnable;
    frame.frozen = true;
    frame.entered = -saved.time;
    if (saved.has_guards_off)
        with_guards_off.insert(&frame);
    if (saved.status == Status::entered)
        return {};

    Job& job = jobs_.emplace_back(Job{frame, saved, MachinePin{share(&machine())}, job_,
                                      job_ ? job_->depth + 1 : 1, resumable, nullptr});
    if (resumable)
        resumable_jobs_[*resumable] = &job;
    if (job.depth > deepest_nesting)
        return give_up(job, diverge(frame, "is nested too deep"));
    if (saved.number && !document_.is_version_1)
        bindings_.frames.emplace(*saved.number, &frame);
    if (!saved.history.empty())
        job.body = std::make_unique<Body>(*this, job);
    return advance(job);
}

Replay::Outcome Replay::advance(Job& job) {
    Job* outer = std::exchange(job_, &job);
    MachineData* outer_machine = std::exchange(activation_.machine, job.machine.get());
    const auto leave = on_exit([&] {
        job_ = outer;
        activation_.machine = outer_machine;
    });
    const auto go_on = [this, &job] {
        const Job* above = &job;
        while (above && !above->has_failed)
            above = above->parent;
        if (!above)
            pass_up(job, advance(job));
    };
    Outcome failure;
    while (!failure && job.body && !job.body->is_over) {
        if (put_off(job.body->next_stamp(), go_on))
            return {};
        failure = job.body->run_to_wait();
    }
    if (job.saved.restart != Flaw::none)
        failure = problem_of_flaw(&machine(), job.frame, job.saved.restart);
    if (!failure)
        failure = restore_children(job);
    job.body.reset();
    return failure ? give_up(job, std::move(*failure)) : Outcome{};
}

Replay::Outcome Replay::restore_children(Job& job) {
    Frame& frame = job.frame;
    const SavedFrame& saved = job.saved;
    if (!assign_saved(frame, saved.saved))
        return diverge(frame, "met " + reader_.failure);
    if (saved.number)
        bindings_.frames.emplace(*saved.number, &frame);
    for (const std::size_t number : job.body->resumables) {
        if (Outcome failure = replay_resumable(number))
            return failure;
    }
    if (saved.status == Status::waiting) {
        const std::optional<SavedWait>& refitted = job.body->refitted_wait;
        return restore_wait(static_cast<Wait&>(*frame.child), history_of(frame).results,
                            refitted ? *refitted : saved.wait);
    }
    Outcome failure;
    if (saved.successor && saved.status != Status::returned) {
        auto* successor = static_cast<Frame*>(std::exchange(frame.child, nullptr));
        undo_on_failure([&] { failure = replace_frame(successor, nullptr, *saved.successor); },
                        [&] { frame.child = successor; });
        frame.child = successor;
    }
    return failure;
}

Replay::Outcome Replay::give_up(Job& job, SaveProblem failure) {
    job.has_failed = true;
    if (job.saved.number)
        bindings_.frames.erase(*job.saved.number);
    if (!restart(job))
        return failure;
    problems_.push_back(std::move(failure));
    return {};
}

void Replay::pass_up(Job& job, Outcome failure) {
    for (Job* each = &job; failure; each = each->parent) {
        if (each->resumable) {
            stages_[*each->resumable] = Stage::broken;
            bindings_.find_resumable(*each->resumable)->abandoned = true;
        }
        if (!each->parent) {
            each->machine->requested.stop = each->machine->requested.stop || !each->resumable;
            return problems_.push_back(std::move(*failure));
        }
        if (each->parent->has_failed)
            return;
        failure = give_up(*each->parent, std::move(*failure));
    }
}

bool Replay::restart(Job& job) {
    if (!job.saved.listing || job.frame.kind != NodeKind::state)
        return false;
    bindings_.giver = storage_of(job.frame);
    const auto forget = on_exit([this] { bindings_.giver = {}; });
    Owned<Frame> again = reader_.make_frame(*job.saved.listing, *job.saved.arguments);
    if (!again.get())
        return false;
    push_front(restarts, *new Restart{*job.machine, job.frame, std::move(again)});
    return true;
}

} // namespace costate::detail
