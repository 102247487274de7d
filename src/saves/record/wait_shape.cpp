#include "saves/record/wait_shape.hpp"

#include "machine/tree.hpp"

#include <costate/detail/claim.hpp>
#include <costate/detail/input_channel.hpp>
#include <costate/detail/property_wait.hpp>
#include <costate/stopwatch.hpp>
#include <costate/waits.hpp>

#include <string_view>

namespace costate::detail {
namespace {

struct KindOfWait {
    /// Part of the format. A label makes no difference, so a patch can add one.
    std::string_view name;
    std::size_t size;
};

// A switch, so that the compiler names a kind that is missing.
constexpr KindOfWait describe_kind(WaitKind kind) noexcept {
    // clang-format off
    switch (kind) {
    case WaitKind::never: return {"never", sizeof(Wait)};
    case WaitKind::after: return {"after", sizeof(Timer)};
    case WaitKind::over:
    case WaitKind::labelled_over: return {"over", sizeof(Tween)};
    case WaitKind::next_frame: return {"next_frame", sizeof(TickCountWait)};
    case WaitKind::frames: return {"frames", sizeof(TickCountWait)};
    case WaitKind::next_update: return {"next_update", sizeof(NextUpdate)};
    case WaitKind::each_frame:
    case WaitKind::labelled_each_frame: return {"each_frame", sizeof(EachFrame)};
    case WaitKind::until:
    case WaitKind::labelled_until: return {"until", sizeof(Condition)};
    case WaitKind::finished: return {"finished", sizeof(Condition)};
    case WaitKind::stopwatch: return {"stopwatch", sizeof(StartStopwatch)};
    case WaitKind::signal: return {"signal", sizeof(Listener)};
    case WaitKind::pressed: return {"pressed", sizeof(InputListener)};
    case WaitKind::released: return {"released", sizeof(InputListener)};
    case WaitKind::until_down: return {"until_down", sizeof(InputListener)};
    case WaitKind::until_up: return {"until_up", sizeof(InputListener)};
    case WaitKind::chord: return {"chord", sizeof(ComboListener)};
    case WaitKind::sequence: return {"sequence", sizeof(ComboListener)};
    case WaitKind::mute: return {"mute", sizeof(InputListener)};
    case WaitKind::mailbox: return {"mailbox", sizeof(ValueClaim)};
    case WaitKind::acquire: return {"acquire", sizeof(PermitClaim)};
    case WaitKind::property_until: return {"property", sizeof(PropertyListener)};
    case WaitKind::until_equal: return {"until_equal", sizeof(PropertyListener)};
    case WaitKind::call: return {"call", sizeof(Call)};
    case WaitKind::resumable: return {"resumable", sizeof(ResumableCall)};
    case WaitKind::on: return {"on", sizeof(On)};
    case WaitKind::race: return {"race", sizeof(Group)};
    case WaitKind::within: return {"within", sizeof(Group)};
    case WaitKind::all: return {"all", sizeof(Group)};
    case WaitKind::count: break;
    }
    // clang-format on
    return {};
}

bool has_parts(WaitKind kind) noexcept {
    return kind == WaitKind::on || kind == WaitKind::race || kind == WaitKind::within ||
           kind == WaitKind::all;
}

} // namespace

void put_shape(Tape& tape, const Wait& wait) {
    tape.put(wait.wait_kind);
    if (wait.wait_kind == WaitKind::call) {
        const Frame* frame = static_cast<const Call&>(wait).frame;
        tape.put(frame ? frame->function : "");
        if (frame && frame->recorded)
            history_of(*frame).is_first_child = true;
    } else if (has_parts(wait.wait_kind)) {
        const std::span<Wait* const> parts = parts_of(wait);
        tape.put(static_cast<std::uint32_t>(parts.size()));
        for (const Wait* part : parts)
            put_shape(tape, *part);
    }
}

void take_shape(TapeReader& tape, std::string& text, const Catalogue* renames) {
    const auto kind = tape.take<WaitKind>();
    text += describe_kind(kind).name;
    if (kind == WaitKind::call) {
        const std::string_view name = plain_name(tape.take<const char*>());
        text.append(":").append(renames ? renames->former_name(name) : name);
    } else if (has_parts(kind)) {
        text += '(';
        for (auto left = tape.take<std::uint32_t>(); left > 0; --left) {
            take_shape(tape, text, renames);
            text += left > 1 ? "," : "";
        }
        text += ')';
    }
}

std::size_t own_size_of(const Wait& wait) noexcept {
    return describe_kind(wait.wait_kind).size;
}

} // namespace costate::detail
