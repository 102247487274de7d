#pragma once

#include <costate/detail/debug/machine_list.hpp>
#include <costate/imgui/detail/widgets.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace costate::imgui::detail {

/// The list of machines and its filter. The chosen one is the one that the journal follows.
class MachinesPane {
public:
    void draw(Journal& journal, float height) {
        ImGui::SetNextItemWidth(-em(5));
        ImGui::InputTextWithHint("##filter", "name, state or group", filter_.data(),
                                 filter_.size());
        list_.refresh(journal, filter_.data());
        ImGui::SameLine();
        text(fmt::format("{}", list_.size()), Ink::dim);
        if (journal.followed() == 0 && list_.size() > 0)
            journal.follow(list_[0]);

        constexpr ImGuiTableFlags flags = ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg |
                                          ImGuiTableFlags_Resizable | ImGuiTableFlags_BordersOuter;
        if (!ImGui::BeginTable("machines", 4, flags,
                               {0, height - ImGui::GetFrameHeightWithSpacing()}))
            return;
        ImGui::TableSetupScrollFreeze(0, 1);
        ImGui::TableSetupColumn("machine", ImGuiTableColumnFlags_WidthStretch, 1.1F);
        ImGui::TableSetupColumn("state", ImGuiTableColumnFlags_WidthStretch, 1.2F);
        ImGui::TableSetupColumn("for", ImGuiTableColumnFlags_WidthStretch, 0.9F);
        ImGui::TableSetupColumn("group", ImGuiTableColumnFlags_WidthStretch, 0.8F);
        ImGui::TableHeadersRow();
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(list_.size()));
        while (clipper.Step()) {
            for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row)
                draw_row(journal, list_[static_cast<std::size_t>(row)]);
        }
        ImGui::EndTable();
    }

    /// For another scheduler's machines.
    void forget_machines() { list_ = {}; }

private:
    static void draw_row(Journal& journal, std::uint64_t id) {
        const Summary machine = journal.summary(id);
        ImGui::PushID(static_cast<int>(id));
        if (choosable_row(id == journal.followed()))
            journal.follow(id);
        ImGui::PopID();
        const Ink ended = machine.phase == Phase::faulted ? Ink::warning : Ink::dim;
        text(machine.id == 0 ? "(gone)" : machine.name, machine.is_running() ? Ink::plain : ended);
        ImGui::TableNextColumn();
        text(machine.state, machine.phase == Phase::running ? Ink::state
                            : machine.is_running()          ? Ink::frozen
                                                            : ended);
        ImGui::TableNextColumn();
        if (machine.is_running())
            text(fmt::format("{:.2f} s", in_seconds(machine.time_in_state)));
        else
            text(word_for(machine.phase), ended);
        ImGui::TableNextColumn();
        text(machine.group, Ink::dim);
    }

    std::array<char, 128> filter_{};
    MachineList list_;
};

} // namespace costate::imgui::detail
