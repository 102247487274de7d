#include "saves/replay/replay.hpp"

#include "machine/frames.hpp"
#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"

#include <fmt/format.h>

#include <numeric>

namespace costate::detail {

bool Replay::assign_value(Event& present, const Json& value) {
    const ChannelType& type = *data_of(present.channel).type;
    const Boxed read = reader_.read_value(*type.value, value);
    if (read.get())
        type.assign(present, read->value);
    return read.get();
}

Replay::Replay(SavesData& saves, const NameTable& names, LoadBindings& bindings,
               std::vector<SaveProblem>& problems)
    : saves_(saves), scheduler_(bindings.scheduler), bindings_(bindings),
      document_(bindings.document), reader_(saves.catalogue, names, &bindings),
      plain_values_(saves, names, nullptr), problems_(problems),
      activation_(nullptr, scheduler_.active), stages_(document_.objects.size()) {
    scheduler_.active = &activation_;
}

Replay::~Replay() {
    scheduler_.active = activation_.outer;
    while (restarts)
        leave_any_list(*restarts);
}

void Replay::run() {
    // A state may refer to a local of a machine that comes later, or of a frozen resumable.
    std::vector<std::size_t> left(document_.machines.size());
    std::iota(left.begin(), left.end(), std::size_t{0});
    constexpr int most_tries = 8;
    for (int tries = 1; tries <= most_tries; ++tries) {
        std::erase_if(
            left, [&](std::size_t place) { return replay_machine(place, tries == most_tries); });
        if (tries == 2)
            replay_named_resumables();
    }
    activation_.machine = nullptr;
}

void Replay::replay_named_resumables() {
    for (std::size_t number = 0; number < stages_.size(); ++number) {
        if (!document_.objects[number].named || !bindings_.find_resumable(number))
            continue;
        if (Outcome failure = replay_resumable(number))
            problems_.push_back(std::move(*failure));
    }
}

/// Goes on from the lowest state that it has not replayed. Returns false if one cannot be made yet.
bool Replay::replay_machine(std::size_t place, bool is_last_try) {
    MachineData& data = *bindings_.machines[place].data;
    const std::vector<SavedFrame>& frames = document_.machines[place].frames;
    activation_.machine = &data;
    for (std::size_t layer = (data.root ? 1 : 0) + (data.extras ? data.extras->pushes : 0);
         layer < frames.size(); ++layer) {
        const SavedFrame& saved = frames[layer];
        Owned<Frame> frame = reader_.make_frame(*saved.listing, *saved.arguments);
        if (!frame.get() && !is_last_try)
            return false;
        if (!frame.get()) {
            problems_.push_back(
                divergence(name_of(data), saved.listing->function,
                           "the machine has been stopped, since the save has " + reader_.failure));
            data.requested.stop = true;
            return true;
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
    return true;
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
    Outcome failure = replay_in(child.frame, nullptr, *saved.frame);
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
        fmt::format("the replay of '{}' {}. Its state starts again. Unless a patch has changed it, "
                    "make what it reads from the world before it branches Saved",
                    plain_name(frame.function), what));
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
        if (plain_values_.arguments(*slot) != *saved.arguments) {
            Frame& caller = parent ? frame_at(*parent) : *slot;
            problems_.push_back(problem_at(
                &machine(), caller, SaveProblem::Kind::other_arguments,
                fmt::format(
                    "the replay gave '{0}' other arguments than it had, and it goes on with "
                    "those. Make what they come from Saved, or add saves.states<{0}>()",
                    name)));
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

Replay::Outcome Replay::replay_frame(Frame& frame, const SavedFrame& saved) {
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

    std::vector<std::size_t> resumables;
    Outcome failure = ++depth_ > deepest_nesting ? diverge(frame, "is nested too deep")
                                                 : replay_history(frame, saved, resumables);
    if (saved.restart != Flaw::none)
        failure = problem_of_flaw(&machine(), frame, saved.restart);
    if (!failure && !assign_saved(frame, saved.saved))
        failure = diverge(frame, "met " + reader_.failure);
    if (!failure && saved.number) {
        bindings_.frames.emplace(*saved.number, &frame);
        with_saved_locals_.emplace_back(&frame, &saved);
    }
    for (auto number = resumables.begin(); !failure && number != resumables.end(); ++number)
        failure = replay_resumable(*number);
    if (!failure && saved.status == Status::waiting) {
        failure =
            restore_wait(static_cast<Wait&>(*frame.child), history_of(frame).results, saved.wait);
    } else if (!failure && saved.successor && saved.status != Status::returned) {
        auto* successor = static_cast<Frame*>(std::exchange(frame.child, nullptr));
        undo_on_failure([&] { failure = replace_frame(successor, nullptr, *saved.successor); },
                        [&] { frame.child = successor; });
        frame.child = successor;
    }
    --depth_;

    if (!failure || !restart(frame, saved))
        return failure;
    problems_.push_back(std::move(*failure));
    return {};
}

bool Replay::restart(Frame& frame, const SavedFrame& saved) {
    if (!saved.listing || frame.kind != NodeKind::state)
        return false;
    Owned<Frame> again = reader_.make_frame(*saved.listing, *saved.arguments);
    if (!again.get())
        return false;
    push_front(restarts, *new Restart{machine(), frame, std::move(again)});
    return true;
}

/// A value that is right already is left alone, so that iterators into it stay valid.
bool Replay::assign_saved(Frame& frame, std::span<const Json> values) {
    if (values.empty() && !history_of(frame).saved)
        return true;
    const std::vector<SavedLocal*> locals = saved_locals_of(frame);
    if (locals.size() != values.size()) {
        reader_.failure =
            fmt::format("{} Saved locals, where the save has {}", locals.size(), values.size());
        return false;
    }
    for (std::size_t index = 0; index < locals.size(); ++index) {
        SavedLocal& local = *locals[index];
        if (local.type->kind == ValueKind::other &&
            plain_values_.value(*local.type, local.value) == values[index])
            continue;
        const Boxed value = reader_.read_value(*local.type, values[index]);
        if (!value.get())
            return false;
        local.assign(local, value->value);
    }
    return true;
}

void Replay::restore_saved_locals() {
    for (const auto& [frame, saved] : with_saved_locals_)
        assign_saved(*frame, saved->saved);
}

void Replay::restore_other_properties() {
    for (const OtherProperty& property : std::exchange(other_properties_, {}))
        assign_value(*property.present, property.value);
}

} // namespace costate::detail
