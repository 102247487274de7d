#pragma once

// CMake reads the project's version from these three lines.
#define COSTATE_VERSION_MAJOR 2
#define COSTATE_VERSION_MINOR 0
#define COSTATE_VERSION_PATCH 0
