#pragma once

#include <costate/detail/debug/order.hpp>
#include <costate/imgui/detail/widgets.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace costate::imgui::detail {

/// A machine's name and its buttons. Returns what they ask for.
inline std::optional<Order> draw_heading(const Summary& machine, bool is_read_only) {
    std::optional<Order> order;
    ImGui::BeginDisabled(is_read_only || !machine.is_running());
    if (ImGui::Button(machine.is_paused_itself ? "Resume###pause" : "Pause###pause", {em(4.5F), 0}))
        order = {machine.is_paused_itself ? Order::Kind::resume : Order::Kind::pause, machine.id};
    ImGui::SameLine();
    if (ImGui::Button("Stop"))
        order = {Order::Kind::stop, machine.id};
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(8));
    auto speed = static_cast<float>(machine.speed);
    if (ImGui::SliderFloat("##speed", &speed, 0, 4, "speed %.1f", ImGuiSliderFlags_AlwaysClamp) &&
        speed >= 0)
        order = {Order::Kind::set_speed, machine.id, speed};
    ImGui::EndDisabled();

    ImGui::SameLine();
    text(machine.id == 0 ? "no machine" : machine.name);
    if (machine.id != 0 && machine.phase != Phase::running)
        more_text(word_for(machine.phase),
                  machine.phase == Phase::faulted ? Ink::warning : Ink::frozen);
    return order;
}

/// One machine's live tree.
class TreePane {
public:
    /// Returns the line of the row that has been chosen, or else the one at which the machine's
    /// innermost state, or a task in it, waits.
    Spot draw(const Summary& machine, const std::vector<Row>& rows, float height) {
        if (std::exchange(machine_, machine.id) != machine.id)
            chosen_ = {};
        const std::size_t shown = shown_row(rows);
        if (ImGui::BeginChild("tree", {0, height}, true)) {
            if (!machine.error.empty())
                wrapped_text((machine.is_running() ? "Its last fault: " : "") + machine.error,
                             Ink::warning);
            ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.3F), 0});
            ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.3F), 0});
            if (machine.is_running())
                draw_rows(rows, shown);
            else if (!machine.state.empty())
                text(fmt::format("It {} in {}.", word_for(machine.phase), machine.state), Ink::dim);
            ImGui::PopStyleVar(2);
        }
        ImGui::EndChild();
        if (shown == rows.size())
            return {std::string{machine.file}, machine.line};
        return {std::string{rows[shown].activity.file}, rows[shown].activity.line};
    }

private:
    /// Its title tells whether the row is still the same.
    struct Choice {
        std::size_t row = 0;
        std::string title;
    };

    /// The size of `rows` if there is none.
    [[nodiscard]] std::size_t shown_row(const std::vector<Row>& rows) const {
        if (chosen_.row < rows.size() && rows[chosen_.row].title == chosen_.title)
            return chosen_.row;
        const auto is_state = [](const Activity& row) { return row.kind == Activity::Kind::state; };
        const auto is_frame = [](const Activity& row) { return row.frame != nullptr; };
        return rows.empty() ? 0 : innermost(rows, innermost(rows, 0, is_state), is_frame);
    }

    /// Goes down from row `top` by the first branch that has a running row of the wanted kind.
    static std::size_t innermost(const std::vector<Row>& rows, std::size_t top,
                                 bool (*is_wanted)(const Activity&)) {
        for (std::size_t at = top + 1;
             at < rows.size() && rows[at].activity.depth > rows[top].activity.depth; ++at)
            top = is_wanted(rows[at].activity) && !rows[at].activity.frozen ? at : top;
        return top;
    }

    void draw_rows(const std::vector<Row>& rows, std::size_t shown) {
        if (!ImGui::BeginTable("rows", 2))
            return;
        ImGui::TableSetupColumn("what", ImGuiTableColumnFlags_WidthStretch);
        ImGui::TableSetupColumn("time", ImGuiTableColumnFlags_WidthFixed, em(7));
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(rows.size()));
        while (clipper.Step()) {
            for (int number = clipper.DisplayStart; number < clipper.DisplayEnd; ++number) {
                const auto at = static_cast<std::size_t>(number);
                ImGui::PushID(number);
                if (choosable_row(at == shown))
                    choose(rows, at);
                ImGui::PopID();
                draw_words(rows[at]);
                ImGui::TableNextColumn();
                draw_time(rows[at].activity);
            }
        }
        ImGui::EndTable();
    }

    /// A row with no line of its own stands for its nearest ancestor that has one.
    void choose(const std::vector<Row>& rows, std::size_t at) {
        for (std::size_t above = at; rows[at].activity.file.empty() && above-- > 0;)
            at = rows[above].activity.depth < rows[at].activity.depth ? above : at;
        chosen_ = {at, rows[at].title};
    }

    static void draw_words(const Row& row) {
        using Kind = Activity::Kind;
        const Activity& activity = row.activity;
        constexpr int deepest_indent = 16;
        const int depth = (std::min)(activity.depth, deepest_indent);
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        for (int level = 0; level < depth; ++level) {
            const float x = corner.x + em(0.25F + (0.8F * static_cast<float>(level)));
            ImGui::GetWindowDrawList()->AddRectFilled({x, corner.y}, {x + 1, corner.y + em(1)},
                                                      ImGui::GetColorU32(ImGuiCol_Text, 0.18F));
        }
        ImGui::Dummy({em(0.8F * static_cast<float>(depth)), 0});
        ImGui::SameLine(0, 0);
        text(row.title, activity.frozen                ? Ink::frozen
                        : activity.kind == Kind::state ? Ink::state
                        : activity.kind == Kind::task  ? Ink::task
                                                       : Ink::plain);
        more_text(activity.detail, activity.kind == Kind::value ? Ink::label : Ink::dim);
        more_text(activity.frozen && activity.frame ? "(frozen)" : "", Ink::dim);
        more_text(activity.label, Ink::label);
        more_text(activity.source_destroyed ? "(source destroyed)" : "", Ink::warning);
        more_text(row.successor, Ink::dim);
    }

    static void draw_time(const Activity& activity) {
        if (activity.frame)
            text(fmt::format("{:.2f} s", in_seconds(activity.elapsed)), Ink::dim);
        if (!activity.left)
            return;
        const double whole = (std::max)(in_seconds(activity.length), 1e-9);
        const auto part =
            static_cast<float>(std::clamp(in_seconds(*activity.left) / whole, 0.0, 1.0));
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const auto bar = [&](float width, ImU32 colour) {
            ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + width, corner.y + em(1)},
                                                      colour);
        };
        bar(em(7), ImGui::GetColorU32(ImGuiCol_Text, 0.1F));
        bar(em(7) * part,
            activity.frozen ? IM_COL32(70, 140, 210, 150) : IM_COL32(50, 170, 110, 150));
        text(fmt::format("{:.2f} s left", in_seconds(*activity.left)));
    }

    std::uint64_t machine_ = 0;
    Choice chosen_;
};

} // namespace costate::imgui::detail
