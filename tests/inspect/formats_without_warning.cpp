// Only compiled, at -O3 with assertions: formatting a machine must not warn in a game's build.

#include <costate/inspect.hpp>

#include <string>

std::string live_tree_of(const costate::Machine& machine) {
    return fmt::format("{}", machine);
}
