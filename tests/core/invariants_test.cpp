// The check of the engine's invariants, on machines that are broken on purpose.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include "machine/tree.hpp"
#include "run/invariants.hpp"

#include <string>
#include <type_traits>
#include <utility>

namespace {

using namespace costate::detail;

State waiting_for_three() {
    co_await race(1s, each_frame([](float) {}), each_frame([](float) {}));
}

} // namespace

TEST_CASE_METHOD(Scene, "the check of the invariants names what is wrong with a tree") {
    Machine machine = spawn(waiting_for_three);
    Machine other = spawn(waiting_for_three);
    MachineData& data = *Access::target(machine);
    const auto problem = [&]() -> std::string {
        const char* found = find_broken_invariant(*Access::target(scheduler), data);
        return found ? found : "none";
    };
    // Undoes the damage before the engine can meet it.
    const auto problem_with = [&]<class T>(T& field, std::type_identity_t<T> value) {
        const T old = std::exchange(field, value);
        const auto undo = on_exit([&] { field = old; });
        return problem();
    };
    auto& group = static_cast<Group&>(*data.root->child);
    auto& timer = static_cast<Timer&>(*group.branches[0]);
    REQUIRE(problem() == "none");

    CHECK(problem_with(timer.parent, Access::target(other)->root->child) ==
          "the tree is not whole: a node is not its child's parent");
    CHECK(problem_with(timer.progress, Progress::ready) ==
          "the tree has work left in it, but no runner will do it");
    CHECK(problem_with(group.branches[1]->progress, Progress::done) ==
          "a leaf that does not wait is still enrolled");
    CHECK(problem_with(timer.alarm.index, 1) == "a timer and its alarm disagree");

    PollGroup& polls = data.page->tables[update_lane]->group(0);
    CHECK(problem_with(polls.leaves[0], group.branches[2]) ==
          "a machine's polls are not its waiting leaves, in argument order");

    machine.pause();
    REQUIRE(problem() == "none");
    CHECK(problem_with(timer.progress, Progress::waiting) == "a frozen leaf has begun");
}
