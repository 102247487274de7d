#pragma once

#include "saves/replay/replay.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace costate::detail {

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
    void go_to_next_step() noexcept;

    Boxed recall(Query query, const Subject& subject, const ValueType& type) override;
    MachineData* recall_machine() noexcept override;
    [[nodiscard]] MachineData* find_machine(std::uint64_t id) const noexcept override;
    void recall_value(Channel& property, Event& present) override;
    void note_made(ValueKind kind, void* object, void* handle) noexcept override;
    void checkpoint(std::source_location call) noexcept override;

    /// The first way in which the body has differed from its history, if any.
    std::string difference;
    /// The numbers of the resumables that it has made.
    std::vector<std::size_t> resumables;

private:
    /// Uses up the step's first answer that `matches`.
    template <class Predicate>
    const SavedAnswer* take_first(Predicate matches);
    const SavedAnswer* take_answer(Query query, const Subject& subject);
    const SavedAnswer* take_made(ValueKind kind);
    void differ(std::string_view how, std::string_view detail = {}) noexcept;

    Replay& replay_;
    const SavedFrame& saved_;
    std::size_t step_ = 0;
    /// Which of the step's answers have been used. All before `first_unused_` have.
    std::vector<bool> used_;
    std::size_t first_unused_ = 0;
};

} // namespace costate::detail
