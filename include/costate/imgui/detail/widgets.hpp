#pragma once

// The debugger's colours and smallest parts. A game's text never goes to ImGui as a format or a
// label, where `%s` and `##` have a meaning.

#include <costate/detail/debug/wording.hpp>

// A game that has its ImGui under another path can include that first.
#ifndef IMGUI_VERSION
#if !__has_include(<imgui.h>)
#error                                                                                             \
    "costate: <costate/imgui.hpp> needs your game's Dear ImGui. Put the folder of imgui.h on the include path"
#endif
#include <imgui.h>
#endif

#if IMGUI_VERSION_NUM < 18600
#error "costate: <costate/imgui.hpp> needs Dear ImGui 1.86 or later"
#endif

#include <fmt/format.h>

#include <chrono>
#include <string>
#include <string_view>

namespace costate::imgui::detail {

using namespace costate::detail::debug;

enum class Ink { plain, dim, state, task, frozen, label, warning };

/// In a shade that suits the game's style, light or dark.
inline ImU32 colour_of(Ink ink) {
    const ImVec4 plain = ImGui::GetStyleColorVec4(ImGuiCol_Text);
    const float shade = plain.x + plain.y + plain.z > 1.5F ? 1.0F : 0.55F;
    const auto rgb = [shade](float red, float green, float blue) {
        return ImGui::GetColorU32(ImVec4{red * shade, green * shade, blue * shade, 1});
    };
    switch (ink) {
    case Ink::dim:
        return ImGui::GetColorU32(ImGuiCol_Text, 0.6F);
    case Ink::state:
        return rgb(1.0F, 0.82F, 0.4F);
    case Ink::task:
        return rgb(0.78F, 0.67F, 1.0F);
    case Ink::frozen:
        return rgb(0.49F, 0.78F, 1.0F);
    case Ink::label:
        return rgb(0.59F, 0.88F, 0.73F);
    case Ink::warning:
        return rgb(1.0F, 0.49F, 0.45F);
    case Ink::plain:
        break;
    }
    return ImGui::GetColorU32(ImGuiCol_Text);
}

/// A length in heights of the font, so that the layout follows the game's scale.
inline float em(float count) {
    return count * ImGui::GetFontSize();
}

inline double in_seconds(Duration time) {
    return std::chrono::duration<double>{time}.count();
}

inline void text(std::string_view words, Ink ink = Ink::plain) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour_of(ink));
    ImGui::TextUnformatted(printable(words).c_str());
    ImGui::PopStyleColor();
}

/// Goes on in the same line, unless there are no words.
inline void more_text(std::string_view words, Ink ink = Ink::plain) {
    if (words.empty())
        return;
    ImGui::SameLine(0, ImGui::CalcTextSize(" ").x);
    text(words, ink);
}

inline void wrapped_text(std::string_view words, Ink ink) {
    ImGui::PushTextWrapPos(0);
    text(words, ink);
    ImGui::PopTextWrapPos();
}

/// Makes a table's row one that can be chosen. Its text follows. Returns whether it was chosen.
inline bool choosable_row(bool is_chosen) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    const bool is_pressed =
        ImGui::Selectable("##row", is_chosen, ImGuiSelectableFlags_SpanAllColumns);
    ImGui::SameLine(0, 0);
    return is_pressed;
}

/// A line of the game's source.
struct Spot {
    std::string file;
    int line = 0;

    bool operator==(const Spot&) const = default;
};

} // namespace costate::imgui::detail
