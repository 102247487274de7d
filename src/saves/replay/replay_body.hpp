#pragma once

#include "saves/replay/answers.hpp"
#include "saves/replay/replay.hpp"
#include "saves/replay/wait_check.hpp"

#include <string>
#include <vector>

namespace costate::detail {

/// A frame's body in a replay. It answers from the saved history, and records as in play, so that a
/// loaded game can be saved again.
class Replay::Body final : public Recording {
public:
    Body(Replay& replay, Job& job) noexcept;

    /// When the stretch that leads to its next wait first ran.
    [[nodiscard]] std::uint64_t next_stamp() const noexcept;
    /// Ends the wait that it is at, if any, as the history has it, and runs it to the next.
    Outcome run_to_wait();

    Boxed recall(Query query, const Subject& subject, const ValueType& type) override;
    MachineData* recall_machine(void* handle) noexcept override;
    [[nodiscard]] MachineData* find_machine(std::uint64_t id) const noexcept override;
    void recall_value(Channel& property, Event& present) override;
    Boxed recall_local(SavedLocal& local, const void* offered) override;
    void note_made(ValueKind kind, void* object, void* handle) noexcept override;
    void checkpoint(std::source_location call) noexcept override;
    void begin_skipped(Skipped call, bool may_run) noexcept override;
    void end_skipped() noexcept override;

    /// It has been through its whole history.
    bool is_over = false;
    /// The numbers of the resumables that it has made.
    std::vector<std::size_t> resumables;
    /// What its last wait had got to, if a patch has changed the branches of that.
    std::optional<SavedWait> refitted_wait;

private:
    [[nodiscard]] const SavedStep& step() const noexcept { return job_.saved.history[step_]; }
    [[nodiscard]] bool is_patched() noexcept;
    void begin_step();
    void end_step();
    Outcome check_wait();
    Outcome refit(std::string_view shape);
    void report_line(std::string_view shape, std::string_view how);
    void check_order(const SavedLocal& local, const void* offered, const SavedAnswer& answer);
    /// Calls `action`. If that throws, the body has differed.
    template <std::invocable Action>
    void or_differ(Action action) noexcept;
    void differ(std::string_view how, std::string_view detail = {}) noexcept;

    Replay& replay_;
    Job& job_;
    std::size_t step_ = 0;
    /// The result of the wait that it is at. Null before the first.
    const Json* result_ = nullptr;
    Answers answers_;
    WaitCheck waits_;
    bool has_moved_ = false;
    /// The skipped calls of this stretch: all, those before any `replaying()`, and the latest.
    SkippedCounts calls_{};
    SkippedCounts sure_calls_{};
    Skipped call_{};
    /// How many `Saved` locals look like another of the history's.
    int misplaced_locals_ = 0;
    /// The first way in which the body has differed from its history, if any.
    std::string difference_;
    /// It is one that a patch need not have caused, and so has a fix of its own.
    bool is_in_doubt_ = false;
};

} // namespace costate::detail
