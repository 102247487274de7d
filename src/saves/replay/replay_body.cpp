// How a replay takes a frame's body through its history.

#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "saves/record/wait_shape.hpp"
#include "saves/replay/replay.hpp"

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

/// A frame's body in a replay. It answers from the saved history, and records as in play, so that a
/// loaded game can be saved again.
class Replay::Body final : public Recording {
public:
    Body(Replay& replay, Frame& replayed, const SavedFrame& saved) noexcept
        : Recording(replay.saves_, replayed), replay_(replay), saved_(saved) {}

    [[nodiscard]] const SavedStep& step() const noexcept { return saved_.history[step_]; }
    [[nodiscard]] bool is_at_last_step() const noexcept {
        return step_ + 1 == saved_.history.size();
    }

    void go_to_next_step() noexcept {
        ++step_;
        used_.clear();
        first_unused_ = 0;
    }

    Boxed recall(Query query, const Subject& subject, const ValueType& type) override {
        const SavedAnswer* answer = nullptr;
        Boxed value;
        const auto read = [&] {
            answer = take_answer(query, subject);
            if (answer)
                value = replay_.reader_.read_value(type, *answer->value);
        };
        if (!attempt(read, [] {}))
            differ("ran out of memory");
        else if (answer && !value.get())
            differ("met ", replay_.reader_.failure);
        else if (!answer && query == Query::saved)
            differ("made a Saved local that the save does not have");
        return value;
    }

    MachineData* recall_machine() noexcept override {
        const SavedAnswer* made = nullptr;
        attempt([&] { made = take_made(ValueKind::machine); },
                [&] { differ("ran out of memory"); });
        return made && made->machine ? replay_.bindings_.hand_out(*made->machine) : nullptr;
    }

    [[nodiscard]] MachineData* find_machine(std::uint64_t id) const noexcept override {
        const auto place = replay_.document_.find_machine(id);
        return place ? replay_.bindings_.machines[*place].data : nullptr;
    }

    void recall_value(Channel& property, Event& present) override {
        ChannelData& data = data_of(&property);
        const SavedAnswer* answer = take_answer(Query::get, {.object = &data.identity});
        if (!answer || &scheduler_of(&property) != &scheduler)
            return;
        auto& others = replay_.other_properties_;
        if (!replay_.bindings_.number_of(&property) &&
            std::ranges::none_of(others,
                                 [&](const auto& each) { return each.present == &present; })) {
            others.push_back(
                {Owned<Channel>{share(&property)}, &present,
                 replay_.plain_values_.value(*data.type->value, data.type->value_in(present))});
        }
        if (!replay_.assign_value(present, *answer->value))
            differ("met ", replay_.reader_.failure);
    }

    void note_made(ValueKind kind, void* object, void* handle) noexcept override {
        Recording::note_made(kind, object, handle);
        if (kind == ValueKind::machine || !scheduler.contains(object))
            return;
        const auto bind = [&] {
            const SavedAnswer* made = take_made(kind);
            if (!made || !made->object || replay_.document_.objects[*made->object].named ||
                replay_.bindings_.objects[*made->object].target)
                return;
            replay_.bindings_.bind_object(*made->object, object, handle);
            if (kind == ValueKind::resumable)
                resumables.push_back(*made->object);
        };
        attempt(bind, [&] { differ("ran out of memory"); });
    }

    // One that the history does not have was added by a patch, and changes nothing.
    void checkpoint(std::source_location call) noexcept override {
        if (step().is_checkpoint) {
            const auto assign = [&] {
                if (!replay_.assign_saved(frame, step().saved))
                    differ("met ", replay_.reader_.failure);
            };
            attempt(assign, [&] { differ("threw as a Saved local was assigned"); });
            go_to_next_step();
        }
        Recording::checkpoint(call);
    }

    /// The first way in which the body has differed from its history, if any.
    std::string difference;
    /// The numbers of the resumables that it has made.
    std::vector<std::size_t> resumables;

private:
    /// Uses up the step's first answer that `matches`.
    template <class Predicate>
    const SavedAnswer* take_first(Predicate matches) {
        const std::vector<SavedAnswer>& answers = step().answers;
        used_.resize(answers.size());
        while (first_unused_ < answers.size() && used_[first_unused_])
            ++first_unused_;
        for (std::size_t index = first_unused_; index < answers.size(); ++index) {
            if (!used_[index] && matches(answers[index])) {
                used_[index] = true;
                return &answers[index];
            }
        }
        return nullptr;
    }

    // Answers are found by what was asked of whom, not only by their order, since code that checks
    // `replaying()` asks less the second time.
    const SavedAnswer* take_answer(Query query, const Subject& subject) {
        const LoadBindings& bindings = replay_.bindings_;
        const auto machine =
            subject.machine ? bindings.document.find_machine(subject.machine->id) : std::nullopt;
        const auto object = subject.object ? bindings.number_of(*subject.object) : std::nullopt;
        const auto is_asked = [&](const SavedAnswer& answer) {
            return answer.query == query && answer.action == subject.action;
        };
        if (const SavedAnswer* exact = take_first([&](const SavedAnswer& answer) {
                return is_asked(answer) && answer.machine == machine && answer.object == object;
            }))
            return exact;
        // One of the two does not know whom: a spawn gives an empty `Machine`, for example. Or
        // the `Machine` has been given another machine since.
        return take_first([&](const SavedAnswer& answer) {
            return is_asked(answer) &&
                   ((!answer.machine && !answer.object) || (!subject.machine && !subject.object) ||
                    (answer.machine && subject.machine));
        });
    }

    const SavedAnswer* take_made(ValueKind kind) {
        return take_first([kind](const SavedAnswer& answer) {
            return answer.query == Query::made && answer.kind == kind;
        });
    }

    void differ(std::string_view how, std::string_view detail = {}) noexcept {
        if (difference.empty() && !attempt([&] { difference.assign(how).append(detail); }, [] {}))
            difference = "out of memory";
    }

    Replay& replay_;
    const SavedFrame& saved_;
    std::size_t step_ = 0;
    /// Which of the step's answers have been used. All before `first_unused_` have.
    std::vector<bool> used_;
    std::size_t first_unused_ = 0;
};

Replay::Outcome Replay::replay_history(Frame& frame, const SavedFrame& saved,
                                       std::vector<std::size_t>& resumables) {
    if (saved.history.empty())
        return {};
    Body body{*this, frame, saved};
    for (LineCheck lines{document_.has_last_lines};; body.go_to_next_step()) {
        frame.progress = Progress::running;
        activation_.frame = &frame;
        body.resume();
        activation_.frame = nullptr;
        activation_.failure.reset();
        bindings_.check_alive();

        const SavedStep& step = body.step();
        if (!body.difference.empty())
            return diverge(frame, body.difference);
        if (frame.progress == Progress::waiting) {
            if (Outcome failure = check_wait(frame, step, lines))
                return failure;
        } else if (!body.is_at_last_step() || status_of(frame) != saved.status) {
            return diverge(frame, fmt::format("{}, where the save has {}",
                                              frame.progress == Progress::threw ? "threw" : "ended",
                                              describe_step(step)));
        }
        if (body.is_at_last_step())
            break;

        auto& wait = static_cast<Wait&>(*frame.child);
        if (Outcome failure = end_wait(wait, history_of(frame).results, *step.result))
            return failure;
        if (!assign_saved(frame, step.saved))
            return diverge(frame, "met " + reader_.failure);
    }
    resumables = std::move(body.resumables);
    return {};
}

Replay::Outcome Replay::check_wait(Frame& frame, const SavedStep& step, LineCheck& lines) {
    const auto& wait = static_cast<Wait&>(*frame.child);
    const std::string shape = shape_text(wait, nullptr);
    if (shape != step.shape && shape_text(wait, &saves_.catalogue) != step.shape) {
        return diverge(
            frame, fmt::format("awaited {}, where the save has {}", shape, describe_step(step)));
    }
    const int line = frame.line - history_of(frame).function_line;
    if (const int move = lines.find_move(step.shape, step.line, line); move != 0) {
        problems_.push_back(problem_at(
            &machine(), frame, SaveProblem::Kind::other_line,
            fmt::format("the replay of '{}' awaited {} here, which is {} lines from where the save "
                        "has it. It goes on. Unless a patch has added or removed lines, the replay "
                        "took another branch: make what that depends on Saved",
                        plain_name(frame.function), shape, std::abs(move))));
    }
    return {};
}

} // namespace costate::detail
