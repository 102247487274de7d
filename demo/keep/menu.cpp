#include "keep/menu.hpp"

#include "keep/keep.hpp"

namespace demo::keep {
namespace {

// Ends when the player chooses to resume.
Task<> browse(Menu& menu) {
    const Input<Action>& input = menu.keep.input;
    menu.selected = Menu::Item::resume;
    for (;;) {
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

Menu::Menu(Keep& world) : keep(world), machine(world.scheduler, "menu") {}

State closed(Menu& menu) {
    co_await menu.keep.input.pressed(Action::menu);
    co_yield open(menu);
}

// The input is still fed, so held keys carry on. The menu takes the press that closes it, so the
// hero does not find that press in the buffer.
State open(Menu& menu) {
    Input<Action>& input = menu.keep.input;
    const auto hold = menu.keep.world.hold();
    co_await race(input.pressed(Action::menu), browse(menu));
    for (const Action unused : {Action::heavy, Action::dodge})
        input.take(unused, Hero::buffer);
    co_yield closed(menu);
}

} // namespace demo::keep
