#include "view/debug_view.hpp"

#include "view/canvas.hpp"
#include "view/imgui_canvas.hpp"

#include <costate/imgui.hpp>

#include <optional>

namespace demo {
namespace {

class ImguiDebugView final : public DebugView {
public:
    ImguiDebugView(Scheduler& scheduler, bool is_read_only) : debugger_(scheduler) {
        debugger_.set_read_only(is_read_only);
    }

    void watch(Scheduler& scheduler) override { debugger_.watch(scheduler); }
    bool may_tick() override { return debugger_.may_tick(); }
    [[nodiscard]] bool stopped() const override { return debugger_.stopped(); }
    void step() override { debugger_.step(); }
    void resume() override { debugger_.resume(); }
    void clear_breakpoints() override { debugger_.clear_breakpoints(); }
    void pick(std::uint64_t id) override { debugger_.pick(id); }
    [[nodiscard]] std::uint64_t picked() const override { return debugger_.picked(); }

    bool handle(const sf::Event& event, const sf::RenderTarget& target) override {
        return canvas_ && canvas_->handle(event, target);
    }

    void draw(sf::RenderTarget& target, float top, float bottom) override {
        // ImGui takes some frames to lay out a new window, and a screenshot has only one.
        const int frames = canvas_ ? 1 : 5;
        if (!canvas_)
            canvas_.emplace(screen.x - width);
        for (int frame = 0; frame < frames; ++frame) {
            canvas_->begin_frame();
            ImGui::SetNextWindowPos({screen.x - width, top});
            ImGui::SetNextWindowSize({width, bottom - top});
            ImGui::SetNextWindowCollapsed(false);
            debugger_.draw("costate debugger");
            ImGui::Render();
        }
        canvas_->paint(target);
    }

private:
    imgui::Debugger debugger_;
    std::optional<ImguiCanvas> canvas_;
};

} // namespace

std::unique_ptr<DebugView> DebugView::make(Scheduler& scheduler, bool is_read_only) {
    return std::make_unique<ImguiDebugView>(scheduler, is_read_only);
}

} // namespace demo
