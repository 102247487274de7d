// Each step of a tick is one pass over a machine's waiting leaves, in argument order.

#include "machine/tree.hpp"
#include "run/runner.hpp"
#include "run/update_loop.hpp"

#include <costate/waits.hpp>

#include <algorithm>
#include <limits>

namespace costate::detail {
namespace {

bool is_timing(const Node& node) noexcept {
    return node.progress == Progress::waiting &&
           (node.kind == NodeKind::timer || node.kind == NodeKind::tween);
}

/// As `after`, but skips the branches that a race has kept event `number` from.
Node* after_claims(const Node& node, std::uint64_t number) noexcept {
    for (const Node* at = &node; at->parent; at = at->parent) {
        Wait* sibling = next_sibling(*at);
        if (sibling && static_cast<const Group*>(at->parent)->claimed != number)
            return sibling;
    }
    return nullptr;
}

void claim(const Node& node, std::uint64_t number) noexcept {
    for (Node* above = node.parent; above; above = above->parent) {
        if (above->kind == NodeKind::race)
            static_cast<Group*>(above)->claimed = number;
    }
}

} // namespace

/// `visit(leaf)` returns the node to go on after, or null. What a visit begins is thus not visited.
template <class Visit>
void Runner::pass(Visit visit) noexcept {
    for (Node* node = machine_.root; node;) {
        if (Node* child = first_child(*node)) {
            node = child;
            continue;
        }
        if (is_leaf(*node) && node->progress == Progress::waiting)
            node = visit(static_cast<Wait&>(*node));
        if (node)
            node = after(*node, machine_.root);
    }
}

/// Runs user code for a leaf, and ends the leaf if `ends()` says so. Returns as `run` does.
template <class Ends>
Node* Runner::test(Wait& leaf, Ends ends) noexcept {
    top_ = &leaf;
    bool has_ended = false;
    if (!guarded(&leaf, [&] { has_ended = ends(); }))
        return run({&leaf, Move::fail});
    if (!has_ended)
        return machine_.interrupted ? run({&leaf, Move::rest}) : &leaf;
    if (leaf.kind == NodeKind::listener || leaf.kind == NodeKind::input_state)
        unsubscribe(static_cast<Listener&>(leaf));
    // The steps of one branch do not count against the next.
    steps_ = 0;
    return run(ended(leaf));
}

void Runner::check(bool count_frames) noexcept {
    pass([&](Wait& leaf) -> Node* {
        switch (leaf.kind) {
        case NodeKind::condition:
            return test(leaf, [&] { return call_back(static_cast<Condition&>(leaf), 0); });
        case NodeKind::input_state:
            return test(leaf, [&listener = static_cast<Listener&>(leaf)] {
                return listener.judge(listener, nullptr) != Verdict::decline;
            });
        case NodeKind::frames:
            return test(leaf, [&] {
                return count_frames && static_cast<TickCountWait&>(leaf).end <= scheduler_.ticks;
            });
        default:
            return &leaf;
        }
    });
}

void Runner::offer(Event& event) noexcept {
    Channel& channel = *event.channel;
    const std::uint64_t number = scheduler_.event_number;
    if (is_in(machine_, check_lane)) {
        // This check comes before the event, so the waits that it begins are offered it.
        channel.toggle_arrival();
        scheduler_.first_event = number;
        check(false);
        apply_requests();
        scheduler_.first_event = number + 1;
        channel.toggle_arrival();
    }

    for (Node* node = machine_.root; node;) {
        if (Node* child = first_child(*node)) {
            node = child;
            continue;
        }
        const bool listens =
            node->progress == Progress::waiting &&
            (node->kind == NodeKind::listener || node->kind == NodeKind::input_state);
        auto* listener = listens ? static_cast<Listener*>(node) : nullptr;
        if (listener && listener->channel == &channel && listener->first_event <= number) {
            Verdict verdict = Verdict::decline;
            channel.consumed_from_buffer = false;
            node = test(*listener, [&] {
                verdict = listener->judge(*listener, &event);
                return verdict == Verdict::take || verdict == Verdict::notice;
            });
            if (!node)
                return;
            if (verdict == Verdict::take || verdict == Verdict::block ||
                channel.consumed_from_buffer)
                claim(*node, number);
        }
        node = after_claims(*node, number);
    }
}

void Runner::update() noexcept {
    pass([&](Wait& leaf) -> Node* {
        const bool updates =
            leaf.kind == NodeKind::next_update || leaf.kind == NodeKind::each_frame;
        if (!updates || static_cast<Update&>(leaf).sits_out == scheduler_.update_mark())
            return &leaf;
        static_cast<Update&>(leaf).sits_out = 0;
        const auto dt = static_cast<float>(scheduler_.dt_seconds * machine_.speed());
        return test(leaf, [&] {
            if (leaf.kind == NodeKind::each_frame)
                return call_back(static_cast<EachFrame&>(leaf), dt);
            static_cast<NextUpdate&>(leaf).dt = dt;
            return true;
        });
    });
}

void Runner::end_timers() noexcept {
    const bool had_conditions = is_in(machine_, check_lane);
    if (had_conditions) {
        check(false);
        apply_requests();
    }

    Duration deadline = endless;
    for_each_node(machine_.root, [&](Node& node) {
        if (is_timing(node))
            deadline = std::min(deadline, static_cast<Timer&>(node).end);
    });
    Extras* extras = machine_.extras;
    if ((extras ? extras->clock.when(deadline) : deadline) > scheduler_.instant)
        return;
    if (extras)
        extras->woken_at = deadline;

    pass([&](Wait& leaf) -> Node* {
        if (!is_timing(leaf) || static_cast<Timer&>(leaf).end != deadline)
            return &leaf;
        // Conditions are checked before each timer, so the rest wait for the machine's next turn.
        if (timers_ended_ > 0 && (had_conditions || began_condition_))
            return nullptr;
        ++timers_ended_;
        return test(leaf, [&] {
            if (leaf.kind == NodeKind::tween)
                call_back(static_cast<Tween&>(leaf), 1);
            return true;
        });
    });
}

void Runner::tween() noexcept {
    pass([&](Wait& leaf) -> Node* {
        if (leaf.kind != NodeKind::tween)
            return &leaf;
        auto& tween = static_cast<Tween&>(leaf);
        const Duration left =
            std::clamp(tween.end - reading(scheduler_, machine_), {}, tween.length);
        const double progress = static_cast<double>((tween.length - left).count()) /
                                static_cast<double>(tween.length.count());
        // Exactly 1 is kept for the end.
        constexpr float almost_one = 1 - std::numeric_limits<float>::epsilon() / 2;
        return test(leaf, [&] {
            return call_back(tween, std::min(static_cast<float>(progress), almost_one));
        });
    });
}

void Runner::end_polled(NodeKind kind) noexcept {
    auto& leaf = static_cast<Wait&>(*find_node(machine_.root, [kind](const Node& node) {
        return node.kind == kind && node.progress == Progress::waiting;
    }));
    top_ = &leaf;
    if (!scheduler_.hooks->thrown) {
        run(ended(leaf));
        return;
    }
    store_exception(&leaf, std::exchange(scheduler_.hooks->thrown, nullptr));
    run({&leaf, Move::fail});
}

void Runner::leave_loop(const UpdateLoop& loop) noexcept {
    Frame& frame = *loop.frame;
    top_ = &frame;
    steps_ = loop.leaves_as_successor ? 1 : 0;
    if (!loop.leaves_as_successor || frame.progress == Progress::idle)
        cause_.label = Label::next_update;
    run(suspended(frame));
}

} // namespace costate::detail
