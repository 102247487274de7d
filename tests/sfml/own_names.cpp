// A game that has its own JoystickStick and MouseWheel still compiles with <costate/sfml.hpp>.

#include <costate/costate.hpp>
#include <costate/sfml.hpp>

using namespace costate;
using namespace costate::sfml;

struct JoystickStick {};
struct MouseWheel {};

static_assert(sizeof(JoystickStick) == sizeof(MouseWheel));
