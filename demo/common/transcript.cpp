#include "common/transcript.hpp"

#include <fmt/format.h>

#include <iterator>

namespace demo {

Transcript::Transcript(Scheduler& scheduler)
    : scheduler_(scheduler), watch_(scheduler.observe([this](const Transition& transition) {
          if (!transition.to.empty())
              write(transition.at, transition.machine, transition.to);
      })) {}

void Transcript::say(std::string_view who, std::string_view words) {
    if (!replaying())
        write(scheduler_.now(), who, words);
}

void Transcript::write(Duration at, std::string_view who, std::string_view words) {
    const auto milliseconds = std::chrono::round<std::chrono::milliseconds>(at).count();
    fmt::format_to(std::back_inserter(text_), "{}.{:03} {} {}\n", milliseconds / 1000,
                   milliseconds % 1000, who, words);
}

} // namespace demo
