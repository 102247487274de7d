#pragma once

namespace demo {

/// Whether there is a display that SFML can draw on. Ask first: SFML aborts if there is none.
bool open_display();

} // namespace demo
