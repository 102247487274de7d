#pragma once

// The history that the SFML panel and the debugger show.

#include <costate/detail/debug/timeline.hpp>
#include <costate/inspect.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace costate::detail::debug {

enum class Phase : std::uint8_t { idle, running, paused, held, finished, stopped, faulted };

/// A machine in one line. Its id is zero if nothing is known of it.
struct Summary {
    [[nodiscard]] bool is_running() const noexcept {
        return phase == Phase::running || phase == Phase::paused || phase == Phase::held;
    }

    std::uint64_t id = 0;
    std::string name;
    std::string group;
    Phase phase = Phase::idle;
    /// It has been destroyed.
    bool is_gone = false;
    /// `pause` has been called on it, whatever else holds it.
    bool is_paused_itself = false;
    double speed = 1;
    /// Its innermost state, or the one that it ended in.
    std::string_view state;
    Duration time_in_state{};
    /// Its latest fault, even if it has been started again since.
    std::string error;
    /// Where that fault began, or else where it ended.
    std::string_view file;
    int line = 0;
};

/// Records a scheduler's latest transitions, ends and faults in bounded memory, and leaves out
/// those that a rewind or a load has undone. It may outlive the scheduler, and then knows nothing.
class Journal {
public:
    /// How many transitions it keeps of all machines together, and how many it gives for one.
    static constexpr std::size_t capacity = std::size_t{1} << 16;
    static constexpr std::size_t most_of_one = 1000;
    /// How many ends it keeps, and how many faults besides.
    static constexpr std::size_t most_ends = 100;

    explicit Journal(Scheduler& scheduler);
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal();

    /// Null once the scheduler has gone.
    [[nodiscard]] SchedulerData* scheduler() const noexcept;
    [[nodiscard]] Duration now() const noexcept;
    /// Whether it is one of the scheduler's.
    [[nodiscard]] bool has(const Machine& machine) const noexcept;

    /// Keeps this machine's past and end, however busy the others are.
    void follow(std::uint64_t id);
    [[nodiscard]] std::uint64_t followed() const noexcept;

    [[nodiscard]] Summary summary(std::uint64_t id);
    [[nodiscard]] std::vector<Activity> tree(std::uint64_t id) const;
    [[nodiscard]] Past past(std::uint64_t id);

    /// The machines that have had a fault or an end lately, newest first. One may come twice, and
    /// may have been started again.
    [[nodiscard]] std::vector<std::uint64_t> faulted();
    [[nodiscard]] std::vector<std::uint64_t> ended();

private:
    class Records;
    std::unique_ptr<Records> records_;
};

} // namespace costate::detail::debug
