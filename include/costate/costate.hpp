#pragma once

// The core of the library. Opt-in parts, such as sync.hpp, guards.hpp, time_group.hpp, inspect.hpp,
// testing.hpp, rewind.hpp and sfml.hpp, are included separately.

#include <costate/detail/config.hpp>

#include <costate/combinators.hpp>
#include <costate/duration.hpp>
#include <costate/error.hpp>
#include <costate/fixed_step.hpp>
#include <costate/input.hpp>
#include <costate/machine.hpp>
#include <costate/on.hpp>
#include <costate/on_exit.hpp>
#include <costate/resumable.hpp>
#include <costate/scheduler.hpp>
#include <costate/signal.hpp>
#include <costate/state.hpp>
#include <costate/stopwatch.hpp>
#include <costate/task.hpp>
#include <costate/transition.hpp>
#include <costate/version.hpp>
#include <costate/waits.hpp>
