#include "machine/lifetimes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace costate::detail {
namespace {

/// Whether `lambda` is written inside the function of `frame`, going by clang's signatures.
bool is_written_in(const Frame& lambda, const Frame& frame) noexcept {
    std::string_view scope = frame.source.function_name();
    scope = scope.substr(0, scope.rfind(')') + 1);
    scope.remove_prefix(scope.rfind(' ', scope.find('(')) + 1);
    const std::string_view signature = lambda.source.function_name();
    const std::size_t at = signature.find(scope);
    return at != std::string_view::npos && signature.substr(at + scope.size()).starts_with("::");
}

/// Whether `successor` refers to a local of `frame`, or to something that ends with it.
COSTATE_RARE bool would_dangle(const Frame& successor, Frame& frame, bool hands_over) noexcept {
    for (const KeepAlive* kept = frame.kept; kept; kept = kept->next) {
        const bool lives_on = hands_over && kept->role == KeepAlive::Role::for_successors;
        if (!lives_on && refers_into(successor, {kept, kept->size}))
            return true;
    }
    return refers_into(successor, storage_of(frame)) ||
           (successor.borrows->has_unseen_closure && is_of_called_lambda(successor) &&
            is_written_in(successor, frame));
}

} // namespace

bool refers_into(const Frame& frame, const Referent& storage) noexcept {
    return std::ranges::any_of(borrowed_by(frame), [&](const volatile void* address) {
        return lies_in(address, storage);
    });
}

bool is_of_called_lambda(const Frame& frame) noexcept {
    if (!may_be_of_lambda(frame))
        return false;
    for (const KeepAlive* kept = frame.kept; kept; kept = kept->next) {
        if (kept->role == KeepAlive::Role::for_state ||
            kept->role == KeepAlive::Role::for_successors)
            return false;
    }
    // A class with an `operator()` of its own has a name.
    const std::string_view signature = frame.source.function_name();
    return plain_name(frame.function) == "lambda" &&
           (frame.borrows->has_unseen_closure ||
            signature.find("<lambda") != std::string_view::npos);
}

void check_successor(Frame& successor, Frame& ending, bool hands_over) {
    Frame* owner = find_frame(&ending, [&](Frame& frame) {
        return (frame.kept || frame.on_heap || may_refer_to_locals(successor, frame)) &&
               would_dangle(successor, frame, hands_over && &frame == &ending);
    });
    if (!owner)
        return;
    const Site site = site_of(*owner);
    if (is_of_called_lambda(successor)) {
        raise(site, "its successor is a lambda with captures, which would dangle once this state "
                    "has ended. Give the lambda no captures, and pass what it needs as arguments");
    }
    raise(site, fmt::format("its successor '{0}' takes a reference or pointer to a local of '{1}', "
                            "which would dangle once '{1}' has ended. Pass it by value, or keep it "
                            "in an object that outlives both states",
                            plain_name(successor.function), site.state));
}

const volatile void* find_borrowed(const MachineData& machine, const Referent& storage) noexcept {
    const volatile void* found = nullptr;
    const auto borrows = [&](const Frame& frame) {
        for (const volatile void* address : borrowed_by(frame))
            found = lies_in(address, storage) ? address : found;
        return found != nullptr;
    };
    for_each_root(machine, [&](Frame& root) { find_frame(&root, borrows); });
    return found;
}

bool refers_to_former_owner(const MachineData& machine, const void* from, const void* to) noexcept {
    const auto refers = [&](const Frame& frame) { return refers_to_former_owner(frame, from, to); };
    bool found = false;
    for_each_root(machine, [&](Frame& root) { found = found || find_frame(&root, refers); });
    return found;
}

} // namespace costate::detail
