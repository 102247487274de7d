// What a replay does with the locals of the frames that it has made.

#include "machine/guards.hpp"
#include "machine/tree.hpp"
#include "saves/address_ranges.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "saves/record/local_stopwatches.hpp"
#include "saves/record/plain_locals.hpp"
#include "saves/replay/replay.hpp"

#include <costate/on_exit.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace costate::detail {

bool Replay::assign_value(Event& present, const Json& value) {
    const ChannelType& type = *data_of(present.channel).type;
    const Boxed read = reader_.read_value(*type.value, value);
    if (read.get())
        type.assign(present, read->value, bindings_.displaced);
    return read.get();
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
    // All are read first, since two may have traded their machines.
    const UnrecordedScope unrecorded;
    bindings_.giver = storage_of(frame);
    const auto forget = on_exit([this] { bindings_.giver = {}; });
    std::vector<Boxed> read(locals.size());
    for (std::size_t index = 0; index < locals.size(); ++index) {
        SavedLocal& local = *locals[index];
        const Json& value = recall_json(local, values[index]);
        if (local.type->kind == ValueKind::other &&
            plain_values_.value(*local.type, local.value) == value)
            continue;
        read[index] = reader_.read_value(*local.type, value);
        if (!read[index].get())
            return false;
    }
    for (std::size_t index = 0; index < locals.size(); ++index) {
        if (read[index].get())
            locals[index]->assign(*locals[index], read[index]->value, bindings_.displaced);
    }
    return true;
}

void Replay::restore_saved_locals() {
    for (const Job& job : jobs_) {
        if (!job.has_failed && !job.body && job.saved.number)
            assign_saved(job.frame, job.saved.saved);
    }
}

void Replay::restore_other_properties() {
    for (const OtherProperty& property : std::exchange(other_properties_, {}))
        assign_value(*property.present, property.value);
}

void Replay::switch_guards_on() {
    std::vector<bool> stops;
    stops.reserve(bindings_.machines.size());
    for (const BoundMachine& machine : bindings_.machines)
        stops.push_back(machine.data->requested.stop);
    for (std::size_t place = 0; place < stops.size(); ++place) {
        activation_.machine = bindings_.machines[place].data;
        for_each_node(stops[place] ? nullptr : machine().root, [this](Node& node) {
            if (!with_guards_off.contains(&node))
                switch_guards(node, true);
        });
    }
    activation_.machine = nullptr;
    // The save has what became of a machine that one of them stopped.
    for (std::size_t place = 0; place < stops.size(); ++place)
        bindings_.machines[place].data->requested.stop = stops[place];
}

std::vector<Frame*> Replay::frames() const {
    std::vector<Frame*> all;
    all.reserve(jobs_.size());
    for (const Job& job : jobs_)
        all.push_back(&job.frame);
    return all;
}

void Replay::reject(Job& job, std::string_view what) {
    const std::string text = fmt::format("'{}' {}", plain_name(job.frame.function), what);
    pass_up(job, give_up(job, problem_at(job.machine.get(), job.frame, SaveProblem::Kind::diverged,
                                         text)));
}

void Replay::check_locals(const std::function<bool(std::uintptr_t)>& is_stale,
                          std::string_view what) {
    for (Job& job : jobs_) {
        if (job.has_failed || job.body || job.frame.progress != Progress::waiting ||
            std::ranges::none_of(PlainLocals{job.frame, saves_.frame_words}.words(), is_stale))
            continue;
        bindings_.displaced.give_to(job.frame);
        reject(job, what);
    }
}

void Replay::check_stopwatches() {
    const LocalStopwatches stopwatches{scheduler_};
    for (Job& job : jobs_) {
        if (job.has_failed || job.body)
            continue;
        const std::vector<std::int64_t> starts = stopwatches.starts_in(job.frame);
        if (job.is_patched ? std::ranges::includes(starts, job.saved.stopwatches)
                           : starts == job.saved.stopwatches)
            continue;
        reject(job, "has copied a Stopwatch that was started again since. Make the copy a "
                    "Saved<Stopwatch>");
    }
}

void Replay::report_unsaved() {
    std::vector<LoadBindings::Unsaved> unsaved;
    unsaved.reserve(bindings_.unsaved_machines.size());
    for (const void* handle : bindings_.unsaved_machines)
        unsaved.push_back({ValueKind::machine, handle});
    for (const auto& [data, object] : bindings_.unsaved_objects) {
        if (object.handle)
            unsaved.push_back(object);
    }
    if (unsaved.empty())
        return;
    AddressRanges<> locals;
    for (Frame* frame : frames())
        locals.add(storage_of(*frame));
    for (const auto& [kind, handle] : unsaved) {
        if (locals.find(handle))
            continue;
        return problems_.push_back(divergence(
            {}, {},
            fmt::format("a replay has made a {} that outlives it, and that the save does not have. "
                        "Make it in a member of a Roster, or skip that code while replaying()",
                        word_for(kind))));
    }
}

} // namespace costate::detail
