#include "saves/write/data_writer.hpp"

#include "saves/problems.hpp"
#include "saves/replay/value_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace costate::detail {

DataWriter::DataWriter(ValueWriter& values)
    : stopwatches(*values.saves.scheduler), values_(values), game_(*values.saves.game) {
    for (Holder* holder : game_.present_holders()) {
        const Version& present = game_.refresh(*holder);
        holders_[add_holder(*holder)].second.push_back(&present);
    }
    values.index->for_each_frame([this](const Frame& frame) {
        const Pasts* pasts = frame.recorded ? pasts_of(history_of(frame)) : nullptr;
        if (!pasts)
            return;
        for (const Stretch& stretch : pasts->stretches)
            stamps_.push_back(stretch.stamp);
        for (const PastEntry& entry : pasts->entries) {
            std::vector<const Version*>& versions =
                holders_[add_holder(entry.version->holder)].second;
            versions.push_back(entry.version);
            if (entry.before)
                versions.push_back(entry.before);
        }
    });
    std::ranges::sort(stamps_);
    stamps_.erase(std::unique(stamps_.begin(), stamps_.end()), stamps_.end());
    write_new_holders();
}

std::size_t DataWriter::add_holder(Holder& holder) {
    if (const auto place = look_up(places_, &holder))
        return *place;
    if (holder.roster)
        add_holder(owner_of(*holder.roster));
    holders_.push_back({&holder, {}});
    return places_[&holder] = holders_.size() - 1;
}

void DataWriter::write_new_holders() {
    while (written_.size() < holders_.size()) {
        auto& [holder, versions] = holders_[written_.size()];
        written_.push_back(write_holder(*holder, versions));
    }
}

Json DataWriter::write_holder(Holder& holder, std::vector<const Version*>& versions) {
    std::ranges::sort(versions, std::greater<>{}, &Version::stamp);
    versions.erase(std::unique(versions.begin(), versions.end()), versions.end());
    Json::object_t json;
    if (holder.roster) {
        json.emplace("id", holder.id);
        json.emplace("roster", owner_of(*holder.roster).key_of(holder.roster->field));
    }
    bool is_gone = false;
    for (const Holder* each = &holder; each->roster; each = &owner_of(*each->roster))
        is_gone = is_gone || !each->is_present();
    add_flag(json, "gone", is_gone);

    ++version_count_;
    Json::object_t latest;
    const Version* newer = nullptr;
    for (const Version* version : versions) {
        Json::object_t changes;
        for (std::size_t index = 0; const LayoutEntry& entry : holder.layout->entries) {
            const void* value = entry.data ? version->value_of(entry) : nullptr;
            const void* next = value && newer ? newer->value_of(entry) : nullptr;
            if (value != next && !(next && entry.data->is_same(value, next))) {
                Json written = write_field(holder, index, value);
                if (!next || written != latest[entry.key])
                    changes.emplace(entry.key, latest[entry.key] = std::move(written));
            } else if (entry.members && !newer) {
                changes.emplace(entry.key, "Roster");
            }
            ++index;
        }
        if (!newer) {
            json.emplace("fields", std::move(changes));
        } else if (!changes.empty()) {
            json["earlier"].push_back(std::move(changes));
            ++version_count_;
        }
        numbers_.emplace(version, version_count_ - 1);
        newer = version;
    }
    return json;
}

Json DataWriter::write_field(const Holder& holder, std::size_t index, const void* value) {
    const ValueType& type = *holder.layout->entries[index].type;
    values_.failure.clear();
    Json json = values_.value(type, value);
    if (!values_.failure.empty()) {
        refuse_save(
            fmt::format("the field '{}' could not be turned into JSON. Mend the to_json of {}",
                        holder.key_of(index), type_name(type.id)));
    }
    if (!ValueReader{values_.saves.catalogue, values_.names, nullptr}
             .read_value(type, json)
             .get()) {
        refuse_save(fmt::format("the field '{}' could not be read back. Make the from_json of {} "
                                "accept what its to_json gives",
                                holder.key_of(index), type_name(type.id)));
    }
    return json;
}

void DataWriter::write_past(const Pasts& pasts, std::size_t place, Json::object_t& step) const {
    const Stretch& stretch = pasts.stretches[place];
    const std::size_t end = place + 1 < pasts.stretches.size()
                                ? pasts.stretches[place + 1].first_entry
                                : pasts.entries.size();
    step.emplace("at", std::ranges::upper_bound(stamps_, stretch.stamp) - stamps_.begin());
    const PastEntry* last_call = nullptr;
    for (const PastEntry& entry :
         std::span{pasts.entries.begin(), end}.subspan(stretch.first_entry)) {
        const std::int64_t number = numbers_.at(entry.version);
        const std::int64_t written = entry.is_present ? number : ~number;
        if (entry.nth == 0) {
            step["past"].push_back(written);
            continue;
        }
        if (entry.before && numbers_.at(entry.before) == number &&
            entry.was_present == entry.is_present)
            continue;
        const auto kind = static_cast<std::size_t>(entry.call);
        if (!last_call || last_call->call != entry.call || last_call->nth != entry.nth)
            step["calls"].push_back(
                {{"call", call_words[kind]}, {"nth", entry.nth}, {"of", stretch.calls[kind]}});
        step["calls"].back()["past"].push_back(written);
        last_call = &entry;
    }
}

Json DataWriter::finish() {
    for (Holder* holder : values_.index->gone_members)
        add_holder(*holder);
    write_new_holders();
    return std::move(written_);
}

} // namespace costate::detail
