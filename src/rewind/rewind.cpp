#include <costate/rewind.hpp>

#include "memory/strays.hpp"
#include "rewind/refusals.hpp"
#include "schedule/scheduler_data.hpp"

#include <atomic>
#include <cstring>

namespace costate {

using namespace detail;

namespace {

class ArenaResource final : public std::pmr::memory_resource {
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        const ArenaScope scope{Arena::of(this)};
        return detail::allocate(size, alignment);
    }

    void do_deallocate(void* block, std::size_t, std::size_t alignment) override {
        detail::deallocate(block, alignment);
    }

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

std::uint64_t new_rewind_id() noexcept {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

} // namespace

Rewind::Rewind(Scheduler& scheduler) : scheduler_(Access::target(scheduler)), id_(new_rewind_id()) {
    if (scheduler_->has_rewind)
        refuse("this Scheduler has a Rewind already. Share that one");
    if (!scheduler_->resource) {
        scheduler_->resource = ::new (scheduler_->allocate(sizeof(ArenaResource))) ArenaResource;
        // It is part of the arena, and so must not keep the arena alive.
        scheduler_->release();
    }
    start_noting_strays();
    scheduler_->has_rewind = true;
    scheduler_->tracks = true;
    scheduler_->retain();
}

Rewind::~Rewind() {
    while (scheduler_->made)
        delete std::exchange(scheduler_->made, scheduler_->made->next);
    scheduler_->has_rewind = false;
    scheduler_->release();
}

KeepAlive& Rewind::keep(KeepAlive* (*create)(void* context), void* context) {
    const ArenaScope scope{scheduler_};
    KeepAlive& made = *create(context);
    made.next = std::exchange(scheduler_->made, &made);
    return made;
}

std::pmr::memory_resource* Rewind::resource() const noexcept {
    return static_cast<ArenaResource*>(scheduler_->resource);
}

Snapshot Rewind::snapshot() const {
    Snapshot taken;
    snapshot(taken);
    return taken;
}

void Rewind::snapshot(Snapshot& into) const {
    refuse_unless_rewindable(*scheduler_, "snapshot");
    // A snapshot that is reused gets room to spare, since the arena tends to creep upward.
    if (const std::size_t size = scheduler_->used(); size > into.bytes_.capacity())
        into.bytes_.reserve(into.bytes_.empty() ? size : size + size / 8);

    into.bytes_.clear();
    scheduler_->expose();
    for (const Arena::Chunk& chunk : scheduler_->chunks_in_use())
        into.bytes_.insert(into.bytes_.end(), chunk.bytes, chunk.bytes + Arena::used(chunk.bytes));
    scheduler_->guard();
    into.rewind_id_ = id_;
    into.time_ = scheduler_->now();
}

void Rewind::restore(const Snapshot& snapshot) {
    if (snapshot.bytes_.empty())
        refuse("restore was refused: the Snapshot is empty. Take one with Rewind::snapshot first");
    if (snapshot.rewind_id_ != id_) {
        refuse("restore was refused: the Snapshot is of another scheduler, or from an earlier "
               "Rewind. Restore it with the Rewind that took it");
    }
    refuse_unless_rewindable(*scheduler_, "restore");

    scheduler_->expose();
    const Arena::Chunk* chunk = scheduler_->chunks().data();
    for (std::span rest{snapshot.bytes_}; !rest.empty(); ++chunk) {
        const std::size_t size = Arena::used(rest.data());
        std::memcpy(chunk->bytes, rest.data(), size);
        rest = rest.subspan(size);
    }
    scheduler_->guard();
}

} // namespace costate
