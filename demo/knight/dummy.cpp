#include "knight/dummy.hpp"

namespace demo {
namespace {

std::string_view name_of_blow(const Knight& knight) {
    if (knight.combat.is_in<combat::special>())
        return "Special!";
    if (knight.movement.is_in<movement::jump>())
        return "Jump attack!";
    return knight.crouched() ? "Sneak attack!" : "Attack!";
}

std::string_view name_of_guard(const Dummy& dummy) {
    if (!dummy.knight.combat.is_in<combat::defend>() || !dummy.knight_faces_it())
        return "Bonk!";
    return dummy.knight.crouched() ? "Crouching guard!" : "Standing guard!";
}

Task<> take_blows(Dummy& dummy) {
    co_await dummy.knight.struck.when([&] { return dummy.knight_faces_it(); });
    co_yield reeling(dummy);
}

} // namespace

State resting(Dummy& dummy) {
    co_await race(take_blows(dummy), until("knight near", [&] { return dummy.knight_near(); }));
    co_yield winding_up(dummy);
}

State winding_up(Dummy& dummy) {
    co_await race(take_blows(dummy),
                  on(until("knight gone", [&] { return !dummy.knight_near(); }), resting, dummy),
                  on(Dummy::wind_up_time, swinging, dummy));
}

State swinging(Dummy& dummy) {
    dummy.say(name_of_guard(dummy));
    co_await race(take_blows(dummy), Dummy::swing_time);
    co_yield resting(dummy);
}

State reeling(Dummy& dummy) {
    dummy.say(name_of_blow(dummy.knight));
    co_await race(take_blows(dummy), Dummy::reel_time);
    co_yield resting(dummy);
}

} // namespace demo
