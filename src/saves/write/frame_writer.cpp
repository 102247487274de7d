#include "saves/write/frame_writer.hpp"

#include "machine/guards.hpp"
#include "machine/tree.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "saves/record/history_reader.hpp"
#include "saves/record/plain_locals.hpp"
#include "saves/record/wait_shape.hpp"
#include "saves/write/field_writer.hpp"
#include "waits/wait_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace costate::detail {
namespace {

void add_unless_null(Json::object_t& json, const char* key, Json value) {
    if (!value.is_null())
        json.emplace(key, std::move(value));
}

void add_unless_zero(Json::object_t& json, const char* key, std::int64_t number) {
    if (number != 0)
        json.emplace(key, number);
}

bool has_guards_off(const Frame& frame) noexcept {
    const GuardList* list = guards_of(frame);
    const Guard* guard = list ? list->oldest : nullptr;
    while (guard && (!guard->switched || guard->is_on))
        guard = guard->newer;
    return guard != nullptr;
}

/// Leaves the steps up to the last wait, and that one as if it had not ended.
void cut_to_last_wait(Json::array_t& steps) {
    while (!steps.empty() && !steps.back().contains("wait"))
        steps.pop_back();
    if (!steps.empty()) {
        steps.back().erase("result");
        steps.back().erase("saved");
    }
}

class FrameWriter {
public:
    FrameWriter(ValueWriter& values, const DataWriter* data, const MachineData* machine,
                std::vector<SaveProblem>& problems) noexcept
        : scheduler_(*values.saves.scheduler), index_(*values.index), values_(values), data_(data),
          machine_(machine), problems_(problems) {}

    Json write_frame(Frame& frame, bool is_remade) {
        if (!frame.recorded) {
            refuse_save(fmt::format("{} has no history: it was made before the Saves, by another "
                                    "scheduler, or as memory ran out. Make the Saves first",
                                    describe_frame(frame)));
        }
        if (++depth_ > deepest_nesting) {
            refuse_save(fmt::format("{} is nested in more than {} states and tasks. Nest fewer",
                                    describe_frame(frame), deepest_nesting));
        }
        const History& history = history_of(frame);
        const Status status = status_of(frame).value_or(Status::returned);
        Json::object_t json;
        write_function(frame, is_remade, json);
        add_flag(json, "first", history.is_first_child);
        if (status != Status::waiting)
            json.emplace("status", status_words[static_cast<std::size_t>(status)]);
        if (status != Status::unstarted) {
            const Duration now = frame.frozen ? Duration::zero() : origin(scheduler_, *machine_);
            // It is negative for a frame that began in the slack past the end of the tick.
            json.emplace("time", shifted(now, -frame.entered).count());
        }

        std::string outer_failure = std::exchange(failure_, {});
        Json::array_t steps;
        Flaw flaw = history.has_started ? write_history(frame, steps) : history.flaw;
        if (history.has_started)
            json.emplace("code", code_number_of(frame));
        if (flaw == Flaw::none && status == Status::waiting &&
            PlainLocals{frame, values_.saves.frame_words}.hash() != history.locals)
            flaw = Flaw::changed_local;
        if (auto starts = data_ ? data_->stopwatches.starts_in(frame) : std::vector<std::int64_t>{};
            !starts.empty())
            json.emplace("stopwatches", std::move(starts));
        if (flaw == Flaw::none && history.saved) {
            index_.number_of(frame);
            json.emplace("saved",
                         write_own([&](TapeWriter tape) { tape.put_saved_locals(history); }));
        }
        if (flaw == Flaw::none && status == Status::waiting) {
            index_.open_frames.push_back(&frame);
            add_unless_null(json, "wait",
                            write_wait(static_cast<Wait&>(*frame.child), history.results));
            index_.open_frames.pop_back();
        }
        if (const auto number = index_.known_number_of(frame))
            json.emplace("number", *number);
        if (flaw == Flaw::none && frame.child &&
            (status == Status::yielded || status == Status::exited))
            json.emplace("successor", write_frame(static_cast<Frame&>(*frame.child), true));

        flaw = failure_.empty() ? flaw : Flaw::unsaveable_value;
        if (flaw != Flaw::none) {
            problems_.push_back(problem_of_flaw(machine_, frame, flaw, failure_));
            cut_to_last_wait(steps);
            for (const char* key : {"status", "number", "saved", "wait", "successor"})
                json.erase(key);
            json.emplace("restart", flaw_words[static_cast<std::size_t>(flaw)]);
        }
        if (!steps.empty())
            json.emplace("history", std::move(steps));
        add_flag(json, "guards_off", has_guards_off(frame));
        failure_ = std::move(outer_failure);
        --depth_;
        return json;
    }

private:
    void write_function(Frame& frame, bool is_remade, Json::object_t& json) {
        const FunctionOfFrame function = function_of(frame);
        const Listing* listing = nullptr;
        Json arguments;
        values_.failure.clear();
        if (!values_.candidates(function).empty()) {
            arguments = values_.arguments(frame);
            listing = values_.failure.empty() ? values_.find_listing(function, arguments) : nullptr;
        }
        if (listing) {
            json.emplace("state", text_to_json(listing->name));
            json.emplace("arguments", std::move(arguments));
            return;
        }

        const std::string_view machine = machine_ ? name_of(*machine_) : "";
        if (!is_remade && values_.failure.empty())
            refuse_save(
                fmt::format("machine '{}' has {}", machine, values_.describe_unlisted(function)));
        if (!is_remade) {
            refuse_save(fmt::format("in machine '{}', an argument of {} is {}", machine,
                                    describe_frame(frame), values_.failure));
        }
        json.emplace("function", text_to_json(plain_name(frame.function)));
        json.emplace("arguments",
                     ValueWriter{values_.saves, values_.names, nullptr}.arguments(frame));
    }

    Flaw write_history(Frame& frame, Json::array_t& steps) {
        const History& history = history_of(frame);
        TapeReader tape = entries_of(frame);
        Json::object_t step;
        const Pasts* pasts = data_ ? pasts_of(history) : nullptr;
        std::size_t stretch = 0;
        const auto write_past = [&] {
            if (pasts && stretch < pasts->stretches.size() &&
                pasts->stretches[stretch].offset == tape.offset())
                data_->write_past(*pasts, stretch++, step);
        };
        for (write_past(); !tape.at_end() && failure_.empty(); write_past()) {
            const auto tag = tape.take<EntryTag>();
            if (tag == EntryTag::answer) {
                step["answers"].push_back(write_answer(tape));
                continue;
            }
            if (tag == EntryTag::wait) {
                const auto header = tape.take<WaitHeader>();
                step.emplace("line", header.line - history.function_line);
                add_unless_zero(step, "digest", header.digest.all);
                add_unless_zero(step, "text", header.digest.text);
                std::string shape;
                take_shape(tape, shape);
                step.emplace("wait", text_to_json(shape));
                continue;
            }
            if (tag == EntryTag::checkpoint) {
                tape.take<CheckpointHeader>();
                step.emplace("checkpoint", true);
            } else {
                add_unless_null(step, "result", take_own(tape));
            }
            add_unless_null(step, "saved", take_own(tape));
            steps.emplace_back(std::exchange(step, {}));
        }
        steps.emplace_back(std::move(step));
        return failure_.empty() ? history.flaw : Flaw::unsaveable_value;
    }

    Json write_answer(TapeReader& tape) {
        const auto header = tape.take<AnswerHeader>();
        const bool is_made = header.query == Query::made;
        Json::object_t json;
        json.emplace("ask", query_words[static_cast<std::size_t>(header.query)]);
        add_unless_null(json, "value", take_own(tape));
        if (is_made)
            json.emplace("kind", word_for(header.made));
        add_unless_zero(json, "action", header.action);
        add_unless_zero(json, "place", header.place);

        IndexedMachine* machine = header.machine ? index_.find_machine(header.machine) : nullptr;
        if (machine && !(is_made && (machine->is_named || machine->data->detached))) {
            json.emplace("machine", header.machine);
            machine->is_local = machine->is_local || is_made;
        }
        const auto number =
            is_made ? index_.number_of(header.serial) : index_.known_number_of(header.serial);
        if (number && !(is_made && index_.objects[*number].named)) {
            json.emplace("object", *number);
            index_.objects[*number].can_be_found = index_.objects[*number].can_be_found || is_made;
        }
        return json;
    }

    Json write_wait(Wait& wait, const ResultType* results) {
        Json::object_t json;
        if (wait.progress == Progress::done || wait.progress == Progress::ready) {
            json.emplace(wait.progress == Progress::done ? "ended" : "ending",
                         write_own([&](TapeWriter tape) { tape.put_result(wait, results); }));
        } else if (is_leaf(wait)) {
            return write_leaf(wait);
        } else if (wait.kind == NodeKind::call) {
            if (Frame* frame = static_cast<Call&>(wait).frame)
                json.emplace("frame", write_frame(*frame, frame->recorded &&
                                                              history_of(*frame).is_first_child));
        } else if (wait.kind == NodeKind::resumable) {
            ResumableChild* child = static_cast<ResumableCall&>(wait).child;
            if (child && !index_.number_of(child->identity.serial) &&
                (child->frame || child->waiter)) {
                refuse_save(fmt::format("{} awaits a Resumable that has no name. Add it {}",
                                        describe_frame(frame_at(wait)),
                                        values_.names.how_to_add()));
            }
            add_flag(json, "attached", child && child->waiter == &wait);
            add_flag(json, "gone", child && child->abandoned && !child->frame && !child->waiter);
        } else {
            Json::array_t parts;
            for (Wait* part : parts_of(wait))
                parts.push_back(write_wait(*part, results_of_part(results, parts.size())));
            if (!std::ranges::all_of(parts, &Json::is_null))
                json.emplace("parts", std::move(parts));
        }
        return json.empty() ? Json{} : Json(std::move(json));
    }

    Json write_leaf(Wait& leaf) const {
        Json json;
        FieldWriter fields{json};
        if (leaf.progress == Progress::waiting) {
            fields.now = origin(scheduler_, *machine_);
            fields.tick = scheduler_.ticks;
        }
        if (const auto list = type_of(leaf).fields)
            list(&leaf, fields);
        return json;
    }

    /// Writes a value of the frame's own, and notes in `failure_` if it cannot be saved.
    Json take_own(TapeReader& tape) {
        values_.failure.clear();
        Json json = values_.take_value(tape);
        if (failure_.empty())
            failure_ = values_.failure;
        return json;
    }

    /// The same for what `write(tape_writer)` writes, which is one value.
    template <class Write>
    Json write_own(Write write) {
        Tape tape;
        write(TapeWriter{values_.saves, tape});
        TapeReader reader{tape};
        return take_own(reader);
    }

    SchedulerData& scheduler_;
    SaveIndex& index_;
    ValueWriter& values_;
    const DataWriter* data_;
    const MachineData* machine_;
    std::vector<SaveProblem>& problems_;
    std::size_t depth_ = 0;
    /// Of the frame that is being written.
    std::string failure_;
};

} // namespace

Json write_tree(ValueWriter& values, const DataWriter* data, const MachineData* machine,
                Frame& root, bool is_remade, std::vector<SaveProblem>& problems) {
    return FrameWriter{values, data, machine, problems}.write_frame(root, is_remade);
}

} // namespace costate::detail
