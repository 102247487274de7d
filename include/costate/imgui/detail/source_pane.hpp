#pragma once

#include <costate/detail/debug/source_files.hpp>
#include <costate/imgui/detail/widgets.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace costate::imgui::detail {

/// The source around one line.
class SourcePane {
public:
    void draw(const Spot& spot) {
        const std::vector<std::string>& lines = files_.lines_of(spot.file);
        text(file_and_line(spot.file, spot.line), Ink::dim);
        if (ImGui::BeginChild("source", {0, 0}, true, ImGuiWindowFlags_HorizontalScrollbar)) {
            if (!lines.empty())
                draw_lines(lines, spot);
            else if (!spot.file.empty())
                wrapped_text(fmt::format("Cannot read {}", spot.file), Ink::dim);
        }
        ImGui::EndChild();
    }

private:
    void draw_lines(const std::vector<std::string>& lines, const Spot& spot) {
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, em(0.15F)});
        const float pitch = ImGui::GetTextLineHeightWithSpacing();
        // ImGui limits the scroll by the last frame's size, which may have been another file's.
        scrolls_ = std::exchange(centred_, spot) != spot ? 2 : scrolls_;
        if (scrolls_ > 0) {
            --scrolls_;
            ImGui::SetScrollY((std::max)(0.0F, (static_cast<float>(spot.line) * pitch) -
                                                   (ImGui::GetWindowHeight() / 2)));
        }
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(lines.size()), pitch);
        while (clipper.Step()) {
            for (int at = clipper.DisplayStart; at < clipper.DisplayEnd; ++at) {
                const bool is_it = at + 1 == spot.line;
                if (const ImVec2 corner = ImGui::GetCursorScreenPos(); is_it) {
                    ImGui::GetWindowDrawList()->AddRectFilled(
                        corner,
                        {corner.x + ImGui::GetScrollX() + ImGui::GetWindowWidth(),
                         corner.y + pitch},
                        IM_COL32(255, 209, 102, 50));
                }
                text(fmt::format("{}{:4}", is_it ? '>' : ' ', at + 1),
                     is_it ? Ink::state : Ink::dim);
                more_text(lines[static_cast<std::size_t>(at)]);
            }
        }
        ImGui::PopStyleVar();
    }

    SourceFiles files_;
    Spot centred_;
    int scrolls_ = 0;
};

} // namespace costate::imgui::detail
