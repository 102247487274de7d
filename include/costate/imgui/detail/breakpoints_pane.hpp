#pragma once

#include <costate/detail/debug/breakpoints.hpp>
#include <costate/imgui/detail/widgets.hpp>

#include <array>
#include <optional>

namespace costate::imgui::detail {

/// The buttons that stop and step the game, and why it has stopped.
inline void draw_toolbar(Breakpoints& breakpoints, Duration now) {
    if (ImGui::Button(breakpoints.stopped() ? "Continue###run" : "Break###run", {em(6), 0})) {
        if (breakpoints.stopped())
            breakpoints.resume();
        else
            breakpoints.pause();
    }
    ImGui::SameLine();
    if (ImGui::Button("Step", {em(4), 0}))
        breakpoints.step();
    ImGui::SameLine();
    text(fmt::format("{} at {:.3f} s{}", breakpoints.stopped() ? "Stopped" : "Running",
                     in_seconds(now), breakpoints.reason().empty() ? "" : ":"),
         breakpoints.stopped() ? Ink::warning : Ink::dim);
    more_text(breakpoints.reason());
}

/// Lists, adds and removes breakpoints.
class BreakpointsPane {
public:
    void draw(Breakpoints& breakpoints, Journal& journal) {
        ImGui::SetNextItemWidth(-FLT_MIN);
        const bool is_entered =
            ImGui::InputTextWithHint("##state", "break on entering...", state_.data(),
                                     state_.size(), ImGuiInputTextFlags_EnterReturnsTrue);
        ImGui::BeginDisabled(state_[0] == 0);
        const bool in_any = ImGui::Button("In any") || is_entered;
        ImGui::SameLine();
        const bool in_this = ImGui::Button("In this one") && journal.followed() != 0;
        ImGui::EndDisabled();
        if ((in_any || in_this) && state_[0] != 0) {
            breakpoints.add(state_.data(), in_this ? journal.followed() : 0);
            state_ = {};
        }
        ImGui::SameLine();
        ImGui::Checkbox("On a fault", &breakpoints.on_fault);

        if (ImGui::BeginChild("breakpoints"))
            draw_list(breakpoints, journal);
        ImGui::EndChild();
    }

private:
    static void draw_list(Breakpoints& breakpoints, Journal& journal) {
        std::optional<Breakpoint> removed;
        for (int number = 0; const Breakpoint& each : breakpoints.all()) {
            ImGui::PushID(number++);
            if (ImGui::SmallButton("x"))
                removed = each;
            ImGui::PopID();
            more_text(each.state, Ink::state);
            const Summary machine = journal.summary(each.machine);
            more_text(fmt::format("in {}, {} hit{}",
                                  each.machine == 0 ? "any machine"
                                  : machine.id == 0 ? "a machine that has gone"
                                                    : machine.name,
                                  each.hits, each.hits == 1 ? "" : "s"),
                      Ink::dim);
        }
        if (removed)
            breakpoints.remove(removed->state, removed->machine);
    }

    std::array<char, 128> state_{};
};

} // namespace costate::imgui::detail
