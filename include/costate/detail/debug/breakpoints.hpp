#pragma once

#include <costate/scheduler.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace costate::detail::debug {

struct Breakpoint {
    /// As for `Machine::is_in`.
    std::string state;
    /// Zero for any.
    std::uint64_t machine = 0;
    std::size_t hits = 0;
    /// The first letter of the name's last part.
    char initial = 0;
};

/// Decides whether the game may tick.
class Breakpoints {
public:
    Breakpoints();
    Breakpoints(const Breakpoints&) = delete;
    Breakpoints& operator=(const Breakpoints&) = delete;
    ~Breakpoints();

    /// In place of any other.
    void watch(Scheduler& scheduler);

    /// Does nothing if it has that one already.
    void add(std::string_view state, std::uint64_t machine);
    void remove(std::string_view state, std::uint64_t machine) noexcept;
    void clear() noexcept { all_.clear(); }
    [[nodiscard]] const std::vector<Breakpoint>& all() const noexcept { return all_; }

    [[nodiscard]] bool may_tick() noexcept;
    void pause() noexcept;
    void step() noexcept;
    void resume() noexcept;
    [[nodiscard]] bool stopped() const noexcept { return stopped_; }
    /// The first hit since the game last went on, as in "boss entered slam". Else empty.
    [[nodiscard]] const std::string& reason() const noexcept { return reason_; }
    /// The machine of that hit, until it is forgotten.
    [[nodiscard]] std::optional<std::uint64_t> hit() const noexcept { return hit_; }
    void forget_hit() noexcept { hit_.reset(); }

    bool on_fault = false;

private:
    class Trap;

    std::vector<Breakpoint> all_;
    bool stopped_ = false;
    std::size_t steps_ = 0;
    std::string reason_;
    std::optional<std::uint64_t> hit_;
    std::unique_ptr<Trap> trap_;
};

} // namespace costate::detail::debug
