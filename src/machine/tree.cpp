#include "machine/tree.hpp"

#include <array>

namespace costate::detail {

Frame* innermost_state(const MachineData& machine) noexcept {
    Frame* state = machine.root;
    while (Node* inner = state ? find_node(first_child(*state), is_started_state) : nullptr)
        state = static_cast<Frame*>(inner);
    return state;
}

Place place_under(Node* holder) noexcept {
    Place place;
    for (Node* node = holder; node; node = node->parent) {
        if (node->kind == NodeKind::state) {
            if (place.depth++ == 0)
                place.parent = static_cast<Frame*>(node)->function;
        } else if (place.depth == 0 && node->parent->kind == NodeKind::all) {
            // The branches of an inner `all` vary first, so that no two regions share a number.
            const auto& group = static_cast<Group&>(*node->parent);
            place.region = static_cast<int>(static_cast<std::uint32_t>(place.region) * group.size +
                                            static_cast<Wait*>(node)->index);
        }
    }
    return place;
}

std::string_view plain_name(const char* function) noexcept {
    const std::string_view name = function ? function : "";
    return name.starts_with("operator") && name.find("()") != std::string_view::npos
               ? "lambda"
               : name.substr(0, name.find('<'));
}

std::string_view name_of(const MachineData& machine) noexcept {
    return machine.owns_name ? machine.name : plain_name(machine.name);
}

std::string_view name_of(Label label) noexcept {
    static constexpr auto names = std::to_array<std::string_view>(
        {"at once",     "never",      "after",      "over",     "next_frame", "frames",
         "next_update", "each_frame", "until",      "finished", "stopwatch",  "signal",
         "pressed",     "released",   "until_down", "until_up", "chord",      "sequence",
         "mute",        "resumable",  "on",         "race",     "within",     "all",
         "spawn",       "go",         "push",       "stop",     "fault"});
    static_assert(names.size() == static_cast<std::size_t>(Label::fault) + 1);
    return names[static_cast<std::size_t>(label)];
}

Site site_of(Node& node) noexcept {
    const Frame& frame = frame_at(node);
    return {plain_name(state_at(node).function), frame.file, frame.line};
}

Site site_of(const MachineData& machine) noexcept {
    Node* node =
        find_node(machine.root, [](Node& each) { return each.progress == Progress::running; });
    if (!node)
        node = innermost_state(machine);
    return node ? site_of(*node) : Site{};
}

} // namespace costate::detail
