#pragma once

#include <costate/sfml/detail/version_check.hpp>
#include <costate/sfml/joystick.hpp>

#include <SFML/Config.hpp>
#include <SFML/Window/Event.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#if SFML_VERSION_MAJOR > 2 || SFML_VERSION_MINOR >= 6
#define COSTATE_DETAIL_HAS_SCANCODES 1
#else
#define COSTATE_DETAIL_HAS_SCANCODES 0
#endif

namespace costate::sfml::detail {

/// Something that a player can hold. The keyboard and the mouse count as joystick 0.
struct Source {
    enum class Kind : std::uint8_t {
        key,
        scancode,
        mouse,
        button,
        axis_minus,
        axis_plus,
        axis_whole,
        stick_minus,
        stick_plus,
        wheel
    };

    Kind kind = Kind::key;
    int code = 0;
    unsigned joystick = 0;
    float dead_zone = 0;
    int other_axis = 0; ///< A stick's axis at right angles to `code`.
};

/// The part of `Bindings` that does not depend on the game's enum.
class BindingTable {
public:
    struct Change {
        std::int64_t action = 0;
        float amount = 0;
    };

    void bind(Source source, std::int64_t action);
    void unbind(std::int64_t action);

    /// The new amounts of the actions that `event` touched, good until the next call. They are in
    /// order, and a wheel gives its action two for each notch.
    std::span<const Change> handle(const sf::Event& event);

private:
    /// Where a joystick's axes are, from -1 to 1. An axis is empty until SFML has reported it.
    using Positions = std::array<std::optional<float>, sf::Joystick::AxisCount>;

    struct Binding {
        Source source;
        std::int64_t action = 0;
        std::array<float, sf::Joystick::Count> amounts{}; // by joystick
    };

    void decode(const sf::Event& event);
    void move(Source::Kind kind, int code, unsigned joystick, float amount);
    void move_axis(sf::Joystick::Axis axis, unsigned joystick, float position);
    void read_positions(unsigned joystick, std::optional<int> moved_axis);
    void turn_wheel(bool vertical, float delta);
    void tap(int wheel_code);
    void release_joystick(unsigned joystick);
    void lose_focus();
    void gain_focus();
    void store(Binding& binding, unsigned joystick, float amount);
    [[nodiscard]] float strongest(std::int64_t action) const;

    std::vector<Binding> bindings_;
    std::vector<Change> changes_;
    std::array<Positions, sf::Joystick::Count> positions_{};
    std::array<double, 4> part_notches_{}; // by `MouseWheel`
    bool focused_ = true;
};

} // namespace costate::sfml::detail
