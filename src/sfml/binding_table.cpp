#include <costate/sfml/detail/binding_table.hpp>

#include <algorithm>

namespace costate::sfml::detail {

using Kind = Source::Kind;

void BindingTable::bind(Source source, std::int64_t action) {
    for (Binding& known : bindings_) {
        if (known.action == action && known.source.kind == source.kind &&
            known.source.code == source.code && known.source.joystick == source.joystick) {
            known.source = source;
            return;
        }
    }
    bindings_.push_back({source, action, {}});
}

void BindingTable::unbind(std::int64_t action) {
    std::erase_if(bindings_, [&](const Binding& binding) { return binding.action == action; });
}

std::span<const BindingTable::Change> BindingTable::handle(const sf::Event& event) {
    changes_.clear();
    decode(event);
    return changes_;
}

#if SFML_VERSION_MAJOR >= 3

void BindingTable::decode(const sf::Event& event) {
    using sf::Event;
    if (const auto* key_down = event.getIf<Event::KeyPressed>()) {
        move(Kind::key, static_cast<int>(key_down->code), 0, 1);
        move(Kind::scancode, static_cast<int>(key_down->scancode), 0, 1);
    } else if (const auto* key_up = event.getIf<Event::KeyReleased>()) {
        move(Kind::key, static_cast<int>(key_up->code), 0, 0);
        move(Kind::scancode, static_cast<int>(key_up->scancode), 0, 0);
    } else if (const auto* mouse_down = event.getIf<Event::MouseButtonPressed>()) {
        move(Kind::mouse, static_cast<int>(mouse_down->button), 0, 1);
    } else if (const auto* mouse_up = event.getIf<Event::MouseButtonReleased>()) {
        move(Kind::mouse, static_cast<int>(mouse_up->button), 0, 0);
    } else if (const auto* down = event.getIf<Event::JoystickButtonPressed>()) {
        move(Kind::button, static_cast<int>(down->button), down->joystickId, 1);
    } else if (const auto* up = event.getIf<Event::JoystickButtonReleased>()) {
        move(Kind::button, static_cast<int>(up->button), up->joystickId, 0);
    } else if (const auto* moved = event.getIf<Event::JoystickMoved>()) {
        move_axis(moved->axis, moved->joystickId, moved->position);
    } else if (const auto* unplugged = event.getIf<Event::JoystickDisconnected>()) {
        release_joystick(unplugged->joystickId);
    } else if (event.is<Event::FocusLost>()) {
        lose_focus();
    } else if (event.is<Event::FocusGained>()) {
        focused_ = true;
    }
}

#else

void BindingTable::decode(const sf::Event& event) {
    using sf::Event;
    const auto amount_if = [&](Event::EventType type) { return event.type == type ? 1.0F : 0.0F; };
    switch (event.type) {
    case Event::KeyPressed:
    case Event::KeyReleased:
        move(Kind::key, event.key.code, 0, amount_if(Event::KeyPressed));
#if COSTATE_DETAIL_HAS_SCANCODES
        move(Kind::scancode, event.key.scancode, 0, amount_if(Event::KeyPressed));
#endif
        break;
    case Event::MouseButtonPressed:
    case Event::MouseButtonReleased:
        move(Kind::mouse, event.mouseButton.button, 0, amount_if(Event::MouseButtonPressed));
        break;
    case Event::JoystickButtonPressed:
    case Event::JoystickButtonReleased:
        move(Kind::button, static_cast<int>(event.joystickButton.button),
             event.joystickButton.joystickId, amount_if(Event::JoystickButtonPressed));
        break;
    case Event::JoystickMoved:
        move_axis(event.joystickMove.axis, event.joystickMove.joystickId,
                  event.joystickMove.position);
        break;
    case Event::JoystickDisconnected:
        release_joystick(event.joystickConnect.joystickId);
        break;
    case Event::LostFocus:
        lose_focus();
        break;
    case Event::GainedFocus:
        focused_ = true;
        break;
    default:
        break;
    }
}

#endif

namespace {

bool is_on_joystick(Kind kind) {
    return kind == Kind::button || kind == Kind::axis_minus || kind == Kind::axis_plus;
}

} // namespace

void BindingTable::move(Kind kind, int code, unsigned joystick, float amount) {
    // SFML polls joysticks, so it reports them even while the player is in another window.
    if ((is_on_joystick(kind) && !focused_) || joystick >= sf::Joystick::Count)
        return;
    for (Binding& binding : bindings_) {
        const Source& source = binding.source;
        if (source.kind == kind && source.code == code &&
            (source.joystick == joystick || source.joystick == any_joystick))
            store(binding, joystick, amount > source.dead_zone ? std::min(amount, 1.0F) : 0.0F);
    }
}

void BindingTable::move_axis(sf::Joystick::Axis axis, unsigned joystick, float position) {
    // A flick crosses the centre in one event: let go of the old side before taking the new.
    const bool plus = position > 0;
    const int code = static_cast<int>(axis);
    move(plus ? Kind::axis_minus : Kind::axis_plus, code, joystick, 0);
    move(plus ? Kind::axis_plus : Kind::axis_minus, code, joystick,
         (plus ? position : -position) / 100);
}

// SFML sends no releases for a joystick that has gone.
void BindingTable::release_joystick(unsigned joystick) {
    if (joystick >= sf::Joystick::Count)
        return;
    for (Binding& binding : bindings_)
        if (is_on_joystick(binding.source.kind))
            store(binding, joystick, 0);
}

void BindingTable::lose_focus() {
    focused_ = false;
    for (Binding& binding : bindings_)
        for (unsigned joystick = 0; joystick < sf::Joystick::Count; ++joystick)
            store(binding, joystick, 0);
}

void BindingTable::store(Binding& binding, unsigned joystick, float amount) {
    // Key repeat ends here, so that it cannot press again what `Input::clear` has forgotten.
    if (binding.amounts[joystick] == amount)
        return;
    binding.amounts[joystick] = amount;

    // Keep one change for each action: a stick bound to it on both sides must not let go between.
    const Change change{binding.action, strongest(binding.action)};
    const auto earlier = std::ranges::find(changes_, change.action, &Change::action);
    if (earlier == changes_.end())
        changes_.push_back(change);
    else
        *earlier = change;
}

float BindingTable::strongest(std::int64_t action) const {
    float amount = 0;
    for (const Binding& binding : bindings_)
        if (binding.action == action)
            amount = std::max(amount, std::ranges::max(binding.amounts));
    return amount;
}

} // namespace costate::sfml::detail
