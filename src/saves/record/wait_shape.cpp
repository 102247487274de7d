#include "saves/record/wait_shape.hpp"

#include "machine/tree.hpp"

#include <string_view>

namespace costate::detail {
namespace {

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
    const WaitType& type = type_of(kind);
    text += type.saved_name ? type.saved_name : type.name;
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

} // namespace costate::detail
