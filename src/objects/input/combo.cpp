// `chord` and `sequence`.

#include "objects/input/input_waits.hpp"

#include <algorithm>
#include <span>

namespace costate::detail {
namespace {

/// An input's history up to some press, which is its last.
using Presses = std::span<Press>;

std::span<const ActionId> combo_of(const ComboListener& listener) noexcept {
    return {listener.combo.actions, listener.combo.size};
}

bool is_member(const ComboListener& chord, ActionId id) noexcept {
    return std::ranges::count(combo_of(chord), id) > 0;
}

struct Sequence {
    static std::uint16_t mark_of(const ComboListener& sequence) noexcept {
        return static_cast<std::uint16_t>(1U << (sequence.combo.size - 1));
    }

    static bool is_spelled(const ComboListener& sequence, Presses presses) noexcept {
        const auto action_of = [&](const Press& press) {
            return input_of(sequence).action_of(press);
        };
        return presses.size() >= sequence.combo.size &&
               std::ranges::equal(combo_of(sequence), presses.last(sequence.combo.size), {}, {},
                                  action_of);
    }

    static bool is_completed(const ComboListener& sequence, Presses presses) noexcept {
        if (!is_spelled(sequence, presses) ||
            !is_within(presses.last(sequence.combo.size).front().at, presses.back().at,
                       sequence.window))
            return false;
        // Presses that have completed it once do not count again.
        for (std::size_t back = 1; back < sequence.combo.size; ++back) {
            const Presses earlier = presses.first(presses.size() - back);
            if ((earlier.back().ended_sequences & mark_of(sequence)) &&
                is_spelled(sequence, earlier))
                return false;
        }
        return true;
    }

    static void take(const ComboListener& sequence, Presses presses) noexcept {
        presses.back().ended_sequences |= mark_of(sequence);
        input_of(sequence).take(presses.back());
    }
};

struct Chord {
    /// The member's press that was down at the last one, or null.
    static Press* press_of(const InputChannel& input, ActionId member, Presses presses) noexcept {
        for (std::size_t back = 0; back < presses.size(); ++back) {
            if (Press& press = presses[presses.size() - 1 - back]; input.action_of(press) == member)
                return press.held_through >= back ? &press : nullptr;
        }
        return nullptr;
    }

    static bool is_completed(const ComboListener& chord, Presses presses) noexcept {
        return is_member(chord, input_of(chord).action_of(presses.back())) &&
               std::ranges::all_of(combo_of(chord), [&](ActionId member) {
                   const Press* press = press_of(input_of(chord), member, presses);
                   return press && is_within(press->at, presses.back().at, chord.window);
               });
    }

    /// Takes the presses of the tick that completed it.
    static void take(const ComboListener& chord, Presses presses) noexcept {
        for (const ActionId member : combo_of(chord)) {
            if (Press* press = press_of(input_of(chord), member, presses);
                press && press->at.tick == presses.back().at.tick)
                input_of(chord).take(*press);
        }
    }
};

/// Which members were pressed in time, and not released since: a bit for each.
unsigned members_in_time(const ComboListener& chord) noexcept {
    const InputChannel& input = input_of(chord);
    unsigned members = 0;
    for (std::size_t index = 0; index < chord.combo.size; ++index) {
        const Seen& seen = input.seen(chord.combo.actions[index]);
        members |=
            seen.press_held && is_within(seen.pressed, input.now(), chord.window) ? 1U << index : 0;
    }
    return members;
}

/// Whether the presses that are queued will complete the chord while `id` is still down.
bool is_about_to_complete(const ComboListener& chord, ActionId id, unsigned members) noexcept {
    const InputChannel& input = input_of(chord);
    for (const LevelChange& change : input.queued()) {
        const ActionId changed = input.actions[change.index].id;
        if (change.edge == Edge::release && changed == id)
            return false;
        for (std::size_t index = 0; index < chord.combo.size; ++index) {
            if (chord.combo.actions[index] == changed && change.edge != Edge::none)
                members =
                    change.edge == Edge::press ? members | 1U << index : members & ~(1U << index);
        }
        if (members + 1 == 1U << chord.combo.size)
            return true;
    }
    return false;
}

Verdict judge_chord(InputListener& listener, ActionId id) {
    const auto& chord = static_cast<ComboListener&>(listener);
    if (!is_member(chord, id))
        return Verdict::decline;
    // This goes by what is down and not by the history, since a key may be held for more presses
    // than the history has.
    const unsigned members = members_in_time(chord);
    if (members + 1 != 1U << chord.combo.size)
        return is_about_to_complete(chord, id, members) && is_wanted(listener) ? Verdict::block
                                                                               : Verdict::decline;
    if (!is_wanted(listener))
        return Verdict::decline;
    Chord::take(chord, input_of(chord).history());
    return Verdict::take;
}

/// Takes the combo that `presses` end with, if they do.
template <class Combo>
bool take_if_completed(ComboListener& listener, Presses presses) {
    if (presses.empty() || !Combo::is_completed(listener, presses) || !is_wanted(listener))
        return false;
    // The predicate may have cleared the input.
    if (!input_of(listener).history().empty())
        Combo::take(listener, presses);
    return true;
}

Verdict judge_sequence(InputListener& listener, ActionId) {
    return take_if_completed<Sequence>(static_cast<ComboListener&>(listener),
                                       input_of(listener).history())
               ? Verdict::take
               : Verdict::decline;
}

template <class Combo>
bool take_buffered_combo(InputListener& waiting) {
    auto& listener = static_cast<ComboListener&>(waiting);
    InputChannel& input = input_of(listener);
    // Oldest first, as a wait that was listening would have met them. The predicate may clear the
    // history, so it is read again each time.
    for (std::size_t count = 1; count <= input.history().size(); ++count) {
        const Presses presses = input.history().first(count);
        if (input.is_recent(presses.back().at, listener.buffer) && !presses.back().taken &&
            take_if_completed<Combo>(listener, presses))
            return true;
    }
    return false;
}

WaitDescription describe_combo(const MachineData&, const Wait& wait) {
    const auto& listener = static_cast<const ComboListener&>(wait);
    return describe_actions(listener, combo_of(listener));
}

} // namespace

const WaitType wait_types::chord =
    for_press<ComboListener, judge_chord, take_buffered_combo<Chord>>(
        {.name = "chord", .describe = describe_combo});
const WaitType wait_types::sequence =
    for_press<ComboListener, judge_sequence, take_buffered_combo<Sequence>>(
        {.name = "sequence", .describe = describe_combo});

} // namespace costate::detail
