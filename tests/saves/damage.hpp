#pragma once

// Damages real saves, and checks what a load makes of them. The fuzzer and the tests share it.

#include "random_game.hpp"

#include <limits>
#include <map>

namespace random_game {

struct Spotted {
    Json* value;
    /// That of the nearest member that it is, or is in.
    std::string_view key;
};

inline void collect(Json& json, std::string_view key, std::vector<Spotted>& all) {
    all.push_back({&json, key});
    if (auto* members = json.get_ptr<Json::object_t*>()) {
        for (auto& [name, member] : *members)
            collect(member, name, all);
    } else if (auto* items = json.get_ptr<Json::array_t*>()) {
        for (Json& item : *items)
            collect(item, key, all);
    }
}

/// Makes one change. Most keep the shape of the format, so that they get past its first checks.
inline void damage(Json& doc, Random& random) {
    static const Json odd = Json::parse(R"([null, true, false, 0, 1, 2, -1, 0.5, 1e308, 1e-300,
        4611686018427387903, 9223372036854775807, 18446744073709551615, 2147483647, "", "nan", [],
        {}, "unstarted", "entered", "yielded", "exited", "returned"])");
    static const Json members = Json::parse(R"([{"halted": true}, {"pause": true}, {"speed": 1e300},
        {"ending": null}, {"ended": null}, {"attached": true}, {"restart": "too_long"},
        {"status": "entered"}, {"status": "yielded"}, {"status": "returned"}, {"first": true},
        {"guards_off": true}, {"checkpoint": true}, {"machine": 1}, {"object": 18}, {"group": 8},
        {"gone": true}, {"past": [0, -2]}, {"earlier": [{}]}, {"at": 1}, {"roster": "units"},
        {"calls": [{"call": "go", "nth": 1, "of": 1, "past": [1]}]},
        {"clock": {"since": 4611686018427387903, "reading": 9223372036854775807}}])");
    std::vector<Spotted> all;
    collect(doc, {}, all);
    // Each key is as likely as any other, though some are far more common.
    std::map<std::string_view, std::vector<Json*>> by_key;
    for (const auto& [value, key] : all)
        by_key[key].push_back(value);
    auto& alike = std::next(by_key.begin(), random.below(static_cast<int>(by_key.size())))->second;
    Json& value = *random.pick(alike);
    const auto any_item = [&] {
        return std::next(value.begin(), random.below(static_cast<int>(value.size())));
    };

    const int kind = random.below(10);
    if (kind < 3) {
        value = Json(*random.pick(alike));
    } else if (kind == 3) {
        Json other = random.pick(odd);
        value = std::move(other);
    } else if (value.is_number_integer()) {
        const std::array<Word, 4> steps{1, ~Word{0}, 1'000'000, random.next() % 8};
        value = kind < 8 ? value.get<Word>() + random.pick(steps)
                         : Word{std::numeric_limits<std::int64_t>::max()} >> random.below(3);
    } else if (value.is_boolean()) {
        value = !value.get<bool>();
    } else if (value.is_structured() && !value.empty() && kind < 7) {
        value.erase(any_item());
    } else if (value.is_array() && !value.empty()) {
        const Json item = *any_item();
        value.insert(any_item(), item);
    } else if (value.is_object()) {
        value.update(random.pick(members));
    } else {
        value = Json(*random.pick(all).value);
    }
}

inline bool is_refusal(const Error& error) {
    const std::string_view text = error.what();
    return text.starts_with("costate: save was refused: ") ||
           text.starts_with("costate: load was refused: ");
}

/// Whether it is a refusal that only the replay could find, and that has stopped all machines.
inline bool is_late_refusal(const Error& error) {
    return std::string_view{error.what()}.starts_with("costate: load has failed");
}

/// Saves, and loads that. Damage can make a game that is refused, but no other error may come.
inline bool survives_saving(Play& play, bool loads = true) {
    try {
        const Json doc = play.save();
        if (loads)
            play.saves().load(doc);
    } catch (const Error& error) {
        return is_refusal(error) || is_late_refusal(error);
    }
    return true;
}

/// Loads `doc` into a running game. Returns the rule that this has broken, or null.
inline const char* try_load(Play& play, const Json& doc, bool* was_accepted = nullptr) {
    const std::string outlook = play.outlook();
    const Json before = play.save();
    try {
        play.saves().load(doc);
    } catch (const Error& error) {
        if (is_refusal(error)) {
            return play.outlook() == outlook && play.save() == before ? nullptr
                                                                      : "a refusal changes nothing";
        }
        if (!is_late_refusal(error))
            return "a load throws only refusals";
        play.run(1);
        play.saves().load(before);
        return play.outlook() == outlook ? nullptr : "a whole save loads after a failure";
    }
    if (was_accepted)
        *was_accepted = true;
    static_cast<void>(play.outlook());
    bool survives = survives_saving(play, false);
    play.run(2);
    survives = survives && survives_saving(play);
    play.run(2);
    return survives ? nullptr : "a game that was loaded saves, or is refused";
}

} // namespace random_game
