#include "saves/data/holder.hpp"

#include "base/utf8.hpp"
#include "schedule/rewind_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace costate::detail {

void Layout::add(LayoutEntry entry) {
    if (!is_utf8(entry.key))
        refuse("fields gave a key that is not UTF-8. Use plain text");
    if (entry.data && entry.data->is_small) {
        const std::size_t alignment = entry.data->alignment;
        entry.slot = (small_bytes + alignment - 1) / alignment * alignment;
        small_bytes = entry.slot + entry.data->size;
    } else if (entry.data) {
        entry.slot = large_fields++;
    }
    if (std::ranges::count(entries, entry.key, &LayoutEntry::key) > 0)
        refuse(fmt::format("fields gave the key '{}' twice. Give each field a key of its own",
                           entry.key));
    entries.push_back(std::move(entry));
}

Holder::Holder(MemberHeader& member) noexcept
    : object(member_of(member)), roster(&member.roster()), id(member.id) {
    ++roster->references;
}

void Holder::release() noexcept {
    if (--references_ > 0)
        return;
    const Owned<RosterIndex> share{roster};
    delete this;
}

void Holder::forget_object() noexcept {
    object = nullptr;
    if (lost)
        *lost = true;
    if (latest)
        drop(*std::exchange(latest, nullptr));
    release();
}

std::string Holder::key() const {
    return roster ? fmt::format("{}/{}", owner_of(*roster).key_of(roster->field), id) : "";
}

std::string Holder::key_of(std::size_t entry) const {
    const std::string& own = layout->entries[entry].key;
    return !roster ? own : own.empty() ? key() : key() + '/' + own;
}

struct Version::Shared {
    std::size_t references;
    Box* box;
};

Version::Shared** Version::large_values() const noexcept {
    return reinterpret_cast<Shared**>(const_cast<Version*>(this) + 1);
}

std::byte* Version::small_values() const noexcept {
    return reinterpret_cast<std::byte*>(large_values() + large_fields_);
}

const void* Version::value_of(const LayoutEntry& entry) const noexcept {
    return entry.data->is_small ? small_values() + entry.slot
                                : large_values()[entry.slot]->box->value;
}

Version& Version::refresh(Holder& holder, std::span<void* const> addresses) {
    const Layout& layout = *holder.layout;
    const Version* old = holder.latest;
    const auto is_same = [&](std::size_t index) {
        const LayoutEntry& entry = layout.entries[index];
        return !entry.data || (old && entry.data->is_same(addresses[index], old->value_of(entry)));
    };
    std::size_t changed = 0;
    while (changed < addresses.size() && is_same(changed))
        ++changed;
    if (old && changed == addresses.size())
        return *holder.latest;

    SchedulerData& scheduler = scheduler_of(&holder);
    void* block = scheduler.allocate(sizeof(Version) + layout.large_fields * sizeof(void*) +
                                     layout.small_bytes);
    Owned<Version> version{::new (block) Version{holder, ++scheduler.last_serial}};
    std::fill_n(version->large_values(), layout.large_fields, nullptr);
    for (std::size_t index = 0; index < addresses.size(); ++index) {
        const LayoutEntry& entry = layout.entries[index];
        if (!entry.data)
            continue;
        if (entry.data->is_small) {
            std::memcpy(version->small_values() + entry.slot, addresses[index], entry.data->size);
            continue;
        }
        Shared*& shared = version->large_values()[entry.slot];
        if (old && (index < changed || (index > changed && is_same(index)))) {
            shared = old->large_values()[entry.slot];
        } else {
            // A rewind takes back only what is in the arena.
            Boxed copy{entry.data->copy(addresses[index],
                                        scheduler.rewind ? &scheduler.rewind->resource : nullptr)};
            shared = &make_in<Shared>(scheduler);
            shared->box = copy.release();
        }
        ++shared->references;
    }
    const Owned<Version> replaced{std::exchange(holder.latest, version.release())};
    return *holder.latest;
}

void drop(Version& version) noexcept {
    if (--version.references_ > 0)
        return;
    for (Version::Shared* shared : std::span{version.large_values(), version.large_fields_}) {
        if (shared && --shared->references == 0) {
            drop(*shared->box);
            Arena::deallocate(shared);
        }
    }
    const Owned<Holder> holder{&version.holder};
    Arena::deallocate(&version);
}

} // namespace costate::detail
