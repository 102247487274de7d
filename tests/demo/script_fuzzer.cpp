// A libFuzzer target for the script reader. Configure with clang and -DCOSTATE_BUILD_FUZZER=ON,
// then:
//   bin/script_fuzzer -max_total_time=60 -dict=<source>/tests/demo/script.dict

#include "play/errors.hpp"
#include "play/script.hpp"
#include "play/time.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace {

void require(bool holds) {
    if (!holds)
        std::abort();
}

} // namespace

// Any bytes give a sorted script that survives being recorded, or a message fit for a terminal.
// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace demo;
    try {
        const Script script = parse_script({reinterpret_cast<const char*>(data), size}, "file");
        require(std::ranges::is_sorted(script, {}, &Command::at));
        for (const Command& command : script) {
            require(command.at.count() >= 0 && command.at <= latest_time);
            for (const int fps : {1, 60, most_fps}) {
                const std::int64_t tick = first_tick_from(command.at, fps);
                require(first_tick_from(parse_seconds(start_of_tick(tick, fps)).value(), fps) ==
                        tick);
            }
        }
    } catch (const UsageError& error) {
        const std::string_view message = error.what();
        require(message.starts_with("file:") && message.size() < 300);
        require(std::ranges::all_of(message,
                                    [](char letter) { return letter >= ' ' && letter <= '~'; }));
    }
    return 0;
}
