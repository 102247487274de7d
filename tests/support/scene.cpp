#include "support/scene.hpp"

#include <exception>
#include <ostream>
#include <sstream>
#include <stdexcept>

namespace {

std::string instant(Duration at) {
    return at % 1ms == 0ns ? std::to_string(at / 1ms) : std::to_string(at.count()) + "ns";
}

} // namespace

Scene::Scene(Scheduler::Limits limits) : scheduler(limits) {}

void Scene::note(std::string_view what) {
    const Duration now = scheduler.now();
    if (log_.empty())
        log_ = instant(now) + ": ";
    else if (now != logged_at_)
        log_ += "; " + instant(now) + ": ";
    else
        log_ += ", ";
    log_ += what;
    logged_at_ = now;
}

void Scene::note(std::string_view what, double value) {
    std::ostringstream text;
    text << what << ' ' << value;
    note(text.str());
}

std::string Scene::notes() {
    return std::exchange(log_, {});
}

Watch Scene::note_transitions() {
    return scheduler.observe([this](const Transition& transition) {
        std::string text{transition.parent};
        if (!text.empty())
            text += '/';
        note(text.append(transition.from).append(">").append(transition.to));
    });
}

void Scene::catch_faults() {
    scheduler.on_error([this](const Fault& fault) {
        note("fault in " + std::string{fault.state});
        faults_ += error_of<std::exception>([&] { std::rethrow_exception(fault.error); });
    });
}

std::string Scene::faults() {
    return std::exchange(faults_, {});
}

void Scene::run(int ticks, Duration dt) {
    for (int tick = 0; tick < ticks; ++tick)
        scheduler.tick(dt);
}

void Scene::tap(Key key) {
    input.press(key);
    input.release(key);
}

State Scene::idle() {
    auto guard = scope("idle");
    co_await never();
}

State Scene::walk() {
    auto guard = scope("walk");
    co_await never();
}

State Scene::swim() {
    auto guard = scope("swim");
    co_await never();
}

State Scene::brief(Duration length) {
    auto guard = scope("brief");
    co_await length;
}

Task<> Scene::busy(const char* name) {
    auto guard = scope(name);
    co_await never();
}

State Scene::beat(Duration period, const char* what) {
    for (;;) {
        co_await period;
        note(what);
    }
}

State Scene::hear(const char* what) {
    for (;;) {
        co_await bell;
        note(what);
    }
}

State Scene::feel(const char* what) {
    for (;;)
        note(what, co_await hit);
}

State Scene::move(const char* what) {
    co_await each_frame([this, what](float dt) { note(what, dt); });
}

Task<int> Scene::give(int value, Duration delay) {
    co_await delay;
    co_return value;
}

Task<> Scene::fail(const char* what, Duration delay) {
    if (delay > 0ns)
        co_await delay;
    throw std::runtime_error{what};
}

Mentioning::Mentioning(std::initializer_list<std::string_view> wanted)
    : parts(wanted.begin(), wanted.end()) {}

bool Mentioning::operator==(const std::string& text) const {
    for (const std::string& part : parts) {
        if (text.find(part) == std::string::npos)
            return false;
    }
    return true;
}

std::ostream& operator<<(std::ostream& out, const Mentioning& self) {
    out << "a text with";
    for (const std::string& part : self.parts)
        out << " \"" << part << '"';
    return out;
}
