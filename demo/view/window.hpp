#pragma once

#include "play/options.hpp"
#include "play/session.hpp"

namespace demo {

/// Plays in a window or, with `--headless`, off screen for the sake of a screenshot. Needs a
/// display either way.
void play_on_display(const Options& options, const Session::Print& print);

} // namespace demo
