#pragma once

// The State pattern for characters who take input.

#include "characters.hpp"
#include "script.hpp"

#include <bitset>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace bench::pattern {

using demo::Action;

/// Microseconds since the world began.
using Time = std::int64_t;

/// A state has no data, so all characters share one object for it.
template <class Character>
class CharacterState {
public:
    [[nodiscard]] virtual std::string_view name() const = 0;
    virtual void enter(Character& character) const { check(character); }
    /// Changes state if a condition says so, and tells whether it did.
    virtual bool check(Character& /*character*/) const { return false; }
    virtual void press(Character& /*character*/, Action /*action*/) const {}
    /// Checks, and then acts for one tick. A state that it changes to acts in its place.
    virtual void update(Character& character) const = 0;

protected:
    ~CharacterState() = default;
};

template <class State>
inline constexpr State shared_state{};

/// Which actions are down.
class Keys {
public:
    /// Tells whether the event is a new press.
    bool feed(KeyEvent event) {
        const bool pressed = event.down && !down(event.action);
        down_[index_of(event.action)] = event.down;
        return pressed;
    }

    [[nodiscard]] bool down(Action action) const { return down_[index_of(action)]; }

    [[nodiscard]] float steering() const {
        return static_cast<float>(int{down(Action::right)} - int{down(Action::left)});
    }

private:
    std::bitset<demo::action_count> down_;
};

/// Characters side by side in a vector. Each is given its input and updated in turn.
template <class Character>
class CharacterCrowd final : public Crowd {
public:
    CharacterCrowd(const World& world, Script script)
        : world_(world), script_(std::move(script)), characters_(world.agents.size()) {}

    void tick() override {
        const Time start = Time{world_.ticks - 1} * tick_length;
        std::size_t player = 0;
        for (Character& character : characters_) {
            character.now = start;
            if (const auto event = script_.event(player++, world_.ticks))
                character.handle(*event);
            character.update();
        }
    }

    [[nodiscard]] double checksum() const override { return checksum_of_all(characters_); }

private:
    const World& world_;
    Script script_;
    std::vector<Character> characters_;
};

} // namespace bench::pattern
