#include "desk.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>

#include <optional>
#include <stdexcept>

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;
using imgui::Debugger;

namespace {

auto has(const char* words) {
    return ContainsSubstring(words);
}

State rest() {
    co_await never(); // all day
}

State search() {
    co_await 2s;
    co_yield rest();
}

State patrol(const bool& sees) {
    int laps = 0;
    const auto shown = show("laps", laps);
    for (;; ++laps)
        co_await race(1s, on(until("sees", [&] { return sees; }), search()));
}

State on_duty(const bool& sees) {
    co_await patrol(sees); // a shift
}

State fuse() {
    co_await 1s;
}

State jam() {
    co_await 1s;
    throw std::runtime_error{"100%s jammed"};
}

struct Game {
    /// Returns how many ticks of half a second the debugger allowed.
    int play(int frames) {
        int ticks = 0;
        while (frames-- > 0) {
            if (debugger.may_tick()) {
                scheduler.tick(500ms);
                ++ticks;
            }
        }
        return ticks;
    }

    bool sees = false;
    Scheduler scheduler;
    Debugger debugger{scheduler};
    Machine guard = scheduler.spawn("guard", on_duty, sees);
    Machine scout = scheduler.spawn("scout", search);
    Desk desk{debugger};
};

} // namespace

TEST_CASE_METHOD(Game, "the list has each machine's state, time and group, and a filter") {
    TimeGroup foes{scheduler, "foes"};
    foes.add(scout);
    play(1);
    CHECK_THAT(desk.look(), has("|guard|patrol|0.50 s|scout|search|0.50 s|foes|"));
    desk.click("name, state");
    desk.type("FOE");
    CHECK_THAT(desk.look(), has("|scout|") && !has("|guard|patrol|") && has("|FOE|1|"));
    for (int letters = 0; letters < 3; ++letters)
        desk.press(ImGuiKey_Backspace);
    desk.type("duty");
    CHECK_THAT(desk.look(), !has("scout") && has("|duty|1|"));
}

TEST_CASE_METHOD(Game, "a machine shows its tree, its values, its time left and its source") {
    play(7);
    CHECK_THAT(desk.look(), has("|on_duty|3.50 s|patrol|3.50 s|laps = 3|race|after 1 s|0.50 s "
                                "left|on until sees -> search|") &&
                                has("|debugger_test.cpp:33|") && has(">|33|co_await race(1s,"));
    desk.click("on_duty|3.50 s|");
    CHECK_THAT(desk.look(), has(">|37|co_await patrol(sees); // a shift|"));
    desk.click("|scout|");
    CHECK(debugger.picked() == scout.id());
    CHECK_THAT(desk.look(), has(">|21|co_await never(); // all day|"));
}

TEST_CASE_METHOD(Game, "the buttons pause a machine, change its speed and stop it") {
    debugger.set_read_only(true);
    desk.click("Pause");
    CHECK_FALSE(guard.paused());
    debugger.set_read_only(false);
    desk.click("Pause");
    CHECK(guard.paused());
    play(2);
    desk.click("Resume");
    CHECK_FALSE(guard.paused());
    const ImVec2 slider = desk.find("speed 1.0");
    desk.click({slider.x + 78, slider.y});
    CHECK(guard.speed() == 4);
    play(1);
    CHECK(guard.time_in_state() == 2s);
    desk.click("Stop");
    CHECK_FALSE(guard.running());
    CHECK(scout.running());
    CHECK_THAT(desk.look(), has("It stopped in on_duty."));
}

TEST_CASE_METHOD(Game, "a breakpoint stops the game after that tick, and shows its machine") {
    const std::string_view way = GENERATE("from code", "by keys");
    CAPTURE(way);
    if (way == "from code") {
        debugger.break_on("rest");
    } else {
        desk.click("break on entering");
        desk.type("rest");
        desk.press(ImGuiKey_Enter);
    }
    CHECK(play(10) == 4);
    CHECK(debugger.picked() == scout.id());
    CHECK_THAT(desk.look(),
               has("Stopped at 2.000 s: scout entered rest") && has("rest in any machine, 1 hit|"));
    desk.click("Step");
    CHECK(play(10) == 1);
    debugger.step();
    debugger.step();
    CHECK(play(10) == 2);
    desk.click("Continue");
    CHECK(play(10) == 10);
    desk.click("|x");
    scout.go(rest);
    CHECK(play(10) == 10);
    desk.click("Break");
    CHECK(play(10) == 0);
    debugger.resume();
    CHECK(play(10) == 10);
}

TEST_CASE_METHOD(Game, "a breakpoint's name may be qualified, or a lambda's") {
    for (const char* name : {"other::rest", "other::", "::fuse", "lambda"})
        debugger.break_on(name);
    guard.go(rest);
    CHECK_FALSE(debugger.stopped());
    guard.go(fuse);
    CHECK(debugger.stopped());
    debugger.resume();
    guard.go([]() -> State { co_await 1s; });
    CHECK(debugger.stopped());
}

TEST_CASE_METHOD(Game, "a breakpoint in one machine lets the others by") {
    const std::string_view way = GENERATE("from code", "by mouse");
    CAPTURE(way);
    if (way == "from code") {
        debugger.break_on("rest", guard);
    } else {
        desk.click("break on entering");
        desk.type("rest");
        desk.click("In this one");
    }
    CHECK(play(6) == 6);
    sees = true;
    CHECK(play(10) == 4);
    CHECK(guard.is_in("rest"));
    debugger.resume();
    debugger.clear_breakpoints();
    guard.go(rest);
    CHECK_FALSE(debugger.stopped());
}

TEST_CASE_METHOD(Game, "a destroyed machine stays with its history, and a fault with its error") {
    int handled = 0;
    scheduler.on_error([&](const Fault&) { ++handled; });
    scheduler.spawn("bomb", fuse).detach();
    scheduler.spawn("gun", jam).detach();
    desk.click("On a fault");
    CHECK(play(10) == 2);
    CHECK(handled == 1);
    CHECK_THAT(desk.look(),
               has("gun had a fault: 100%s jammed") && has("|group|gun|jam|faulted|guard|") &&
                   has("|bomb|fuse|finished|") && has("|100%s jammed|It faulted in jam.|") &&
                   has("1.000 jam ends fault"));
    desk.click("|bomb|");
    CHECK_THAT(desk.look(),
               has("It finished in fuse.") &&
                   has("1.000 fuse ends after 1 s debugger_test.cpp:41|0.000 fuse starts"));
}

TEST_CASE_METHOD(Game, "the slider shows what a machine was in at a moment, and why it left") {
    play(3);
    sees = true;
    play(9);
    const ImVec2 slider = desk.find("|6.000 s|");
    desk.click({slider.x - 300, slider.y});
    CHECK_THAT(desk.look(), has("|patrol left at 1.500 s for search: until \"sees\" "
                                "debugger_test.cpp:33|on_duty and has not left it|") &&
                                has(">|33|"));
    desk.click("Later");
    play(1);
    CHECK_THAT(desk.look(),
               has("At 1.500 s it was in") && has("search left at 3.500 s for rest: after 2 s"));
    desk.click("Earlier");
    CHECK_THAT(desk.look(), has("At 0.000 s it was in"));
    desk.click("Live");
    CHECK_THAT(desk.look(), has("|6.500 s|") && has("3.500 search > rest after 2 s"));
}

TEST_CASE("the debugger follows a rewind") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    Debugger debugger{scheduler};
    Desk desk{debugger};
    scheduler.spawn("bomb", fuse).detach();
    const Snapshot lit = rewind.snapshot();
    scheduler.tick(2s);
    desk.click("Earlier");
    CHECK_THAT(desk.look(), has("It finished in fuse."));
    rewind.restore(lit);
    desk.click("Live");
    CHECK_THAT(desk.look(),
               has("1.00 s left") && has("fuse starts") && !has("fuse ends") && !has("finished"));
}

TEST_CASE_METHOD(Game, "names, labels and values stay text") {
    const std::string odd = "%s%n##x###y\n\xc3\xa9";
    const Machine machine = scheduler.spawn("%s##\xc3\xa9", [&]() -> State {
        Signal<> signal{scheduler, odd};
        const auto shown = show("%d##", odd);
        signal.send();
        co_await race(1s, on(signal, rest()));
    });
    debugger.pick(machine);
    debugger.break_on(odd);
    CHECK_THAT(desk.look(), has("|%s##\xc3\xa9|lambda|") && has("|%d## = %s%n##x###y \xc3\xa9|") &&
                                has("on signal %s%n##x###y \xc3\xa9 -> rest") &&
                                has("%s%n##x###y \xc3\xa9 in any machine"));
    play(1);
    CHECK_THAT(desk.look(), has("lambda > rest signal \"%s%n##x###y \xc3\xa9\""));
}

TEST_CASE_METHOD(Game, "a frame inspects only the picked machine, and draws no more for a crowd") {
    int reads = 0;
    const auto counted = [&]() -> State {
        const auto shown = show("reads", [&] { return ++reads; });
        co_await never();
    };
    const auto grow = [&](int count) {
        while (count-- > 0)
            scheduler.spawn("extra", counted).detach();
        desk.look();
        return Desk::vertices();
    };
    const int few = grow(200);
    CHECK(grow(5000) <= few + 20);
    const Machine last = scheduler.spawn("needle", rest);
    desk.click("name, state");
    desk.type("need");
    desk.click("|needle|");
    CHECK(debugger.picked() == last.id());
    CHECK(reads == 0);
}

TEST_CASE_METHOD(Game, "the debugger outlives a scheduler, and takes its settings to the next") {
    std::optional<Scheduler> other{std::in_place};
    debugger.break_on("fuse");
    debugger.watch(*other);
    CHECK_THROWS_WITH(debugger.pick(guard), has("empty or of another Scheduler"));
    CHECK_THROWS_WITH(debugger.break_on("rest", Machine{}), has("empty or of another Scheduler"));
    CHECK_THROWS_WITH(debugger.break_on(""), has("an empty name"));
    other->spawn("bomb", fuse).detach();
    CHECK_THAT(desk.look(), has("bomb entered fuse") && !has("scout"));
    other.reset();
    CHECK_THAT(desk.look(), has("Its Scheduler has been destroyed."));
}

TEST_CASE("the manual's loop stops at its breakpoint") {
    Scheduler scheduler;
    // listing: make
    costate::imgui::Debugger debugger{scheduler};
    debugger.break_on("search"); // or type it in the window
    // end listing
    const Desk desk{debugger};
    const Machine machine = scheduler.spawn([]() -> State { co_await on(1s, search()); });
    for (const auto dt : {600ms, 600ms, 600ms}) {
        ImGui::NewFrame();
        // listing: frame
        if (debugger.may_tick()) // false at a breakpoint; true once after step()
            scheduler.tick(dt);
        debugger.draw();
        // end listing
        ImGui::Render();
    }
    CHECK(scheduler.now() == 1200ms);
}

TEST_CASE("drawing with no ImGui context is refused") {
    Scheduler scheduler;
    CHECK_THROWS_WITH(Debugger{scheduler}.draw(), has("no ImGui context"));
}

// Last, since it renames this file.
#line 1 "no/such/file.cpp"
static State lost() {
    co_await never();
}

TEST_CASE_METHOD(Game, "a source that cannot be read is named") {
    guard.go(lost);
    CHECK_THAT(desk.look(), has("|file.cpp:2|") && has("Cannot read no/such/file.cpp"));
}
