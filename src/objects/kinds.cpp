#include "objects/kinds.hpp"

#include "waits/wait_type.hpp"

#include <costate/detail/claim.hpp>
#include <costate/detail/input_channel.hpp>
#include <costate/detail/property_wait.hpp>

namespace costate::detail {
namespace {

// The runner itself acts on inner nodes, so these have only names and sizes.
constexpr WaitType call_type{"finished", "call", sizeof(Call)};
constexpr WaitType resumable_type{"resumable", nullptr, sizeof(ResumableCall)};
constexpr WaitType on_type{"on", nullptr, sizeof(On)};
constexpr WaitType race_type{"race", nullptr, sizeof(Group)};
constexpr WaitType within_type{"within", nullptr, sizeof(Group)};
constexpr WaitType all_type{"all", nullptr, sizeof(Group)};

// A switch, so that the compiler names a kind that is missing.
constexpr const WaitType* find_type(WaitKind kind) noexcept {
    // clang-format off
    switch (kind) {
    case WaitKind::never: return &wait_types::never;
    case WaitKind::after: return &wait_types::after;
    case WaitKind::over: return &wait_types::over;
    case WaitKind::next_frame: return &wait_types::next_frame;
    case WaitKind::frames: return &wait_types::frames;
    case WaitKind::next_update: return &wait_types::next_update;
    case WaitKind::each_frame: return &wait_types::each_frame;
    case WaitKind::ending_each_frame: return &wait_types::ending_each_frame;
    case WaitKind::until: return &wait_types::until;
    case WaitKind::labelled_over: return &wait_types::labelled_over;
    case WaitKind::labelled_each_frame: return &wait_types::labelled_each_frame;
    case WaitKind::labelled_until: return &wait_types::labelled_until;
    case WaitKind::labelled_ending_each_frame: return &wait_types::labelled_ending_each_frame;
    case WaitKind::finished: return &wait_types::finished;
    case WaitKind::stopwatch: return &wait_types::stopwatch;
    case WaitKind::signal: return &wait_types::signal;
    case WaitKind::pressed: return &wait_types::pressed;
    case WaitKind::released: return &wait_types::released;
    case WaitKind::until_down: return &wait_types::until_down;
    case WaitKind::until_up: return &wait_types::until_up;
    case WaitKind::chord: return &wait_types::chord;
    case WaitKind::sequence: return &wait_types::sequence;
    case WaitKind::mute: return &wait_types::mute;
    case WaitKind::mailbox: return &wait_types::mailbox;
    case WaitKind::acquire: return &wait_types::acquire;
    case WaitKind::property_until: return &wait_types::property_until;
    case WaitKind::until_equal: return &wait_types::until_equal;
    case WaitKind::call: return &call_type;
    case WaitKind::resumable: return &resumable_type;
    case WaitKind::on: return &on_type;
    case WaitKind::race: return &race_type;
    case WaitKind::within: return &within_type;
    case WaitKind::all: return &all_type;
    case WaitKind::count: break;
    }
    // clang-format on
    return nullptr;
}

} // namespace

constinit const WaitTypeTable wait_type_table = [] {
    WaitTypeTable table{};
    for (std::size_t kind = 0; kind < table.size(); ++kind)
        table[kind] = find_type(static_cast<WaitKind>(kind));
    return table;
}();
COSTATE_SHARE_VARIABLE(wait_type_table)

std::string handle_name(ValueKind kind) {
    const std::string_view word = kind < ValueKind::wait ? word_for(kind) : "wait";
    return (word.starts_with('I') ? "an " : "a ") + std::string{word};
}

Owned<Channel> make_blank(ValueKind kind, SchedulerData& scheduler) {
    constexpr auto no_value = [](void*) -> Event* {
        return new PropertyChange{sizeof(PropertyChange), 0};
    };
    // clang-format off
    switch (kind) {
    case ValueKind::input: return Owned{make_input(scheduler)};
    case ValueKind::mailbox: return Owned{make_mailbox(scheduler)};
    case ValueKind::semaphore: return Owned{make_semaphore(scheduler, 0)};
    case ValueKind::property: return Owned{make_property(scheduler, no_value, nullptr)};
    case ValueKind::signal: return Owned{make_channel(scheduler)};
    default: raise({}, "internal error: make_blank lacks a kind of object");
    }
    // clang-format on
}

void refuse_moved(ValueKind kind) {
    refuse(handle_name(kind) +
           " is used after it has been moved from. Use the one that it was moved to");
}

void refuse_moved_channel() {
    refuse("this Signal or Input has been moved from. Use the one that it was moved to");
}

} // namespace costate::detail
