// The line under each `error:` comment must give a first error that matches it.

#include <costate/saves.hpp>

#include <memory>

using namespace costate;

struct Bare {};
struct Opaque {};

template <class T>
struct With {
    void fields(auto& f) { f("field", field); }
    T field;
};

void mistakes(Scheduler& scheduler, Bare& bare, With<int*>& pointer, With<Opaque>& unknown,
              With<std::unique_ptr<int>>& owner, With<const int>& constant) {
    // error: Saves.scheduler, game.*Saves.scheduler, Saves::by_hand
    Saves neither{scheduler};
    // error: the game has no fields
    Saves no_fields{scheduler, bare};
    // error: In place of a pointer, keep an Id
    Saves with_pointer{scheduler, pointer};
    // error: Give this type a function fields.*to_json
    Saves with_unknown{scheduler, unknown};
    // error: make it copyable
    Saves with_owner{scheduler, owner};
    // error: none can be const
    Saves with_constant{scheduler, constant};

    Saves by_hand{scheduler, Saves::by_hand};
    // error: load needs a function that puts it back
    by_hand.load({}, Names{});
}
