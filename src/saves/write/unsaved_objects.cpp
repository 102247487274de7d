#include "saves/write/unsaved_objects.hpp"

#include "saves/objects.hpp"
#include "saves/problems.hpp"

#include <costate/stopwatch.hpp>

#include <fmt/format.h>

namespace costate::detail {
namespace {

[[noreturn]] void refuse_unsaved(const NameTable& names, ValueKind kind, std::string_view label) {
    refuse_save(
        fmt::format("{} {}{} is not in the save, so a load would lose what it holds. Add it {}, or "
                    "leave it out on purpose with saves.ignore",
                    kind == ValueKind::input ? "an" : "a", word_for(kind),
                    label.empty() ? "" : fmt::format(" ('{}')", label), names.how_to_add()));
}

void check_roster(const RosterData& roster, const NameTable& names) {
    if (roster.is_saved && names.are_fields)
        return;
    refuse_save(
        fmt::format("a Roster is not in the save, so a load would lose its members and their ids. "
                    "{}, or leave it out on purpose with saves.ignore",
                    names.are_fields ? "Add it to fields" : "Save the game through fields"));
}

} // namespace

void refuse_unsaved_objects(const ValueWriter& values, bool has_restarts) {
    const SchedulerData& scheduler = *values.saves.scheduler;
    SaveIndex& index = *values.index;
    for (const Identity* each = scheduler.objects; each; each = each->links.next) {
        if (!keeps_state(each->kind) || each->is_ignored || index.known_number_of(each->serial) ||
            (each->is_local && has_restarts))
            continue;
        if (each->kind == ValueKind::roster)
            check_roster(*static_cast<const RosterData*>(each->object), values.names);
        else if (!is_channel(each->kind))
            refuse_unsaved(values.names, each->kind, {});
        else if (const ChannelData& channel = channel_at(each->object); !channel.is_orphaned)
            refuse_unsaved(values.names, each->kind,
                           channel.name.empty() ? "" : channel.name.c_str());
    }
    for (const StopwatchPlace* each = scheduler.stopwatches; each; each = each->links.next) {
        const void* address = each->address;
        if (!values.names.find(value_type<Stopwatch>.id, address) &&
            !values.saves.ignored_stopwatches.contains(address) &&
            !index.is_owned_by_frame(address))
            refuse_unsaved(values.names, ValueKind::stopwatch, {});
    }
}

} // namespace costate::detail
