// Runs the demo's own knight and heroine in crowds.

#include "characters.hpp"
#include "script.hpp"
#include "states.hpp"

#include "heroine/heroine.hpp"
#include "knight/knight.hpp"

#include <deque>
#include <utility>

namespace bench {
namespace {

using namespace costate;

State counting(Signal<>& signal, std::uint32_t& count) {
    for (;;) {
        co_await signal;
        ++count;
    }
}

/// A third machine hears the blows, as the dummy does in the demo.
struct Knight : demo::Knight {
    explicit Knight(Scheduler& scheduler) : demo::Knight(scheduler), target(scheduler) {
        movement.go(demo::movement::idle, *this);
        combat.go(demo::combat::ready, *this);
        target.go(counting, struck, blows);
    }

    [[nodiscard]] double checksum() const {
        return checksum_of(position, rise, facing) + checksum_of(movement.state()) +
               checksum_of(combat.state()) + blows;
    }

    std::uint32_t blows = 0;
    Machine target;
};

struct Heroine : demo::Heroine {
    explicit Heroine(Scheduler& scheduler) : demo::Heroine(scheduler) {
        machine.go(demo::heroine::alive, *this);
    }

    [[nodiscard]] double checksum() const {
        return checksum_of(body.position, body.rise, body.facing) + checksum_of(machine.state()) +
               static_cast<double>(arrows.size());
    }
};

template <class Character>
class CharacterCrowd final : public Crowd {
public:
    CharacterCrowd(const World& world, Script script) : world_(world), script_(std::move(script)) {
        while (characters_.size() < world.agents.size())
            characters_.emplace_back(scheduler_);
    }

    void tick() override {
        std::size_t player = 0;
        for (Character& character : characters_) {
            if (const auto event = script_.event(player++, world_.ticks))
                character.input.set(event->action, event->down ? 1.0F : 0.0F);
        }
        scheduler_.tick(frame_time);
    }

    [[nodiscard]] double checksum() const override { return checksum_of_all(characters_); }
    [[nodiscard]] std::size_t peak_memory() const { return scheduler_.peak_memory(); }

private:
    const World& world_;
    Script script_;
    Scheduler scheduler_;
    std::deque<Character> characters_;
};

} // namespace

std::unique_ptr<Crowd> costate_knights(World& world) {
    return std::make_unique<CharacterCrowd<Knight>>(world, knight_script());
}

std::unique_ptr<Crowd> costate_heroines(World& world) {
    return std::make_unique<CharacterCrowd<Heroine>>(world, heroine_script());
}

double bytes_per_knight(World& world, int ticks) {
    CharacterCrowd<Knight> crowd{world, knight_script()};
    for (int tick = 0; tick < ticks; ++tick) {
        world.advance();
        crowd.tick();
    }
    return (static_cast<double>(crowd.peak_memory()) / static_cast<double>(world.agents.size())) +
           sizeof(Knight);
}

} // namespace bench
