// Linked with the tests, so that a definition in a header that is not inline fails to link.

#include <costate/costate.hpp>
#include <costate/guards.hpp>
#include <costate/inspect.hpp>
#include <costate/rewind.hpp>
#include <costate/sync.hpp>
#include <costate/testing.hpp>
#include <costate/time_group.hpp>

costate::State from_another_unit(int& result) {
    co_await costate::race(std::chrono::milliseconds{100}, costate::never());
    result = 42;
}
