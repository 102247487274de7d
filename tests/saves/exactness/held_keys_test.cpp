// After a load an Input has the keys that are held now.

#include "play.hpp"

namespace exactness {
namespace {

State listening_for_keys(Game& game) {
    for (;;) {
        const auto first =
            co_await race(game.input.released(Key::left), game.input.pressed(Key::right),
                          game.input.released(Key::fire));
        game.note(static_cast<int>(first.index()));
    }
}

TEST_CASE("a key of the save is released, and one that is held only now is down with no press") {
    const Way way = EITHER_WAY;
    Play first{way};
    first.start<listening_for_keys>();
    first.game.input.press(Key::left);
    first.game.input.press(Key::fire);
    first.run(1);

    Play second{way};
    second.saver.states<listening_for_keys>();
    second.game.input.press(Key::right);
    second.game.input.press(Key::fire);
    const bool restores = GENERATE(false, true);
    if (restores)
        second.saver.restore_held_keys();
    second.load(first.save());
    CHECK(second.run(1) == (restores ? "" : "100: 0"));
    CHECK(second.game.input.down(Key::left) == restores);
    CHECK(second.game.input.down(Key::right) == !restores);
    CHECK(second.game.input.down(Key::fire));
}

State hinting(Game& game) {
    co_await 1s;
    game.input.suspend();
    co_await never();
}

TEST_CASE("an Input stays suspended only if a machine had suspended it") {
    Play play{EITHER_WAY};
    play.start<hinting>();
    play.game.input.suspend();
    play.load(play.save());
    CHECK(!play.game.input.suspended());

    play.run(10);
    const std::string file = play.save();
    play.game.input.resume();
    play.load(file);
    CHECK(play.game.input.suspended());
}

TEST_CASE("a save loads after an Input was suspended in the slack of a tick, and resumed") {
    Play play{EITHER_WAY};
    play.start<hinting>();
    while (!play.game.input.suspended())
        play.game.scheduler.tick(std::chrono::duration<float>{0.02F});
    play.game.input.resume();
    play.run(10);
    play.load(play.save());
    CHECK(!play.game.input.suspended());
    CHECK(play.game.a.state() == "hinting");
}

State drawing_bow(Game& game) {
    co_await game.input.released(Key::fire);
    game.note("shot");
}

State stunning(Game& game) {
    const Hold hold = game.a.hold();
    co_await 300ms;
}

TEST_CASE("a release that comes during a hold is kept across a load") {
    const Way way = EITHER_WAY;
    const bool is_released_by_load = GENERATE(false, true);
    Play first{way};
    first.game.input.press(Key::fire);
    first.run(1);
    first.start<drawing_bow, stunning>();
    first.game.b.go(stunning, first.game);
    if (!is_released_by_load)
        first.game.input.release(Key::fire);
    first.run(1);

    Play second{way};
    second.saver.states<drawing_bow, stunning>();
    second.load(first.save());
    CHECK(second.run(4) == "400: shot");
}

} // namespace
} // namespace exactness
