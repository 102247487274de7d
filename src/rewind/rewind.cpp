#include <costate/rewind.hpp>

#include "api/closing.hpp"
#include "memory/strays.hpp"
#include "rewind/heap_check.hpp"
#include "rewind/refusals.hpp"
#include "schedule/call_scope.hpp"
#include "schedule/rewind_data.hpp"
#include "schedule/scheduler_data.hpp"

#include <atomic>

namespace costate {

using namespace detail;

namespace {

std::uint64_t new_rewind_id() noexcept {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

} // namespace

void* ArenaResource::do_allocate(std::size_t size, std::size_t alignment) {
    Arena& arena = Arena::of(this);
    const ArenaScope scope{&arena};
    void* block = detail::allocate(size, alignment);
    if (size > 0)
        tag_block(TagKind::container, block, size);
    // Keep the arena alive, so that a container that outlives its scheduler can still grow.
    arena.retain();
    return block;
}

void ArenaResource::do_deallocate(void* block, std::size_t, std::size_t) {
    Arena& arena = Arena::of(this);
    const ArenaScope scope{&arena};
    detail::deallocate(block);
    arena.release();
}

Rewind::Rewind(Scheduler& scheduler) : Rewind(scheduler, true) {}

Rewind::Rewind(Scheduler& scheduler, Unchecked) : Rewind(scheduler, false) {}

Rewind::Rewind(Scheduler& scheduler, bool is_checked)
    : scheduler_(Access::target(scheduler)), id_(new_rewind_id()) {
    check_library(*scheduler_);
    if (scheduler_->rewind && scheduler_->rewind->has_rewind)
        refuse("this Scheduler has a Rewind already. Share that one");
    if (!scheduler_->rewind) {
        scheduler_->rewind = ::new (scheduler_->allocate(sizeof(RewindData))) RewindData;
        // It is part of the arena, and so must not keep the arena alive.
        scheduler_->release();
    }
    if (is_checked)
        check_ = std::make_unique<HeapCheck>(*scheduler_);
    start_noting_strays();
    note_if_in_arena(this, StrayKind::rewind);
    scheduler_->rewind->has_rewind = true;
    scheduler_->ownership.tracked = true;
    scheduler_->retain();
}

Rewind::~Rewind() {
    // Detached machines may refer to the objects from `make`, and have no owner that could stop
    // them before those objects are destroyed.
    scheduler_->stops_detached = true;
    stop_detached(*scheduler_);
    while (scheduler_->rewind->made)
        delete std::exchange(scheduler_->rewind->made, scheduler_->rewind->made->next);
    scheduler_->stops_detached = false;
    check_.reset();
    forget_if_in_arena(this);
    scheduler_->rewind->has_rewind = false;
    scheduler_->release();
}

void Rewind::allow_bytes(const volatile void* bytes, std::size_t size) {
    if (check_)
        check_->allow(const_cast<const void*>(bytes), size);
}

KeepAlive& Rewind::keep(KeepAlive* (*create)(void* context), void* context) {
    const ArenaScope scope{scheduler_};
    KeepAlive& made = *create(context);
    made.next = std::exchange(scheduler_->rewind->made, &made);
    return made;
}

std::pmr::memory_resource* Rewind::resource() const noexcept {
    return &scheduler_->rewind->resource;
}

Snapshot Rewind::snapshot() const {
    Snapshot taken;
    snapshot(taken);
    return taken;
}

void Rewind::snapshot(Snapshot& into) const {
    refuse_unless_rewindable(*scheduler_, check_.get(), "snapshot");
    // A snapshot that is reused gets room to spare, since the arena tends to creep upward.
    if (const std::size_t size = scheduler_->used(); size > into.bytes_.capacity())
        into.bytes_.reserve(into.bytes_.empty() ? size : size + size / 8);
    if (check_)
        into.pins_ = check_->pins();

    into.bytes_.clear();
    scheduler_->expose();
    scheduler_->for_each_part([&](std::span<const std::byte> part) {
        into.bytes_.insert(into.bytes_.end(), part.begin(), part.end());
    });
    scheduler_->guard();
    into.rewind_id_ = id_;
    into.loads_ = scheduler_->hooks->loads;
    into.time_ = scheduler_->now();
}

void Rewind::restore(const Snapshot& snapshot) {
    if (snapshot.bytes_.empty())
        refuse("restore was refused: the Snapshot is empty. Take one with Rewind::snapshot first");
    if (snapshot.rewind_id_ != id_) {
        refuse("restore was refused: the Snapshot is of another scheduler, or from an earlier "
               "Rewind. Restore it with the Rewind that took it");
    }
    refuse_unless_rewindable(*scheduler_, check_.get(), "restore");
    if (snapshot.loads_ != scheduler_->hooks->loads) {
        refuse("restore was refused: the Snapshot is from before a save was loaded. Drop the old "
               "snapshots when you load");
    }

    if (check_)
        check_->pins() = snapshot.pins_;
    scheduler_->restore(snapshot.bytes_);
    // A `Saves` may have been made or destroyed since.
    scheduler_->ownership.recorded = scheduler_->hooks->recorder != nullptr;
}

} // namespace costate
