#include "keep/menu.hpp"

#include "keep/keep.hpp"

namespace demo::keep {
namespace {

// Ends when the player chooses to resume.
Task<> browse(Menu& menu) {
    const Input<Action>& input = menu.input;
    menu.selected = Menu::Item::resume;
    for (;;) {
        checkpoint();
        const auto key = co_await race(input.pressed(Action::up), input.pressed(Action::down),
                                       input.pressed(Action::attack), input.pressed(Action::skip));
        if (key.index() == 0)
            menu.selected = Menu::Item::resume;
        else if (key.index() == 1)
            menu.selected = Menu::Item::state_names;
        else if (menu.selected == Menu::Item::state_names)
            menu.shows_state_names = !menu.shows_state_names;
        else
            co_return;
    }
}

} // namespace

Menu::Menu(Keep& world) : keep(world), input(world.scheduler), machine(world.scheduler, "menu") {}

State closed(Menu& menu) {
    co_await menu.input.pressed(Action::menu);
    co_yield open(menu);
}

State open(Menu& menu) {
    const auto hold = menu.keep.world.hold();
    menu.keep.input.suspend();
    const auto resume = on_exit([&] { menu.keep.input.resume(); });
    co_await race(menu.input.pressed(Action::menu), browse(menu));
    co_yield closed(menu);
}

} // namespace demo::keep
