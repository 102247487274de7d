#include "view/imgui_canvas.hpp"

#include "view/canvas.hpp"

#include <SFML/Graphics/Vertex.hpp>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <stdexcept>
#include <utility>
#include <vector>

namespace demo {
namespace {

constexpr std::array fixed_fonts{"/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf",
                                 "/usr/share/fonts/dejavu-sans-mono-fonts/DejaVuSansMono.ttf",
                                 "/usr/share/fonts/TTF/DejaVuSansMono.ttf"};

constexpr std::array<std::pair<sf::Keyboard::Key, ImGuiKey>, 8> editing_keys{
    {{sf::Keyboard::Key::Left, ImGuiKey_LeftArrow},
     {sf::Keyboard::Key::Right, ImGuiKey_RightArrow},
     {sf::Keyboard::Key::Home, ImGuiKey_Home},
     {sf::Keyboard::Key::End, ImGuiKey_End},
     {sf::Keyboard::Key::Delete, ImGuiKey_Delete},
     {sf::Keyboard::Key::Backspace, ImGuiKey_Backspace},
     {sf::Keyboard::Key::Enter, ImGuiKey_Enter},
     {sf::Keyboard::Key::Escape, ImGuiKey_Escape}}};

void use_demo_colours(ImGuiStyle& style) {
    const auto set = [&](ImGuiCol which, unsigned hex) {
        style.Colors[which] =
            ImColor{static_cast<int>(hex >> 16), static_cast<int>(hex >> 8 & 0xff),
                    static_cast<int>(hex & 0xff)};
    };
    set(ImGuiCol_Text, 0xe2e7f0);
    set(ImGuiCol_WindowBg, 0x10131c);
    for (const ImGuiCol each :
         {ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TableHeaderBg, ImGuiCol_FrameBg})
        set(each, 0x222938);
    for (const ImGuiCol each : {ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_Separator})
        set(each, 0x363e52);
    set(ImGuiCol_Header, 0x27395c);
    style.FrameRounding = style.GrabRounding = 3;
    style.ScrollbarSize = 10;
    style.WindowMenuButtonPosition = ImGuiDir_None;
}

sf::Vertex vertex_of(const ImDrawVert& vertex, sf::Vector2f texture) {
    const auto part = [&](int shift) { return static_cast<std::uint8_t>(vertex.col >> shift); };
    return {{vertex.pos.x, vertex.pos.y},
            {part(IM_COL32_R_SHIFT), part(IM_COL32_G_SHIFT), part(IM_COL32_B_SHIFT),
             part(IM_COL32_A_SHIFT)},
            {vertex.uv.x * texture.x, vertex.uv.y * texture.y}};
}

/// A view that draws only within `clip`, where `whole` would. SFML 2 has no scissors.
sf::View clipped(const sf::RenderTarget& target, const sf::View& whole, ImVec4 clip) {
    const sf::Vector2i low = target.mapCoordsToPixel({clip.x, clip.y}, whole);
    const sf::Vector2i high = target.mapCoordsToPixel({clip.z, clip.w}, whole);
    const sf::Vector2f corner = target.mapPixelToCoords(low, whole);
    sf::View view{sf::FloatRect{corner, target.mapPixelToCoords(high, whole) - corner}};
    const auto part = [size = sf::Vector2f{target.getSize()}](sf::Vector2i pixels) {
        return sf::Vector2f{static_cast<float>(pixels.x) / size.x,
                            static_cast<float>(pixels.y) / size.y};
    };
    view.setViewport({part(low), part(high - low)});
    return view;
}

} // namespace

ImguiCanvas::ImguiCanvas(float left) : left_(left) {
    ImGui::CreateContext();
    use_demo_colours(ImGui::GetStyle());
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {screen.x, screen.y};
#if IMGUI_VERSION_NUM < 18700
    for (const auto& [key, imgui_key] : editing_keys)
        io.KeyMap[imgui_key] = imgui_key;
#endif
    const auto file = std::ranges::find_if(fixed_fonts, [](const char* path) {
        std::error_code error;
        return std::filesystem::exists(path, error);
    });
    if (file != fixed_fonts.end()) {
        ImFontConfig config;
        config.OversampleH = 1;
        config.PixelSnapH = true;
        config.RasterizerMultiply = 1.2F;
        io.Fonts->AddFontFromFileTTF(*file, 13.5F, &config);
    }

    unsigned char* pixels = nullptr;
    sf::Vector2i size;
    io.Fonts->GetTexDataAsRGBA32(&pixels, &size.x, &size.y);
#if SFML_VERSION_MAJOR >= 3
    const bool made = font_.resize(sf::Vector2u{size});
#else
    const bool made = font_.create(static_cast<unsigned>(size.x), static_cast<unsigned>(size.y));
#endif
    if (!made) {
        ImGui::DestroyContext();
        throw std::runtime_error("the display has no room for the debugger's font");
    }
    font_.update(pixels);
    font_.setSmooth(true);
}

ImguiCanvas::~ImguiCanvas() {
    ImGui::DestroyContext();
}

bool ImguiCanvas::handle(const sf::Event& event, const sf::RenderTarget& target) {
    ImGuiIO& io = ImGui::GetIO();
    const auto move = [&](sf::Vector2i pixel) {
        const sf::Vector2f at = target.mapPixelToCoords(pixel);
        if (inputs_.empty())
            io.MousePos = {at.x, at.y};
    };
    const auto type = [&](unsigned code) {
        if (code >= ' ' && io.WantTextInput)
            inputs_.emplace_back([code] { ImGui::GetIO().AddInputCharacter(code); });
    };
    const auto click = [&](sf::Mouse::Button button, sf::Vector2i pixel, bool down) {
        return button == sf::Mouse::Button::Left &&
               handle_button(target.mapPixelToCoords(pixel), down);
    };
#if SFML_VERSION_MAJOR >= 3
    if (const auto* moved = event.getIf<sf::Event::MouseMoved>())
        move(moved->position);
    if (const auto* wheel = event.getIf<sf::Event::MouseWheelScrolled>())
        io.MouseWheel += wheel->delta;
    if (const auto* text = event.getIf<sf::Event::TextEntered>())
        type(text->unicode);
    if (const auto* button = event.getIf<sf::Event::MouseButtonPressed>())
        return click(button->button, button->position, true);
    if (const auto* button = event.getIf<sf::Event::MouseButtonReleased>())
        return click(button->button, button->position, false);
    if (const auto* key = event.getIf<sf::Event::KeyPressed>())
        return handle_key(key->code, true);
    if (const auto* key = event.getIf<sf::Event::KeyReleased>())
        return handle_key(key->code, false);
#else
    if (event.type == sf::Event::MouseMoved)
        move({event.mouseMove.x, event.mouseMove.y});
    if (event.type == sf::Event::MouseWheelScrolled)
        io.MouseWheel += event.mouseWheelScroll.delta;
    if (event.type == sf::Event::TextEntered)
        type(event.text.unicode);
    if (event.type == sf::Event::MouseButtonPressed || event.type == sf::Event::MouseButtonReleased)
        return click(event.mouseButton.button, {event.mouseButton.x, event.mouseButton.y},
                     event.type == sf::Event::MouseButtonPressed);
    if (event.type == sf::Event::KeyPressed || event.type == sf::Event::KeyReleased)
        return handle_key(event.key.code, event.type == sf::Event::KeyPressed);
#endif
    return false;
}

bool ImguiCanvas::handle_key(sf::Keyboard::Key key, bool down) {
    const bool is_typing = ImGui::GetIO().WantTextInput;
    for (const auto& pair : editing_keys) {
        if (pair.first != key || (down && !is_typing))
            continue;
        inputs_.emplace_back([imgui_key = pair.second, down] {
#if IMGUI_VERSION_NUM < 18700
            ImGui::GetIO().KeysDown[imgui_key] = down;
#else
            ImGui::GetIO().AddKeyEvent(imgui_key, down);
#endif
        });
    }
    return down && is_typing && (key < sf::Keyboard::Key::F1 || key > sf::Keyboard::Key::F12);
}

bool ImguiCanvas::handle_button(sf::Vector2f at, bool down) {
    // A widget has to see the mouse arrive before it sees the press.
    inputs_.emplace_back([at] { ImGui::GetIO().MousePos = {at.x, at.y}; });
    inputs_.emplace_back([down] { ImGui::GetIO().MouseDown[0] = down; });
    return down && at.x >= left_;
}

void ImguiCanvas::begin_frame() {
    if (!inputs_.empty()) {
        inputs_.front()();
        inputs_.pop_front();
    }
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<float> elapsed = now - std::exchange(last_frame_, now);
    // A long frame would make a key repeat.
    ImGui::GetIO().DeltaTime = std::clamp(elapsed.count(), 1e-4F, 0.1F);
    ImGui::NewFrame();
}

void ImguiCanvas::paint(sf::RenderTarget& target) const {
    const sf::View whole = target.getView();
    const ImDrawData& data = *ImGui::GetDrawData();
    std::vector<sf::Vertex> vertices;
    for (int number = 0; number < data.CmdListsCount; ++number) {
        const ImDrawList& list = *data.CmdLists[number];
        for (const ImDrawCmd& command : list.CmdBuffer) {
            if (command.ClipRect.z <= command.ClipRect.x ||
                command.ClipRect.w <= command.ClipRect.y)
                continue;
            vertices.clear();
            for (unsigned at = 0; at < command.ElemCount; ++at)
                vertices.push_back(
                    vertex_of(list.VtxBuffer.Data[list.IdxBuffer.Data[command.IdxOffset + at]],
                              sf::Vector2f{font_.getSize()}));
            target.setView(clipped(target, whole, command.ClipRect));
            target.draw(vertices.data(), vertices.size(), sf::PrimitiveType::Triangles, &font_);
        }
    }
    target.setView(whole);
}

} // namespace demo
