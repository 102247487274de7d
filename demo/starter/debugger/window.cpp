#include "window.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

namespace {

constexpr std::array<std::pair<sf::Keyboard::Key, ImGuiKey>, 5> editing_keys{
    {{sf::Keyboard::Key::Left, ImGuiKey_LeftArrow},
     {sf::Keyboard::Key::Right, ImGuiKey_RightArrow},
     {sf::Keyboard::Key::Delete, ImGuiKey_Delete},
     {sf::Keyboard::Key::Backspace, ImGuiKey_Backspace},
     {sf::Keyboard::Key::Enter, ImGuiKey_Enter}}};

void set_key(sf::Keyboard::Key key, bool is_down) {
    for (const auto& [sfml_key, imgui_key] : editing_keys) {
        if (sfml_key != key)
            continue;
#if IMGUI_VERSION_NUM < 18700
        ImGui::GetIO().KeyMap[imgui_key] = imgui_key;
        ImGui::GetIO().KeysDown[imgui_key] = is_down;
#else
        ImGui::GetIO().AddKeyEvent(imgui_key, is_down);
#endif
    }
}

} // namespace

DebuggerWindow::DebuggerWindow(costate::Scheduler& scheduler) : debugger(scheduler) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    unsigned char* pixels = nullptr;
    sf::Vector2i size;
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &size.x, &size.y);
#if SFML_VERSION_MAJOR >= 3
    window_.create(sf::VideoMode{{900, 700}}, "debugger");
    const bool has_font = font_.resize(sf::Vector2u{size});
#else
    window_.create(sf::VideoMode{900, 700}, "debugger");
    const bool has_font = font_.create(sf::Vector2u{size}.x, sf::Vector2u{size}.y);
#endif
    if (!has_font)
        throw std::runtime_error("the display has no room for the debugger's font");
    font_.update(pixels);
    window_.setPosition({910, 100});
}

DebuggerWindow::~DebuggerWindow() {
    ImGui::DestroyContext();
}

// Returns whether more events fit in this frame. ImGui 1.86 must see each press on its own.
bool DebuggerWindow::handle(const sf::Event& event) {
    ImGuiIO& io = ImGui::GetIO();
#if SFML_VERSION_MAJOR >= 3
    if (const auto* moved = event.getIf<sf::Event::MouseMoved>()) {
        io.MousePos = {sf::Vector2f{moved->position}.x, sf::Vector2f{moved->position}.y};
        return true;
    }
    if (const auto* wheel = event.getIf<sf::Event::MouseWheelScrolled>())
        io.MouseWheel += wheel->delta;
    if (const auto* text = event.getIf<sf::Event::TextEntered>())
        io.AddInputCharacter(text->unicode);
    if (const auto* key = event.getIf<sf::Event::KeyPressed>())
        set_key(key->code, true);
    if (const auto* key = event.getIf<sf::Event::KeyReleased>())
        set_key(key->code, false);
    if (event.is<sf::Event::MouseButtonPressed>() || event.is<sf::Event::MouseButtonReleased>())
        io.MouseDown[0] = event.is<sf::Event::MouseButtonPressed>();
    if (event.is<sf::Event::Closed>())
        window_.close();
#else
    if (event.type == sf::Event::MouseMoved) {
        io.MousePos = {static_cast<float>(event.mouseMove.x),
                       static_cast<float>(event.mouseMove.y)};
        return true;
    }
    if (event.type == sf::Event::MouseWheelScrolled)
        io.MouseWheel += event.mouseWheelScroll.delta;
    if (event.type == sf::Event::TextEntered)
        io.AddInputCharacter(event.text.unicode);
    if (event.type == sf::Event::KeyPressed || event.type == sf::Event::KeyReleased)
        set_key(event.key.code, event.type == sf::Event::KeyPressed);
    if (event.type == sf::Event::MouseButtonPressed || event.type == sf::Event::MouseButtonReleased)
        io.MouseDown[0] = event.type == sf::Event::MouseButtonPressed;
    if (event.type == sf::Event::Closed)
        window_.close();
#endif
    return false;
}

void DebuggerWindow::update() {
#if SFML_VERSION_MAJOR >= 3
    for (auto event = window_.pollEvent(); event && handle(*event);)
        event = window_.pollEvent();
#else
    for (sf::Event event{}; window_.pollEvent(event) && handle(event);) {
    }
#endif
    if (!window_.isOpen()) {
        debugger.clear_breakpoints();
        debugger.resume();
        return;
    }

    const sf::Vector2f size{window_.getSize()};
    ImGui::GetIO().DisplaySize = {size.x, size.y};
    ImGui::GetIO().DeltaTime = std::clamp(clock_.restart().asSeconds(), 1e-4F, 0.1F);
    ImGui::NewFrame();
    debugger.draw();
    ImGui::SetWindowPos("costate", {0, 0});
    ImGui::SetWindowSize("costate", {size.x, size.y});
    ImGui::Render();

    window_.clear();
    const ImDrawData& data = *ImGui::GetDrawData();
    for (int list = 0; list < data.CmdListsCount; ++list)
        for (const ImDrawCmd& command : data.CmdLists[list]->CmdBuffer)
            paint(*data.CmdLists[list], command);
    window_.display();
}

void DebuggerWindow::paint(const ImDrawList& list, const ImDrawCmd& command) {
    // SFML 2 has no scissors, so a viewport does the clipping.
    const ImVec4 clip = command.ClipRect;
    const sf::Vector2f corner{std::floor(clip.x), std::floor(clip.y)};
    const sf::Vector2f size = sf::Vector2f{std::floor(clip.z), std::floor(clip.w)} - corner;
    if (size.x <= 0 || size.y <= 0)
        return;
    const sf::Vector2f whole{window_.getSize()};
    sf::View view{sf::FloatRect{corner, size}};
    view.setViewport(
        {{corner.x / whole.x, corner.y / whole.y}, {size.x / whole.x, size.y / whole.y}});
    window_.setView(view);

    const sf::Vector2f texture{font_.getSize()};
    std::vector<sf::Vertex> vertices(command.ElemCount);
    for (unsigned at = 0; at < command.ElemCount; ++at) {
        const ImDrawVert& from = list.VtxBuffer.Data[list.IdxBuffer.Data[command.IdxOffset + at]];
        const auto part = [&](int shift) { return static_cast<std::uint8_t>(from.col >> shift); };
        vertices[at] = {{from.pos.x, from.pos.y},
                        {part(IM_COL32_R_SHIFT), part(IM_COL32_G_SHIFT), part(IM_COL32_B_SHIFT),
                         part(IM_COL32_A_SHIFT)},
                        {from.uv.x * texture.x, from.uv.y * texture.y}};
    }
    window_.draw(vertices.data(), vertices.size(), sf::PrimitiveType::Triangles, &font_);
}
