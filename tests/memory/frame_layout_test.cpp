#include "machine/frame_layout.hpp"
#include "machine/frames.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"

TEST_CASE_METHOD(Scene, "a frame that is not at the start of its block is an error") {
    State state = idle();
    const detail::Owned<detail::Frame> frame{detail::Access::release(state)};
    const auto* block = static_cast<const char*>(detail::block_of(*frame));
    CHECK_NOTHROW(detail::check_frame_layout(*frame, block));
    CHECK(error_of([&] { detail::check_frame_layout(*frame, block + 16); }) ==
          Mentioning{"does not put a coroutine's frame at the start", "g++ or clang"});
}
