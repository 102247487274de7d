#pragma once

// The checks of `save_test` that look at one frame: each finds a mark that is missing.

#include "saves/record/recording.hpp"

#include <costate/save_test.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace costate::detail {

/// A failure at the latest wait of `frame`. Its tick is not set.
testkit::SaveFailure failure_at(const MachineData* machine, Frame& frame,
                                testkit::SaveFailure::Kind kind, std::string text);

/// Watches a game's frames for as long as it lives, and keeps the first failure.
class MarkChecks final : BodyWatcher {
public:
    MarkChecks(testkit::SavedGame& game, std::size_t most_laps);
    MarkChecks(const MarkChecks&) = delete;
    MarkChecks& operator=(const MarkChecks&) = delete;
    ~MarkChecks();

    /// Looks at all frames, between ticks.
    void check_frames();

    std::optional<testkit::SaveFailure> failure;
    /// The first frame to have been resumed since this was cleared, as it was then.
    std::optional<testkit::SaveFailure> first_resumed;

private:
    void before_resume(Frame& frame) noexcept override;
    void after_resume(Frame& frame) noexcept override;
    void check_locals(const MachineData* machine, Frame& frame);
    void check_laps(const MachineData* machine, Frame& frame);
    void fail(const MachineData* machine, Frame& frame, testkit::SaveFailure::Kind kind,
              std::string text);

    testkit::SavedGame& game_;
    SavesData& saves_;
    std::size_t most_laps_;
    std::size_t effects_before_ = 0;
};

} // namespace costate::detail
