// What the debugger costs: a frame of its window, and recording a transition.

#include "session.hpp"
#include "states.hpp"

#include <costate/imgui.hpp>
#include <fmt/format.h>

#include <array>
#include <optional>
#include <stdexcept>

namespace bench {
namespace {

using namespace costate;
using namespace std::chrono_literals;

constexpr std::array<int, 2> debugged_counts{200, 20'000};
constexpr int transitions_measured = 200'000;

State resting_a_while(Duration time);

State walking_a_while(Duration time) {
    int steps = 0;
    const auto shown = show("steps", steps);
    co_await race(time, each_frame("walk", [&](float) { ++steps; }));
    co_yield resting_a_while(time);
}

State resting_a_while(Duration time) {
    co_await time;
    co_yield walking_a_while(time);
}

/// From `NewFrame` to `Render`, with a tick that is not timed before each.
class DebuggerFrames {
public:
    DebuggerFrames(int count, bool is_filtered) : context_(ImGui::CreateContext()) {
        ImGui::SetCurrentContext(context_);
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {1280, 720};
        io.Fonts->Build();
        for (int number = 0; number < count; ++number)
            scheduler_
                .spawn(fmt::format("guard{}", number), walking_a_while,
                       500ms + (number % 200 * 12ms))
                .detach();
        for (int tick = 0; tick < 600; ++tick) {
            scheduler_.tick(frame_time);
            // A click on the filter.
            io.MousePos = {60, 62};
            io.MouseDown[0] = is_filtered && tick == 5;
            if (tick == 10)
                io.AddInputCharactersUTF8("resting");
            draw();
        }
        if (io.WantTextInput != is_filtered)
            throw std::runtime_error("debugger: the click missed the filter");
    }

    DebuggerFrames(const DebuggerFrames&) = delete;
    DebuggerFrames& operator=(const DebuggerFrames&) = delete;
    ~DebuggerFrames() { ImGui::DestroyContext(context_); }

    void repeat(benchmark::State& state) {
        ImGui::SetCurrentContext(context_);
        for ([[maybe_unused]] auto iteration : state) {
            state.PauseTiming();
            scheduler_.tick(frame_time);
            state.ResumeTiming();
            draw();
        }
    }

private:
    void draw() {
        ImGui::NewFrame();
        ImGui::SetNextWindowPos({0, 0});
        debugger_.draw();
        ImGui::Render();
    }

    ImGuiContext* context_;
    Scheduler scheduler_;
    imgui::Debugger debugger_{scheduler_};
};

template <bool Side>
State flipping(int& flips) {
    co_await next_frame();
    ++flips;
    co_yield flipping<!Side>(flips);
}

template <bool Side>
State flipping_on_a_label(int& flips) {
    co_await each_frame("sees the player", [](float) { return true; });
    ++flips;
    co_yield flipping_on_a_label<!Side>(flips);
}

/// Each machine has a transition in each tick. The debugger has a breakpoint that is never hit.
class DebuggedFlips {
public:
    DebuggedFlips(int count, bool is_labelled, bool is_debugged) {
        if (is_debugged)
            debugger_.emplace(scheduler_).break_on("sleeping");
        while (count-- > 0)
            scheduler_.spawn(is_labelled ? &flipping_on_a_label<true> : &flipping<true>, flips_)
                .detach();
        flip();
    }

    void repeat(benchmark::State& state) {
        for ([[maybe_unused]] auto iteration : state)
            flip();
    }

private:
    void flip() {
        for (flips_ = 0; flips_ < transitions_measured;)
            scheduler_.tick(frame_time);
        if (flips_ != transitions_measured)
            throw std::runtime_error("debugger: the machines did not all flip in each tick");
    }

    int flips_ = 0;
    Scheduler scheduler_;
    std::optional<imgui::Debugger> debugger_;
};

std::string frame_variant(int count, bool is_filtered) {
    return fmt::format("frame/{}/{}", count, is_filtered ? "filtered" : "all");
}

std::string flip_variant(int count, bool is_labelled, bool is_debugged) {
    return fmt::format("transition/{}/{}/{}", count, is_labelled ? "labelled" : "plain",
                       is_debugged ? "with" : "without");
}

} // namespace

void add_debugger(Session& session) {
    for (const int count : debugged_counts) {
        for (const bool kind : {false, true}) {
            session.add("debugger", frame_variant(count, kind), 100,
                        repeating<DebuggerFrames>(count, kind));
            for (const bool is_debugged : {false, true})
                session.add("debugger", flip_variant(count, kind, is_debugged), 1,
                            repeating<DebuggedFlips>(count, kind, is_debugged));
        }
    }
}

void print_debugger(const Session& session) {
    Table frames{{"list", "200 machines, us", "20,000 machines, us", "ratio"}};
    Table flips{{"wait", "machines", "ns without", "ns with", "ns added"}};
    for (const bool kind : {false, true}) {
        const auto few = session.time("debugger/" + frame_variant(debugged_counts[0], kind));
        const auto many = session.time("debugger/" + frame_variant(debugged_counts[1], kind));
        if (few || many)
            frames.push_back(
                {kind ? "filtered" : "all", ratio(few, 1e3), ratio(many, 1e3), ratio(many, few)});
        for (const int count : debugged_counts) {
            const auto without = session.time("debugger/" + flip_variant(count, kind, false));
            const auto with = session.time("debugger/" + flip_variant(count, kind, true));
            if (without && with)
                flips.push_back({kind ? "labelled" : "plain", std::to_string(count),
                                 ratio(without, transitions_measured),
                                 ratio(with, transitions_measured),
                                 ratio(*with - *without, transitions_measured)});
        }
    }
    print_table("A frame of the debugger", frames);
    print_table("A transition without and with a debugger", flips);
}

} // namespace bench
