// listing: states
#include "farm.hpp"

#include <costate/live_states.hpp>

using namespace costate;
using namespace std::chrono_literals;

namespace {

State hunting(Farm& farm) {
    for (;;) {
        co_await 3s;
        --farm.sheep;
    }
}

void list_states(StateList& list) {
    list.states<hunting>();
}

void start_game(Farm& farm) {
    farm.wolf.go(hunting, farm);
}

} // namespace

COSTATE_LIVE_STATES(list_states, start_game);
// end listing

#ifdef NLOHMANN_JSON_VERSION_MAJOR
#error "A file of states must not have to read the JSON library's header"
#endif
