#include "saves/check/saved_data.hpp"

#include <unordered_set>

namespace costate::detail {

SavedData read_data(const Json& doc) {
    const Field save{&doc, "save"};
    const Field holders = save["data"];
    if (holders.items().empty())
        holders.refuse("a list that begins with the game");
    SavedData data;
    const std::int64_t last_id = save["last_member"].integer(0, first_ghost_id / 2);
    data.last_member = static_cast<std::uint64_t>(last_id);
    std::unordered_set<std::uint64_t> ids;
    for (const Json& item : holders.items()) {
        const Field json = holders.item(item);
        SavedHolder& holder = data.holders.emplace_back();
        if (data.holders.size() > 1) {
            holder.is_gone = json["gone"].flag();
            // One that only a replay has made has no id of the game's.
            holder.id = static_cast<std::uint64_t>(
                json["id"].integer(1, holder.is_gone ? largest_count : last_id));
            holder.roster = json["roster"].text();
            if (!ids.insert(holder.id).second)
                json["id"].refuse("an id that only this member has");
        }
        if (!json["fields"].json().is_object() && (json["fields"] || !holder.is_gone))
            json["fields"].refuse("an object");
        holder.versions.push_back(&json["fields"].json());
        for (const Json& earlier : json["earlier"].items()) {
            if (!earlier.is_object())
                json["earlier"].refuse("a list of objects");
            holder.versions.push_back(&earlier);
        }
        data.version_count += holder.versions.size();
    }
    return data;
}

SavedPast read_past(const Field& json, std::size_t version_count) {
    const auto count = static_cast<std::int64_t>(version_count);
    SavedPast past;
    past.reserve(json.items().size());
    for (const Json& item : json.items()) {
        const std::int64_t number = json.item(item).integer(-count, count - 1);
        past.push_back({static_cast<std::size_t>(number < 0 ? ~number : number), number >= 0});
    }
    return past;
}

} // namespace costate::detail
