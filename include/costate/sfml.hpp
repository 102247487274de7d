#pragma once

// The only part of costate that needs SFML (2.5, 2.6 or 3). Link `costate::sfml`.

#include <costate/sfml/bindings.hpp>
#include <costate/sfml/inspector.hpp>
#include <costate/sfml/stick_and_wheel.hpp>
