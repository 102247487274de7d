#pragma once

// The core of the library. The tools have headers of their own: inspect.hpp, testing.hpp,
// rewind.hpp, saves.hpp, save_test.hpp, imgui.hpp and sfml.hpp.

#include <costate/detail/config.hpp>

#include <costate/combinators.hpp>
#include <costate/duration.hpp>
#include <costate/ease.hpp>
#include <costate/error.hpp>
#include <costate/fixed_step.hpp>
#include <costate/guards.hpp>
#include <costate/input.hpp>
#include <costate/machine.hpp>
#include <costate/on.hpp>
#include <costate/on_exit.hpp>
#include <costate/resumable.hpp>
#include <costate/roster.hpp>
#include <costate/saved.hpp>
#include <costate/scheduler.hpp>
#include <costate/signal.hpp>
#include <costate/state.hpp>
#include <costate/stopwatch.hpp>
#include <costate/sync.hpp>
#include <costate/task.hpp>
#include <costate/time_group.hpp>
#include <costate/transition.hpp>
#include <costate/version.hpp>
#include <costate/waits.hpp>
