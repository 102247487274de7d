#include "base/seconds.hpp"

#include <fmt/format.h>

namespace costate::detail {

std::string exact_seconds(Duration duration) {
    std::string text = fmt::format("{:.6f}", std::chrono::duration<double>{duration}.count());
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.')
        text.pop_back();
    return text + " s";
}

} // namespace costate::detail
