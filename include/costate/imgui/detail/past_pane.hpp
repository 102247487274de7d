#pragma once

#include <costate/imgui/detail/widgets.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace costate::imgui::detail {

/// One machine's timeline. It follows the present, until the slider picks a moment.
class PastPane {
public:
    void draw(const Past& past, std::uint64_t machine) {
        if (std::exchange(machine_, machine) != machine) {
            moment_.reset();
            lanes_ = fewest_lanes;
        }
        if (moment_ && (*moment_ > past.until || *moment_ < past.since))
            moment_.reset();
        end_ = moment_ ? (std::min)(end_, past.until) : past.until;
        draw_buttons(past);
        const Duration begin = (std::max)(past.since, end_ - span());
        const std::vector<Stay> stays = lay_out(past, begin);
        draw_lanes(stays, begin);
        draw_slider(begin);
        spot_.reset();
        if (ImGui::BeginChild("moment")) {
            if (moment_)
                draw_moment(stays);
            else
                draw_latest(past);
        }
        ImGui::EndChild();
    }

    /// While a moment is picked, where the first state to end after it was left.
    [[nodiscard]] const std::optional<Spot>& spot() const noexcept { return spot_; }

private:
    static constexpr int fewest_lanes = 2;
    static constexpr int most_lanes = 8;

    [[nodiscard]] Duration span() const {
        return std::chrono::duration_cast<Duration>(std::chrono::duration<double>{span_seconds_});
    }

    /// Scrolls the timeline if it has to.
    void go_to(Duration moment) {
        moment_ = moment;
        end_ = std::clamp(end_, moment, moment + span());
    }

    void draw_buttons(const Past& past) {
        const Duration at = moment_.value_or(past.until);
        const auto& all = past.transitions;
        const auto earlier = std::ranges::lower_bound(all, at, {}, &Transition::at);
        const auto later = std::ranges::upper_bound(all, at, {}, &Transition::at);
        if (ImGui::Button("Earlier") && earlier != all.begin())
            go_to(std::prev(earlier)->at);
        ImGui::SameLine();
        if (ImGui::Button("Later") && later != all.end())
            go_to(later->at);
        ImGui::SameLine();
        ImGui::BeginDisabled(!moment_);
        if (ImGui::Button("Live"))
            moment_.reset();
        ImGui::EndDisabled();
        ImGui::SameLine();
        ImGui::SetNextItemWidth(em(8));
        if (ImGui::SliderFloat("##span", &span_seconds_, 1, 600, "span %.0f s",
                               ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp) &&
            moment_)
            go_to(*moment_);
        ImGui::SameLine();
        text(moment_ ? fmt::format("At {:.3f} s it was in, innermost first:", in_seconds(*moment_))
                     : "Its latest transitions, newest first:",
             Ink::dim);
    }

    static ImU32 colour_for(std::string_view state) {
        constexpr std::array<ImU32, 8> colours{
            IM_COL32(58, 110, 190, 255), IM_COL32(176, 100, 40, 255), IM_COL32(46, 135, 100, 255),
            IM_COL32(180, 66, 90, 255),  IM_COL32(135, 80, 175, 255), IM_COL32(36, 130, 150, 255),
            IM_COL32(125, 122, 44, 255), IM_COL32(102, 112, 140, 255)};
        std::uint32_t hash = 0;
        for (const char c : state)
            hash = (hash + static_cast<unsigned char>(c)) * 2654435761U;
        return colours[hash >> 29];
    }

    void draw_lanes(const std::vector<Stay>& stays, Duration begin) {
        // It never shrinks for one machine, so that the slider stays under the mouse.
        for (const Stay& stay : stays)
            lanes_ = std::clamp(stay.lane + 1, lanes_, most_lanes);
        const float pitch = em(1.3F);
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const ImVec2 size{(std::max)(ImGui::GetContentRegionAvail().x, 1.0F),
                          static_cast<float>(lanes_) * pitch};
        const double length = (std::max)(in_seconds(end_ - begin), 1e-9);
        const auto x_of = [&](Duration time) {
            const double part =
                in_seconds((std::max)(begin, (std::min)(time, end_)) - begin) / length;
            return corner.x + (static_cast<float>(part) * size.x);
        };
        ImGui::InvisibleButton("##lanes", size);
        const ImVec2 mouse = ImGui::GetIO().MousePos;
        if (ImGui::IsItemActive() && ImGui::IsMouseDown(0))
            pick(begin, (mouse.x - corner.x) / size.x);

        ImDrawList& shapes = *ImGui::GetWindowDrawList();
        shapes.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y},
                             ImGui::GetColorU32(ImGuiCol_Text, 0.05F));
        for (const Stay& stay : stays) {
            if (stay.lane >= most_lanes || stay.begin > end_)
                continue;
            const ImVec2 from{x_of(stay.begin), corner.y + (static_cast<float>(stay.lane) * pitch)};
            const ImVec2 to{(std::max)(from.x + 1, x_of(stay.end) - 1), from.y + pitch - 1};
            shapes.AddRectFilled(from, to, colour_for(stay.state));
            if (to.x - from.x > em(2)) {
                shapes.PushClipRect(from, {to.x - 2, to.y}, true);
                shapes.AddText({from.x + em(0.25F), from.y + em(0.1F)}, IM_COL32_WHITE,
                               printable(stay.state).c_str());
                shapes.PopClipRect();
            }
            if (ImGui::IsItemHovered() && ImGui::IsMouseHoveringRect(from, to))
                ImGui::SetTooltip("%s", printable(stay.state).c_str());
        }
        if (moment_) {
            shapes.AddRectFilled({x_of(*moment_) - 1, corner.y},
                                 {x_of(*moment_) + 1, corner.y + size.y}, colour_of(Ink::plain));
        }
    }

    void pick(Duration begin, double part) {
        moment_ = begin +
                  std::chrono::duration_cast<Duration>((end_ - begin) * std::clamp(part, 0.0, 1.0));
    }

    void draw_slider(Duration begin) {
        const double first = in_seconds(begin);
        const double last = in_seconds(end_);
        double at = in_seconds(moment_.value_or(end_));
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (ImGui::SliderScalar("##moment", ImGuiDataType_Double, &at, &first, &last, "%.3f s") &&
            last > first && at >= first) {
            const auto asked = std::chrono::duration<double>{(std::min)(at, last)};
            moment_ = std::clamp(std::chrono::round<Duration>(asked), begin, end_);
        }
    }

    void draw_moment(const std::vector<Stay>& stays) {
        const Transition* next = nullptr;
        bool has_state = false;
        for (std::size_t at = stays.size(); at-- > 0;) {
            const Stay& stay = stays[at];
            if (stay.begin > *moment_ || stay.end <= *moment_)
                continue;
            has_state = true;
            text(stay.state, Ink::state);
            const Transition* left = stay.left_by;
            if (!left) {
                more_text("and has not left it", Ink::dim);
                continue;
            }
            more_text(fmt::format("left at {:.3f} s{}{}:", in_seconds(left->at),
                                  left->to.empty() ? "" : " for ", left->to));
            more_text(reason_for(*left), Ink::label);
            more_text(file_and_line(left->file, left->line), Ink::dim);
            next = !next || left < next ? left : next;
        }
        if (!has_state)
            text("no state", Ink::dim);
        if (next)
            spot_ = {std::string{next->file}, next->line};
    }

    static void draw_latest(const Past& past) {
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(past.transitions.size()));
        while (clipper.Step()) {
            for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
                const Transition& transition = past.transitions.rbegin()[row];
                text(fmt::format("{:8.3f}", in_seconds(transition.at)), Ink::dim);
                more_text(change_of(transition));
                more_text(transition.from.empty() ? "" : reason_for(transition), Ink::label);
                more_text(file_and_line(transition.file, transition.line), Ink::dim);
            }
        }
    }

    std::uint64_t machine_ = 0;
    std::optional<Duration> moment_;
    /// The time at the right edge.
    Duration end_{};
    float span_seconds_ = 10;
    int lanes_ = fewest_lanes;
    std::optional<Spot> spot_;
};

} // namespace costate::imgui::detail
