// A game with its own operator new, which calls the heap hooks from the forms that `hooked` names.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>

#include <cstdint>
#include <cstdlib>
#include <new>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

namespace {

enum Forms { none = 0, plain = 1, arrays = 2, aligned = 4, every = 7 };
int hooked = none;

/// The block follows the address of a larger one, and so is aligned only as much as was asked.
void* take(Forms form, std::size_t size, std::align_val_t alignment = std::align_val_t{8}) {
    const auto step = static_cast<std::size_t>(alignment);
    auto* outer = static_cast<std::byte*>(std::malloc(size + step));
    if (!outer)
        throw std::bad_alloc{};
    void* block = outer + step - (reinterpret_cast<std::uintptr_t>(outer) % step);
    static_cast<void**>(block)[-1] = outer;
    return hooked & form ? note_new(block, size) : block;
}

void* take_any(Forms form, std::size_t size) {
    return take(form, size, std::align_val_t{size < 16 ? 8 : alignof(std::max_align_t)});
}

void give_back(void* block) noexcept {
    note_delete(block, [](void* released) { std::free(static_cast<void**>(released)[-1]); });
}

struct Hooked {
    explicit Hooked(int forms) { hooked = forms; }
    Hooked(const Hooked&) = delete;
    Hooked& operator=(const Hooked&) = delete;
    ~Hooked() { hooked = none; }
};

State counting(int& seconds) {
    for (;; ++seconds)
        co_await 1s;
}

} // namespace

// clang-format off
void* operator new(std::size_t size) { return take_any(plain, size); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return take_any(plain, size); }
void* operator new[](std::size_t size) { return take_any(arrays, size); }
void* operator new(std::size_t size, std::align_val_t to) { return take(aligned, size, to); }
void operator delete(void* block) noexcept { give_back(block); }
void operator delete(void* block, std::size_t) noexcept { give_back(block); }
void operator delete[](void* block) noexcept { give_back(block); }
void operator delete[](void* block, std::size_t) noexcept { give_back(block); }
void operator delete(void* block, std::align_val_t) noexcept { give_back(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { give_back(block); }
// clang-format on

TEST_CASE("a Rewind that cannot see every form of new is an error, unless it is unchecked") {
    const Hooked forms{
        GENERATE(as<int>{}, none, plain | arrays, plain | aligned, arrays | aligned)};
    Scheduler scheduler;
    CHECK_THROWS_WITH(
        Rewind{scheduler},
        ContainsSubstring("target_link_libraries(game PRIVATE costate::rewind_check)") &&
            ContainsSubstring("costate::note_new") && ContainsSubstring("Rewind::unchecked"));

    Rewind rewind{scheduler, Rewind::unchecked};
    int& seconds = rewind.make<int>();
    rewind.allow(seconds);
    scheduler.spawn(counting, seconds).detach();
    const Snapshot before = rewind.snapshot();
    scheduler.tick(5s);
    CHECK(seconds == 5);
    rewind.restore(before);
    CHECK(seconds == 0);
}

TEST_CASE("with the two hooks the check works, even on blocks that are aligned only to 8 bytes") {
    const Hooked forms{every};
    Scheduler scheduler;
    Rewind rewind{scheduler};
    auto& items = rewind.make<std::vector<char>>();
    const Snapshot before = rewind.snapshot();
    const auto size = GENERATE(as<std::size_t>{}, 1, 8, 100);
    items = std::vector<char>(size);
    CHECK_THROWS_WITH(rewind.restore(before),
                      ContainsSubstring("owns " + std::to_string(size) + " bytes on the heap"));
    items = std::vector<char>{};
    CHECK_NOTHROW(rewind.restore(before));
}
