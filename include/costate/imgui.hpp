#pragma once

// A debugger in the game's own Dear ImGui, 1.86 or later.

#include <costate/imgui/detail/breakpoints_pane.hpp>
#include <costate/imgui/detail/machine_pane.hpp>
#include <costate/imgui/detail/machines_pane.hpp>
#include <costate/imgui/detail/past_pane.hpp>
#include <costate/imgui/detail/source_pane.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

namespace costate::imgui {

/// A window with every machine of a scheduler, its live tree, values and past, and breakpoints.
///
///     Debugger debugger{scheduler};   // once
///     if (debugger.may_tick())        // for each tick
///         scheduler.tick(dt);
///     debugger.draw();                // in each ImGui frame
///
/// It records from the moment that it is made, drawn or not. It may outlive the scheduler.
class Debugger {
public:
    explicit Debugger(Scheduler& scheduler) { watch(scheduler); }

    /// Turns to another scheduler, such as one that a save was loaded into. The breakpoints, the
    /// filter and the id of the picked machine stay.
    void watch(Scheduler& scheduler) {
        const std::uint64_t id = journal_ ? picked() : 0;
        journal_ = std::make_unique<detail::Journal>(scheduler);
        journal_->follow(id);
        breakpoints_.watch(scheduler);
        machines_.forget_machines();
    }

    /// Ask once before each tick. It is false while the game is stopped, but once for each `step`.
    [[nodiscard]] bool may_tick() noexcept { return breakpoints_.may_tick(); }

    /// Stops the game, after the tick, whenever a machine enters that state. The name may be
    /// qualified, as for `Machine::is_in`.
    void break_on(std::string_view state) { breakpoints_.add(state, 0); }
    /// The same in one machine.
    void break_on(std::string_view state, const Machine& machine) {
        breakpoints_.add(state, id_of(machine));
    }
    /// The same whenever a fault stops a machine. The fault is thrown or handled as usual.
    void break_on_fault(bool breaks = true) noexcept { breakpoints_.on_fault = breaks; }
    void clear_breakpoints() noexcept { breakpoints_.clear(); }

    /// Stops the game as a breakpoint does.
    void pause() noexcept { breakpoints_.pause(); }
    /// Allows one more tick, and stops the game after it.
    void step() noexcept { breakpoints_.step(); }
    void resume() noexcept { breakpoints_.resume(); }
    [[nodiscard]] bool stopped() const noexcept { return breakpoints_.stopped(); }

    /// Shows that machine, as a click in the list does. So does a breakpoint.
    void pick(const Machine& machine) { pick(id_of(machine)); }
    void pick(std::uint64_t id) {
        breakpoints_.forget_hit();
        journal_->follow(id);
    }
    /// Its `Machine::id`, or zero.
    [[nodiscard]] std::uint64_t picked() const noexcept {
        return breakpoints_.hit().value_or(journal_->followed());
    }

    /// Disables the buttons that change a machine, for a play that has to be repeatable.
    void set_read_only(bool is_read_only) noexcept { is_read_only_ = is_read_only; }

    /// Call it between `ImGui::NewFrame` and `ImGui::Render`. `title` and `open` go to
    /// `ImGui::Begin`, so two debuggers need two titles.
    void draw(const char* title = "costate", bool* open = nullptr) {
        if (!ImGui::GetCurrentContext()) {
            costate::detail::refuse("Debugger::draw was called with no ImGui context. Call it "
                                    "between ImGui::NewFrame and ImGui::Render");
        }
        pick(picked());
        if (open && !*open)
            return;
        std::optional<detail::Order> order;
        const bool is_visible = ImGui::Begin(title, open);
        // After `Begin`, so that the game's own `SetNextWindowSize` comes first.
        ImGui::SetWindowSize({detail::em(68), detail::em(48)}, ImGuiCond_FirstUseEver);
        // A slider's text is under its grab.
        ImGui::PushStyleColor(ImGuiCol_SliderGrab, ImGui::GetColorU32(ImGuiCol_SliderGrab, 0.45F));
        if (is_visible)
            order = draw_panes();
        ImGui::PopStyleColor();
        ImGui::End();
        // Last, since it runs the game's code.
        if (order && journal_->scheduler())
            carry_out(*order, *journal_->scheduler());
    }

private:
    [[nodiscard]] std::uint64_t id_of(const Machine& machine) const {
        if (!journal_->has(machine)) {
            costate::detail::refuse("the Debugger was given a Machine that is empty or of another "
                                    "Scheduler. Pass one that its own Scheduler has spawned");
        }
        return machine.id();
    }

    std::optional<detail::Order> draw_panes() {
        if (!journal_->scheduler()) {
            detail::text("Its Scheduler has been destroyed.", detail::Ink::dim);
            return std::nullopt;
        }
        detail::draw_toolbar(breakpoints_, journal_->now());
        ImGui::Separator();
        const ImVec2 room = ImGui::GetContentRegionAvail();
        const float height = room.y * 0.64F;
        if (ImGui::BeginChild("machines", {room.x * 0.38F, height})) {
            machines_.draw(*journal_, height - detail::em(7.5F));
            breakpoints_pane_.draw(breakpoints_, *journal_);
        }
        ImGui::EndChild();

        ImGui::SameLine();
        const std::uint64_t id = journal_->followed();
        std::optional<detail::Order> order;
        if (ImGui::BeginChild("machine", {0, height})) {
            const detail::Summary machine = journal_->summary(id);
            order = detail::draw_heading(machine, is_read_only_);
            const detail::Spot live =
                tree_.draw(machine, detail::rows_of(journal_->tree(id)), height * 0.6F);
            source_.draw(past_.spot().value_or(live));
        }
        ImGui::EndChild();

        ImGui::Separator();
        past_.draw(journal_->past(id), id);
        return order;
    }

    std::unique_ptr<detail::Journal> journal_;
    detail::Breakpoints breakpoints_;
    bool is_read_only_ = false;
    detail::MachinesPane machines_;
    detail::BreakpointsPane breakpoints_pane_;
    detail::TreePane tree_;
    detail::SourcePane source_;
    detail::PastPane past_;
};

} // namespace costate::imgui
