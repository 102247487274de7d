#pragma once

// What most tests include, compiled once for all of them. A test still includes what it uses:
// `./dev lint` goes without this header.

#include "support/catch.hpp"

#include <costate/costate.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <vector>
