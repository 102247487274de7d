#include "machine/guards.hpp"

#include "machine/tree.hpp"

namespace costate::detail {
namespace {

Node& last_leaf(Node& top) noexcept {
    Node* node = &top;
    while (Node* child = last_child(*node))
        node = child;
    return *node;
}

} // namespace

GuardList* guards_of(const Node& node) noexcept {
    KeepAlive* kept = is_frame(node) ? static_cast<const Frame&>(node).kept : nullptr;
    while (kept && kept->role != KeepAlive::Role::guards)
        kept = kept->next;
    return static_cast<GuardList*>(kept);
}

void switch_guards(Node& node, bool on) noexcept {
    const GuardList* list = guards_of(node);
    const auto first = [&] { return !list ? nullptr : on ? list->oldest : list->newest; };
    for (Guard* guard = first(); guard;) {
        if (!guard->switched || guard->is_on == on) {
            guard = on ? guard->newer : guard->older;
            continue;
        }
        guard->is_on = on;
        guard->switched(*guard);
        // That may have destroyed any of them.
        guard = first();
    }
}

GuardList::~GuardList() {
    for (Guard* guard = oldest; guard; guard = guard->newer)
        guard->list = nullptr;
}

GuardList& need_guards(Frame& frame) {
    if (GuardList* list = guards_of(frame))
        return *list;
    auto* list = new GuardList{frame};
    list->next = std::exchange(frame.kept, list);
    return *list;
}

void switch_guards_off(Frame& top) noexcept {
    for (Node* node = &last_leaf(top);;) {
        switch_guards(*node, false);
        if (node == &top)
            return;
        const std::uint32_t index = is_frame(*node) ? 0 : static_cast<Wait*>(node)->index;
        node = index > 0 ? &last_leaf(*static_cast<Group*>(node->parent)->branches[index - 1])
                         : node->parent;
    }
}

void switch_guards_on(Frame& top) noexcept {
    for_each_node(&top, [](Node& node) { switch_guards(node, true); });
}

} // namespace costate::detail
