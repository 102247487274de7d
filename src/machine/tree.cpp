#include "machine/tree.hpp"

namespace costate::detail {

bool follows_cousin(const Node& node, const Node& other) noexcept {
    const auto depth_of = [](const Node* at) {
        int depth = 0;
        while ((at = at->parent))
            ++depth;
        return depth;
    };
    // An `on` stands where its trigger does.
    const Node* later = node.parent && node.parent->kind == NodeKind::on ? node.parent : &node;
    const Node* earlier =
        other.parent && other.parent->kind == NodeKind::on ? other.parent : &other;
    if (later->parent != earlier->parent) {
        int difference = depth_of(later) - depth_of(earlier);
        for (; difference > 0; --difference)
            later = later->parent;
        for (; difference < 0; ++difference)
            earlier = earlier->parent;
        while (later->parent != earlier->parent) {
            later = later->parent;
            earlier = earlier->parent;
        }
    }
    return later != earlier &&
           static_cast<const Wait*>(later)->index > static_cast<const Wait*>(earlier)->index;
}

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
            if (place.depth++ == 0) {
                place.parent = static_cast<Frame*>(node)->function;
                place.parent_source = static_cast<Frame*>(node)->source;
            }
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

Site site_of(Node& node) noexcept {
    const Frame& frame = frame_at(node);
    return {plain_name(state_at(node).function), frame.source.file_name(), frame.line};
}

Site site_of(const MachineData& machine) noexcept {
    Node* node =
        find_node(machine.root, [](Node& each) { return each.progress == Progress::running; });
    if (!node)
        node = innermost_state(machine);
    return node ? site_of(*node) : Site{};
}

} // namespace costate::detail
