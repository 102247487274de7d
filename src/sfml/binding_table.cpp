#include <costate/sfml/detail/binding_table.hpp>

#include <costate/detail/input_channel.hpp>
#include <costate/error.hpp>
#include <costate/sfml/stick_and_wheel.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace costate::sfml::detail {

using Kind = Source::Kind;

namespace {

/// Fractions that should make a notch can fall this far short of it by rounding.
constexpr double notch_slack = 1e-4;
/// This keeps a wild delta from flooding the input.
constexpr double most_notches_per_event = 100;

bool is_on_stick(Kind kind) {
    return kind == Kind::stick_minus || kind == Kind::stick_plus;
}

bool reads_positions(Kind kind) {
    return kind == Kind::axis_minus || kind == Kind::axis_plus || kind == Kind::axis_whole ||
           is_on_stick(kind);
}

bool is_on_joystick(Kind kind) {
    return kind == Kind::button || reads_positions(kind);
}

bool listens_to(const Source& source, unsigned joystick) {
    return source.joystick == joystick || source.joystick == any_joystick;
}

bool uses_axis(const Source& source, int axis) {
    return source.code == axis || (is_on_stick(source.kind) && source.other_axis == axis);
}

bool is_axis(int code) {
    return code >= 0 && code < static_cast<int>(sf::Joystick::AxisCount);
}

/// Refuses an axis or a side of a stick that could never work. `name` begins the message.
void check_source(const Source& source, std::string_view name) {
    using costate::detail::refuse;
    if (!(source.dead_zone >= 0 && source.dead_zone < 1))
        refuse(fmt::format("{} has a dead zone of {}. Pass a part of the full travel, at least 0 "
                           "and below 1, such as 0.15",
                           name, source.dead_zone));
    if (source.joystick >= sf::Joystick::Count && source.joystick != any_joystick)
        refuse(fmt::format("{} names joystick {}, which SFML does not have. Pass 0 to {}, or "
                           "sfml::any_joystick",
                           name, source.joystick, sf::Joystick::Count - 1));
    if (!is_axis(source.code) || !is_axis(source.other_axis))
        refuse(fmt::format("{} names an axis that SFML does not have. Pass one of "
                           "sf::Joystick::Axis",
                           name));
    if (is_on_stick(source.kind) && source.code == source.other_axis)
        refuse(fmt::format("{} has the same axis for x and y. Pass two different axes, or bind a "
                           "JoystickAxis",
                           name));
}

/// The amount of an axis or of one side of a stick. An axis that was never reported is at rest.
float amount_at(const Source& source, std::span<const std::optional<float>> positions) {
    const std::optional<float> own = positions[static_cast<std::size_t>(source.code)];
    if (source.kind == Kind::axis_whole) {
        const float pull = (own.value_or(-1) + 1) / 2;
        return pull > source.dead_zone ? pull : 0.0F;
    }
    const bool is_plus = source.kind == Kind::stick_plus || source.kind == Kind::axis_plus;
    const float along = is_plus ? own.value_or(0) : -own.value_or(0);
    const float across = is_on_stick(source.kind)
                             ? positions[static_cast<std::size_t>(source.other_axis)].value_or(0)
                             : 0;
    const float distance = std::hypot(along, across);
    return along > 0 && distance > source.dead_zone ? along / std::max(distance, 1.0F) : 0.0F;
}

} // namespace

void BindingTable::bind(Source source, std::int64_t action) {
    if (is_on_stick(source.kind))
        check_source(source, "a JoystickStick");
    else if (reads_positions(source.kind))
        check_source(source, "a JoystickAxis");

    for (Binding& known : bindings_) {
        if (known.action == action && known.source.kind == source.kind &&
            known.source.code == source.code && known.source.joystick == source.joystick &&
            known.source.other_axis == source.other_axis) {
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
    } else if (const auto* turned = event.getIf<Event::MouseWheelScrolled>()) {
        turn_wheel(turned->wheel == sf::Mouse::Wheel::Vertical, turned->delta);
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
        gain_focus();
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
    case Event::MouseWheelScrolled:
        turn_wheel(event.mouseWheelScroll.wheel == sf::Mouse::VerticalWheel,
                   event.mouseWheelScroll.delta);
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
        gain_focus();
        break;
    default:
        break;
    }
}

#endif

void BindingTable::move(Kind kind, int code, unsigned joystick, float amount) {
    // SFML polls joysticks, so it reports them even while the player is in another window.
    if ((is_on_joystick(kind) && !focused_) || joystick >= sf::Joystick::Count)
        return;
    for (Binding& binding : bindings_) {
        const Source& source = binding.source;
        if (source.kind == kind && source.code == code && listens_to(source, joystick))
            store(binding, joystick, amount);
    }
}

void BindingTable::move_axis(sf::Joystick::Axis axis, unsigned joystick, float position) {
    const int code = static_cast<int>(axis);
    if (joystick >= sf::Joystick::Count || !is_axis(code) || std::isnan(position))
        return;
    // The position is kept even without focus, since SFML does not report it again.
    positions_[joystick][static_cast<std::size_t>(code)] = std::clamp(position / 100, -1.0F, 1.0F);
    if (focused_)
        read_positions(joystick, code);
}

// Updates the joystick's sticks and axes that use `moved_axis`, or all of them if it is empty.
void BindingTable::read_positions(unsigned joystick, std::optional<int> moved_axis) {
    // The amounts that fall go first, so a flick lets go of the old side before it takes the new.
    for (const bool rising : {false, true}) {
        for (Binding& binding : bindings_) {
            const Source& source = binding.source;
            if (!reads_positions(source.kind) || !listens_to(source, joystick) ||
                (moved_axis && !uses_axis(source, *moved_axis)))
                continue;
            const float amount = amount_at(source, positions_[joystick]);
            if ((amount > binding.amounts[joystick]) == rising)
                store(binding, joystick, amount);
        }
    }
}

void BindingTable::turn_wheel(bool vertical, float delta) {
    // A window can be sent the wheel's events just because the pointer is over it.
    if (!focused_ || delta == 0 || !std::isfinite(delta))
        return;
    // SFML counts up and left as positive.
    const MouseWheel plus = vertical ? MouseWheel::up : MouseWheel::left;
    const MouseWheel minus = vertical ? MouseWheel::down : MouseWheel::right;
    const MouseWheel way = delta > 0 ? plus : minus;
    part_notches_[static_cast<std::size_t>(delta > 0 ? minus : plus)] = 0;

    double& part = part_notches_[static_cast<std::size_t>(way)];
    part += std::min<double>(std::abs(delta), most_notches_per_event);
    const int notches = static_cast<int>(part + notch_slack);
    part -= notches;
    for (int notch = 0; notch < notches; ++notch)
        tap(static_cast<int>(way));
}

// Presses the wheel's actions, and then gives each the amount of its other sources again.
void BindingTable::tap(int wheel_code) {
    const auto is_turned = [&](const Binding& binding) {
        return binding.source.kind == Kind::wheel && binding.source.code == wheel_code;
    };
    for (const Binding& binding : bindings_)
        if (is_turned(binding))
            changes_.push_back({binding.action, 1});
    for (const Binding& binding : bindings_) {
        if (!is_turned(binding))
            continue;
        // An amount that is too small to press the action may still be enough to keep it down.
        const float others = strongest(binding.action);
        if (others > 0 && others < costate::detail::down_from)
            changes_.push_back({binding.action, 0});
        changes_.push_back({binding.action, others});
    }
}

// SFML sends no releases for a joystick that has gone.
void BindingTable::release_joystick(unsigned joystick) {
    if (joystick >= sf::Joystick::Count)
        return;
    positions_[joystick] = {};
    for (Binding& binding : bindings_)
        if (is_on_joystick(binding.source.kind))
            store(binding, joystick, 0);
}

void BindingTable::lose_focus() {
    focused_ = false;
    part_notches_ = {};
    for (Binding& binding : bindings_)
        for (unsigned joystick = 0; joystick < sf::Joystick::Count; ++joystick)
            store(binding, joystick, 0);
}

void BindingTable::gain_focus() {
    focused_ = true;
    for (unsigned joystick = 0; joystick < sf::Joystick::Count; ++joystick)
        read_positions(joystick, std::nullopt);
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
