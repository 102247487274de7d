#pragma once

// Dear ImGui with no display. It reads the text back from the glyphs that a frame draws, so a test
// sees what a user would, and clicks on words.

#include "support/catch.hpp"

#include <costate/imgui.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

class Desk {
public:
    explicit Desk(costate::imgui::Debugger& debugger) : debugger_(debugger) {
        ImGui::CreateContext();
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {1400, 1000};
#if IMGUI_VERSION_NUM < 18700
        for (int key = 0; key < ImGuiKey_COUNT; ++key)
            io.KeyMap[key] = key;
#endif
        ImFont* font = io.Fonts->AddFontDefault();
        unsigned char* pixels = nullptr;
        int size = 0;
        io.Fonts->GetTexDataAsAlpha8(&pixels, &size, &size);
#if IMGUI_VERSION_NUM < 19200
        const auto& glyphs = font->Glyphs;
#else
        const auto& glyphs = font->GetFontBaked(13)->Glyphs;
#endif
        for (const ImFontGlyph& glyph : glyphs) {
            if (glyph.Visible)
                glyphs_[{glyph.U0, glyph.V0}] = glyph;
        }
        look();
    }

    Desk(const Desk&) = delete;
    Desk& operator=(const Desk&) = delete;
    ~Desk() { ImGui::DestroyContext(); }

    /// All the text, with a bar between texts that are apart and after each line.
    std::string look() {
        for (int settling = 0; settling < 4; ++settling)
            frame();
        return text_;
    }

    void click(std::string_view words) { click(find(words)); }

    void click(ImVec2 at) {
        // Too long after the last for a double click.
        ImGui::GetIO().DeltaTime = 1;
        ImGui::GetIO().MousePos = at;
        frame();
        ImGui::GetIO().DeltaTime = 0.01F;
        frame();
        for (const bool down : {true, false}) {
            ImGui::GetIO().MouseDown[0] = down;
            frame();
        }
        ImGui::GetIO().MousePos = {0, 0};
    }

    void type(const char* words) {
        ImGui::GetIO().AddInputCharactersUTF8(words);
        look();
    }

    void press(ImGuiKey key) {
        for (const bool down : {true, false}) {
#if IMGUI_VERSION_NUM < 18700
            ImGui::GetIO().KeysDown[key] = down;
#else
            ImGui::GetIO().AddKeyEvent(key, down);
#endif
            frame();
        }
    }

    /// The middle of the first letter of the first place that has those words.
    ImVec2 find(std::string_view words) {
        const std::size_t at = look().find(words);
        INFO("looking for '" << words << "' in " << text_);
        REQUIRE(at != std::string::npos);
        return places_[at + (words.starts_with('|') ? 1 : 0)];
    }

    /// How many vertices the last frame had.
    [[nodiscard]] static int vertices() { return ImGui::GetDrawData()->TotalVtxCount; }

private:
    static constexpr float letter = 7;

    void frame() {
        ImGui::NewFrame();
        debugger_.draw();
        ImGui::Render();
        text_.clear();
        places_.clear();
        const ImDrawData& data = *ImGui::GetDrawData();
        for (int list = 0; list < data.CmdListsCount; ++list) {
            for (const ImDrawVert& vertex : data.CmdLists[list]->VtxBuffer) {
                if (const auto found = glyphs_.find({vertex.uv.x, vertex.uv.y});
                    found != glyphs_.end())
                    read(found->second, vertex.pos);
            }
        }
        add("|", {});
    }

    void read(const ImFontGlyph& glyph, ImVec2 corner) {
        const ImVec2 at{corner.x - glyph.X0 + 3, corner.y - glyph.Y0 + 6};
        const ImVec2 last = places_.empty() ? ImVec2{} : places_.back();
        const float letters = (at.x - last.x) / letter;
        if (std::abs(at.y - last.y) > 1 || letters < 0.5F || letters > 2.1F)
            add("|", at);
        else if (letters > 1.5F)
            add(" ", at);
        // The font has Latin-1.
        if (const unsigned code = glyph.Codepoint; code < 0x80)
            add({static_cast<char>(code)}, at);
        else
            add({static_cast<char>(0xc0 | code >> 6), static_cast<char>(0x80 | (code & 0x3f))}, at);
    }

    void add(const std::string& bytes, ImVec2 at) {
        text_ += bytes;
        places_.resize(text_.size(), at);
    }

    costate::imgui::Debugger& debugger_;
    /// By the corner of each one's picture.
    std::map<std::pair<float, float>, ImFontGlyph> glyphs_;
    std::string text_;
    /// For each byte of the text.
    std::vector<ImVec2> places_;
};
