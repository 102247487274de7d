// All that a frame holds is aligned as its type asks, up to 64, in the arena and on the heap.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace {

using Offsets = std::vector<std::size_t>;

template <std::size_t Alignment>
struct alignas(Alignment) Aligned {
    char byte = 0;
};

struct Probe {
    void look_at(const void* address, std::size_t alignment) {
        // Through a volatile, or the compiler would assume the answer.
        const volatile auto number = reinterpret_cast<std::uintptr_t>(address);
        offsets.push_back(number % alignment);
    }

    template <class T>
    void look_at(const T& value) {
        look_at(&value, alignof(T));
    }

    Offsets offsets;
};

template <class T>
State with_local(Probe& probe) {
    const T local;
    probe.look_at(local);
    co_await 1s;
    probe.look_at(local);
}

template <class T>
State with_buffer(Probe& probe) {
    alignas(T) char buffer[4] = {};
    probe.look_at(buffer, alignof(T));
    co_await 1s;
    probe.look_at(buffer, alignof(T));
}

template <class T>
State with_parameter(Probe& probe, T parameter) {
    probe.look_at(parameter);
    co_await 1s;
    probe.look_at(parameter);
}

template <class T>
State with_capture(Probe& probe) {
    co_await over(1s, [&probe, captured = T{}](float) { probe.look_at(captured); });
}

template <class T>
State with_event(Probe& probe, const Signal<T>& signal) {
    const T& received = co_await signal.when([&probe](const T& sent) {
        probe.look_at(sent);
        return true;
    });
    probe.look_at(received);
    co_await 1ms;
}

/// Looks at each place that it is moved to, which includes the wait that keeps a task's result.
template <class T>
struct Traveller {
    explicit Traveller(Probe& watching) noexcept : probe(&watching) {}
    Traveller(Traveller&& other) noexcept : probe(other.probe) { probe->look_at(cargo); }

    T cargo;
    Probe* probe;
};

template <class T>
Task<Traveller<T>> travel(Probe& probe) {
    co_await 1s;
    co_return Traveller<T>{probe};
}

template <class T>
State with_result(Probe& probe) {
    co_await travel<T>(probe);
}

/// Runs 8 states from `make` in the arena and 8 on the heap, each of which looks twice.
template <class Make>
void check_frames(Scene& scene, Probe& probe, Make make) {
    std::vector<Machine> machines;
    for (std::size_t count = 0; count < 8; ++count) {
        // Names of many sizes shift the blocks that follow them.
        machines.push_back(scene.spawn(std::string(count * 24, 'x'), make));
        machines.push_back(scene.spawn(make()));
    }
    scene.run(1, 1s);
    CHECK(probe.offsets == Offsets(32, 0));
}

} // namespace

TEMPLATE_TEST_CASE("what a frame holds is aligned", "", Aligned<16>, Aligned<32>, Aligned<64>) {
    Probe probe;
    Scene scene;

    SECTION("a local") {
        check_frames(scene, probe, [&] { return with_local<TestType>(probe); });
    }
// g++ 12 lays out a frame by the types of its locals, and ignores an `alignas` on one of them.
#if defined(__clang__) || !defined(__GNUC__)
    SECTION("a local with an alignas of its own") {
        check_frames(scene, probe, [&] { return with_buffer<TestType>(probe); });
    }
#endif
    SECTION("a parameter") {
        check_frames(scene, probe, [&] { return with_parameter(probe, TestType{}); });
    }
    SECTION("a capture of a wait's callable") {
        check_frames(scene, probe, [&] { return with_capture<TestType>(probe); });
    }
    SECTION("an event's value") {
        Signal<TestType> signal{scene.scheduler};
        signal.send({});
        check_frames(scene, probe, [&] { return with_event(probe, signal); });
    }
    SECTION("a task's result") {
        check_frames(scene, probe, [&] { return with_result<TestType>(probe); });
    }
}
