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

/// A failure at the first wait on an object that keeps things between ticks, and is not saved.
std::optional<testkit::SaveFailure> find_unnamed_source(testkit::SavedGame& game);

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
    /// The plain locals of each frame, as it began its wait.
    std::unordered_map<const Frame*, std::vector<std::byte>> locals_;
};

} // namespace costate::detail
