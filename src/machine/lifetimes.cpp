#include "machine/lifetimes.hpp"

#include "machine/frames.hpp"
#include "machine/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace costate::detail {
namespace {

/// The objects that a frame's parameters refer to. A frame with more than four has several of
/// these.
struct Referents final : KeepAlive {
    Referents() noexcept : KeepAlive(Role::referents, sizeof(Referents)) {}

    std::array<Referent, 4> objects;
};

template <class Predicate>
bool any_referent(const Node& node, Predicate matches) noexcept {
    if (!is_frame(node))
        return false;
    for (const KeepAlive* kept = static_cast<const Frame&>(node).kept; kept; kept = kept->next) {
        if (kept->role == KeepAlive::Role::referents &&
            std::ranges::any_of(static_cast<const Referents*>(kept)->objects, matches))
            return true;
    }
    return false;
}

bool refers_into(const Frame& frame, const Referent& storage) noexcept {
    return any_referent(frame,
                        [&](const Referent& object) { return lies_in(object.address, storage); });
}

/// Whether `successor` refers to a local of `frame`, or to something that ends with it.
bool would_dangle(const Frame& successor, Frame& frame, bool hands_over) noexcept {
    for (const KeepAlive* kept = frame.kept; kept; kept = kept->next) {
        const bool lives_on = hands_over && kept->role == KeepAlive::Role::for_successors;
        if (!lives_on && refers_into(successor, {kept, kept->size}))
            return true;
    }
    return refers_into(successor, storage_of(frame));
}

} // namespace

void keep_referents(Frame& frame, const Referent* referents, std::size_t count) {
    // The promise is not whole yet, so if this fails, nothing else will free what it has made.
    struct Undo {
        KeepAlive*& made;
        ~Undo() {
            while (made)
                delete std::exchange(made, made->next);
        }
    };
    KeepAlive* made = nullptr;
    const Undo undo{made};

    std::span<Referent> room;
    for (const Referent& object : std::span{referents, count}) {
        if (!object.address)
            continue;
        if (room.empty()) {
            auto* more = new Referents;
            more->next = std::exchange(made, more);
            room = more->objects;
        }
        room.front() = object;
        room = room.subspan(1);
    }
    frame.kept = std::exchange(made, nullptr);
}

void check_successor(Frame& successor, Frame& ending, bool hands_over) {
    Node* owner = find_node(&ending, [&](Node& node) {
        return is_frame(node) &&
               would_dangle(successor, static_cast<Frame&>(node), hands_over && &node == &ending);
    });
    if (!owner)
        return;
    const Site site = site_of(*owner);
    raise(site, fmt::format("its successor '{0}' takes a reference or pointer to a local of '{1}', "
                            "which would dangle once '{1}' has ended. Pass it by value, or keep it "
                            "in an object that outlives both states",
                            plain_name(successor.function), site.state));
}

bool refers_to_former_owner(const MachineData& machine, const void* from, const void* to) noexcept {
    const auto refers = [&](Node& node) {
        return any_referent(node, [&](const Referent& object) {
            return lies_in(from, object) && !lies_in(to, object);
        });
    };
    bool found = false;
    for_each_root(machine, [&](Frame& root) { found = found || find_node(&root, refers); });
    return found;
}

} // namespace costate::detail
