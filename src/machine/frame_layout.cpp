#include "machine/frame_layout.hpp"

#include "base/errors.hpp"
#include "machine/frames.hpp"

#include <costate/detail/gcc12.hpp>

#include <array>
#include <coroutine>

namespace costate::detail {
namespace {

struct LayoutProbe {
    struct promise_type;
    // Volatile, so that the compiler cannot see the frame's whole life and put it on the stack.
    Frame* volatile frame;
};

alignas(64) constinit std::array<std::byte, 1024> probe_block{};

struct LayoutProbe::promise_type : Frame {
    promise_type() noexcept : Frame(NodeKind::state) {}

    static void* operator new(std::size_t size) {
        if (size > probe_block.size())
            raise_out_of_memory();
        return probe_block.data();
    }
    static void operator delete(void*) noexcept {}

    LayoutProbe get_return_object() noexcept { return {this}; }
    gcc12::Start<Frame> initial_suspend() noexcept { return gcc12::Start<Frame>{*this}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept {}
};

// It owns nothing, and so is never destroyed.
LayoutProbe layout_probe() {
    co_return;
}

} // namespace

void check_frame_layout(Frame& frame, const void* block) {
    if (block_of(frame) != block) {
        raise({}, "this compiler does not put a coroutine's frame at the start of its allocation, "
                  "which costate relies on. Build it with g++ or clang, and report the compiler");
    }
}

void check_compiler_once() {
    [[maybe_unused]] static const bool checked =
        (check_frame_layout(*layout_probe().frame, probe_block.data()), true);
}

} // namespace costate::detail
