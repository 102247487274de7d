// The machines of waits.hpp in the State pattern: a virtual call for each level, with that level's
// checks and updates inline.

#include "state_pattern.hpp"
#include "waits.hpp"

#include <type_traits>
#include <utility>

namespace bench {
namespace {

using pattern::Brain;
using pattern::State;

constexpr bool is_update(Spelling wait) {
    return wait == Spelling::each_frame || wait == Spelling::mutable_each_frame ||
           wait == Spelling::each_frame_in_task;
}

struct NoChild {};

template <Shape Nest, std::size_t Number>
struct Level : Brain {
    static constexpr std::size_t first = Nest.first_wait(Number);
    static constexpr std::make_index_sequence<Nest.waits_at(Number)> offsets{};

    struct Waiting final : State {
        void enter(Brain& brain, [[maybe_unused]] Agent& agent) override {
            static_cast<Level&>(brain).finished = false;
            count = 0;
            if constexpr (Number > 0)
                child.start(agent);
        }

        void update(Brain& brain, Agent& agent, const World& world) override {
            if (!any_due(agent, world, offsets) && !child_finishes(agent, world)) {
                update_all(agent, offsets);
            } else if constexpr (Number + 1 < Nest.depth) {
                static_cast<Level&>(brain).finished = true;
            } else {
                agent.work += world.ticks;
                brain.change(*this, agent);
            }
        }

        template <std::size_t... Offsets>
        static bool any_due(const Agent& agent, const World& world,
                            std::index_sequence<Offsets...> /*offsets*/) {
            return ((!is_update(Spelling{first + Offsets}) &&
                     is_due<Spelling{first + Offsets}>(agent, world)) ||
                    ...);
        }

        bool child_finishes([[maybe_unused]] Agent& agent, [[maybe_unused]] const World& world) {
            if constexpr (Number > 0) {
                child.update(agent, world);
                return child.finished;
            }
            return false;
        }

        template <std::size_t... Offsets>
        void update_all(Agent& agent, std::index_sequence<Offsets...> /*offsets*/) {
            (update_one(Spelling{first + Offsets}, agent), ...);
        }

        void update_one(Spelling wait, Agent& agent) {
            if (wait == Spelling::each_frame)
                fly(agent, tick_seconds);
            else if (wait == Spelling::mutable_each_frame)
                agent.work += ++count;
            else if (wait == Spelling::each_frame_in_task)
                agent.work += worth::step;
        }

        std::uint32_t count = 0;
        std::conditional_t<Number == 0, NoChild, Level<Nest, Number - 1>> child;
    };

    void start(Agent& agent) { begin(waiting, agent); }

    bool finished = false;
    Waiting waiting;
};

template <Shape Nest>
std::unique_ptr<Crowd> crowd_of_shape(World& world) {
    return std::make_unique<BrainCrowd<Level<Nest, Nest.depth - 1>>>(world);
}

template <std::size_t... Indices>
constexpr auto makers(std::index_sequence<Indices...> /*indices*/) {
    return std::array{&crowd_of_shape<shapes[Indices]>...};
}

} // namespace

std::unique_ptr<Crowd> virtual_waiters(Shape shape, World& world) {
    return makers(std::make_index_sequence<shapes.size()>{}).at(shape.index())(world);
}

} // namespace bench
