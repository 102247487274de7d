// The machines of waits.hpp as costate states. Every wait has a lambda type of its own.

#include "machine_crowd.hpp"
#include "waits.hpp"

#include <utility>

namespace bench {
namespace {

using namespace costate;

/// One state of a nest. Levels with the same waits share a function, which keeps the build short.
struct Level {
    State (*state)(Agent&, const World&, const Level&);
    const Level* child;
    bool outermost;

    State enter(Agent& agent, const World& world) const { return state(agent, world, *this); }
};

/// An inner level finishes, which ends its parent's race. The outermost starts again.
State leaving(Agent& agent, const World& world, const Level& level) {
    if (!level.outermost)
        co_return;
    agent.work += world.ticks;
    co_await next_frame();
    co_yield level.enter(agent, world);
}

template <Spelling Wait>
auto until_due(const Agent& agent, const World& world) {
    return until([&] { return is_due<Wait>(agent, world); });
}

template <Spelling Wait>
Task<> becoming_due(const Agent& agent, const World& world) {
    co_await until_due<Wait>(agent, world);
}

Task<> stepping(Agent& agent) {
    co_await each_frame([&](float) { agent.work += worth::step; });
}

template <Spelling Wait>
auto make_wait(Agent& agent, const World& world, const Level& level) {
    if constexpr (Wait == Spelling::on_until)
        return on(until_due<Wait>(agent, world), leaving, agent, world, level);
    else if constexpr (Wait == Spelling::each_frame)
        return each_frame([&](float dt) { fly(agent, dt); });
    else if constexpr (Wait == Spelling::until_with_large_capture)
        return until([copy = agent, &world] { return is_due<Wait>(copy, world); });
    else if constexpr (Wait == Spelling::mutable_each_frame)
        return each_frame([&agent, count = 0U](float) mutable { agent.work += ++count; });
    else if constexpr (Wait == Spelling::until_in_task)
        return becoming_due<Wait>(agent, world);
    else if constexpr (Wait == Spelling::until)
        return until_due<Wait>(agent, world);
    else if constexpr (Wait == Spelling::each_frame_in_task)
        return stepping(agent);
    else
        return on(becoming_due<Wait>(agent, world), leaving, agent, world, level);
}

template <Spelling... Waits>
State innermost(Agent& agent, const World& world, const Level& level) {
    if constexpr (sizeof...(Waits) == 1)
        co_await make_wait<Waits...>(agent, world, level);
    else
        co_await race(make_wait<Waits>(agent, world, level)...);
    co_yield leaving(agent, world, level);
}

template <Spelling... Waits>
State parent(Agent& agent, const World& world, const Level& level) {
    if constexpr (sizeof...(Waits) == 0)
        co_await level.child->enter(agent, world);
    else
        co_await race(make_wait<Waits>(agent, world, level)..., level.child->enter(agent, world));
    co_yield leaving(agent, world, level);
}

template <std::size_t First, std::size_t... Offsets>
constexpr auto state_with(std::index_sequence<Offsets...> /*offsets*/) {
    if constexpr (First == 0)
        return &innermost<Spelling{Offsets}...>;
    else
        return &parent<Spelling{First + Offsets}...>;
}

template <Shape Nest, std::size_t Number>
const Level& level_of() {
    const Level* child = nullptr;
    if constexpr (Number > 0)
        child = &level_of<Nest, Number - 1>();
    static const Level level{
        state_with<Nest.first_wait(Number)>(std::make_index_sequence<Nest.waits_at(Number)>{}),
        child, Number + 1 == Nest.depth};
    return level;
}

template <std::size_t... Indices>
const Level& outermost_of(Shape shape, std::index_sequence<Indices...> /*indices*/) {
    constexpr std::array levels{&level_of<shapes[Indices], shapes[Indices].depth - 1>...};
    return levels.at(shape.index())();
}

} // namespace

std::unique_ptr<Crowd> costate_waiters(Shape shape, World& world) {
    const Level& level = outermost_of(shape, std::make_index_sequence<shapes.size()>{});
    return std::make_unique<MachineCrowd>(
        world, [&](Agent& agent, const World&) { return level.enter(agent, world); });
}

} // namespace bench
