#include "saves/record/wait_shape.hpp"

#include "machine/tree.hpp"
#include "saves/hash.hpp"

#include <string_view>

namespace costate::detail {
namespace {

bool has_parts(WaitKind kind) noexcept {
    return kind == WaitKind::on || kind == WaitKind::race || kind == WaitKind::within ||
           kind == WaitKind::all;
}

struct Digester {
    void add_argument(const ValueType& type, const void* value, bool is_own) noexcept {
        std::string_view bytes;
        if (type.kind == ValueKind::string)
            bytes = *static_cast<const std::string*>(value);
        else if (type.kind == ValueKind::string_view)
            bytes = *static_cast<const std::string_view*>(value);
        else if (type.kind == ValueKind::c_string && *static_cast<const char* const*>(value))
            bytes = *static_cast<const char* const*>(value);
        else if (type.kind != ValueKind::other && type.size > 0 && is_own)
            return add_number(type, value);
        else
            return;
        text = mixed(text, hash_of_text(bytes));
        all = mixed(all, hash_of_text(bytes));
    }

    /// Its size may differ between platforms.
    void add_number(const ValueType& type, const void* value) noexcept {
        std::uint64_t bits = 0;
        std::memcpy(&bits, value, type.size);
        all = mixed(all, bits);
    }

    void add(const Wait& wait) noexcept {
        if (&wait == left_out)
            return;
        if (type_of(wait).is_timer)
            all = mixed(all,
                        static_cast<std::uint64_t>(static_cast<const Timer&>(wait).length.count()));
        Frame* frame = wait.kind == NodeKind::call ? static_cast<const Call&>(wait).frame : nullptr;
        if (frame && frame->recorded) {
            const History& history = history_of(*frame);
            for (std::size_t index = 0; const ValueType* type = history.parameters[index];
                 ++index) {
                const void* address = parameter_address(history, index);
                add_argument(*type, address, lies_in(address, storage_of(*frame)));
            }
        }
        for (const Wait* part : parts_of(wait))
            add(*part);
    }

    const Wait* left_out;
    std::uint64_t all = 0;
    std::uint64_t text = 0;
};

} // namespace

Digest digest_of(const Wait& wait, const Wait* left_out) noexcept {
    Digester digester{left_out};
    digester.add(wait);
    return {shortened(digester.all), shortened(digester.text)};
}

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
