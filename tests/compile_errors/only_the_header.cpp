#include <costate/costate.hpp>
