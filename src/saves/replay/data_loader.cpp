#include "saves/replay/data_loader.hpp"

#include "saves/problems.hpp"
#include "saves/replay/value_reader.hpp"

#include <fmt/format.h>

namespace costate::detail {

void DataLoader::read(const SavedData& data, const Catalogue& catalogue, NameTable& names) {
    for (Holder* holder : game_.present_holders())
        old_data_.emplace_back(holder->share(), game_.copy_data(*holder));
    const std::vector<Holder*> holders = members.stage(data, names);
    const ArenaScope outside{nullptr};
    versions_.reserve(data.version_count);
    for (std::size_t place = 0; place < holders.size(); ++place)
        read_holder(data.holders[place], *holders[place], catalogue, names);
}

void DataLoader::read_holder(const SavedHolder& saved, Holder& holder, const Catalogue& catalogue,
                             const NameTable& names) {
    ValueReader reader{catalogue, names, nullptr};
    const std::vector<LayoutEntry>& entries = holder.layout->entries;
    std::vector<const void*> values(entries.size());
    newest_.push_back(versions_.size());
    for (const Json* version : saved.versions) {
        for (std::size_t index = 0; index < entries.size(); ++index) {
            if (!entries[index].data)
                continue;
            if (const auto json = version->find(entries[index].key); json != version->end()) {
                const Boxed& box =
                    boxes_.emplace_back(reader.read_value(*entries[index].type, *json));
                if (!box.get())
                    refuse_load(
                        fmt::format("the field '{}' has {}", holder.key_of(index), reader.failure));
                values[index] = box->value;
            } else if (!values[index]) {
                values[index] = first_value(holder, index);
            }
        }
        versions_.push_back({&holder, values});
    }
    made_with_.clear();
}

// A patch has added the field.
const void* DataLoader::first_value(Holder& holder, std::size_t index) {
    const auto first = game_.first_data.find(holder.id);
    if (first != game_.first_data.end() && holder.is_present())
        return first->second[index]->value;
    if (made_with_.empty())
        made_with_ = game_.copy_data(holder);
    return boxes_.emplace_back(std::move(made_with_[index]))->value;
}

void DataLoader::undo() {
    members.unstage();
    DisplacedStorage displaced;
    for (const auto& [holder, copies] : old_data_) {
        Values values{holder.get(), {}};
        for (const Boxed& copy : copies)
            values.by_entry.push_back(copy.get() ? copy->value : nullptr);
        assign(values, displaced);
    }
}

void DataLoader::assign(const Values& values, Displaced& displaced) {
    if (!values.holder->object || game_.is_closed())
        return;
    game_.touch(*values.holder);
    const UnrecordedScope unrecorded;
    const std::span<void* const> addresses = game_.locate(*values.holder);
    for (std::size_t index = 0; index < addresses.size(); ++index) {
        if (const void* value = values.by_entry[index])
            values.holder->layout->entries[index].data->assign(addresses[index], value, displaced);
    }
}

void DataLoader::make_room(DisplacedStorage& displaced) {
    old_data_.clear();
    for (const Values& values : versions_)
        assign(values, displaced);
    put_back_saved(displaced);
    displaced.clear();
}

void DataLoader::hide_recalled() noexcept {
    for (Holder* holder : members.changed) {
        holder->is_recalled = false;
        show(*holder, false);
    }
    members.changed.clear();
}

void DataLoader::begin_stretch(const SavedPast& past, Displaced& displaced) {
    if (!std::exchange(is_in_past_, true)) {
        for (const std::size_t number : newest_)
            members.changed.push_back(versions_[number].holder);
    }
    hide_recalled();
    put_back(past, displaced);
}

void DataLoader::put_back(const SavedPast& past, Displaced& displaced) {
    for (const auto& [number, is_present] : past) {
        Holder& holder = *versions_[number].holder;
        assign(versions_[number], displaced);
        members.changed.push_back(&holder);
        holder.is_recalled = true;
        show(holder, is_present);
    }
}

void DataLoader::leave_pasts(Displaced& displaced) {
    if (is_in_past_)
        put_back_saved(displaced);
}

void DataLoader::put_back_saved(Displaced& displaced) {
    is_in_past_ = false;
    hide_recalled();
    members.show_saved();
    for (const std::size_t number : newest_)
        assign(versions_[number], displaced);
}

} // namespace costate::detail
