#include "rewind/quarantine.hpp"

#include "base/errors.hpp"
#include "base/immortal.hpp"
#include "base/two_way_list.hpp"
#include "memory/arena.hpp"
#include "memory/heap_map.hpp"

#include <costate/rewind.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <span>

// MinGW's g++ frees a thread's variables before it runs their destructors.
#if defined(__MINGW32__) && !defined(__clang__)
#define COSTATE_THREAD_LOCALS_END_EARLY
#include <cstdlib>
#include <cxxabi.h>
#endif

namespace costate::detail {
namespace {

/// If no search comes, as in a long pause, the oldest blocks that are not pinned leave at this
/// size.
constexpr std::size_t most_held_bytes = std::size_t{16} << 20;

struct Deleted {
    void give_back() const noexcept {
        unpoison(block, size);
        heap_map.remove(number_of(block));
        release(block);
    }

    void* block;
    std::size_t size;
    void (*release)(void* block);
};

/// A thread collects the blocks that it deletes, so that it seldom takes the lock.
struct Batch {
    static constexpr std::size_t capacity = 64;
    static constexpr std::size_t most_bytes = std::size_t{256} << 10;

    void add(const Deleted& deleted) noexcept {
        blocks[count++] = deleted;
        bytes += deleted.size + sizeof deleted;
    }

    [[nodiscard]] std::span<const Deleted> all() const noexcept { return {blocks.data(), count}; }

    void give_back_one() noexcept { Deleted{blocks[--count]}.give_back(); }

    void give_back_all() noexcept {
        while (count > 0)
            give_back_one();
    }

    std::size_t count = 0;
    std::size_t bytes = 0;
    std::array<Deleted, capacity> blocks;
};

struct Quarantine {
    std::mutex mutex;
    TwoWayList<QuarantineUser> users;
    /// Oldest first.
    std::deque<Batch> batches;
    std::size_t bytes = 0;
    std::uint64_t arrivals = 0;
    /// How many pins each block has.
    AddressTable<std::uint32_t, std::countr_zero(HeapMap::step)> pins;
    /// The deleted blocks that only their pins keep.
    std::map<Address, Deleted> parked;
};

struct ThreadState {
    Batch batch{.blocks{}};
    /// Each `delete` frees one of these. An allocator's cache for the thread is small, and serves
    /// the next `new` only if blocks come back one by one.
    Batch leaving{.blocks{}};
    /// These are being freed. On the stack their addresses would stay, to be copied as padding.
    Batch taken{.blocks{}};
    /// It is inside the quarantine, so what it deletes is freed at once.
    bool is_busy = false;
    bool is_exiting = false;
};

constinit thread_local ThreadState thread_state;

#ifdef COSTATE_THREAD_LOCALS_END_EARLY
constinit thread_local ThreadState* moved_thread_state = nullptr;
#endif

COSTATE_INLINE ThreadState& this_thread() noexcept {
#ifdef COSTATE_THREAD_LOCALS_END_EARLY
    if (moved_thread_state)
        return *moved_thread_state;
#endif
    return thread_state;
}

/// Spans the use of the quarantine, whose containers and `release` functions may call `delete`.
class Visit {
public:
    Visit() noexcept : was_busy_(std::exchange(this_thread().is_busy, true)) {}
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { this_thread().is_busy = was_busy_; }

    Quarantine* operator->() const noexcept { return &quarantine_; }

private:
    bool was_busy_;
    Quarantine& quarantine_ = immortal<Quarantine>();
};

/// Which of the batches that every arena has been searched for are to leave.
enum class Leaving : std::uint8_t { none, short_ones, all };

bool is_due(const Visit& held, Leaving leaving) noexcept {
    if (held->batches.empty())
        return false;
    if (held->bytes > most_held_bytes)
        return true;
    const std::uint64_t number = held->arrivals - held->batches.size();
    for (const QuarantineUser* user = held->users.oldest; user; user = user->newer) {
        if (user->cleared <= number)
            return false;
    }
    return leaving == Leaving::all ||
           (leaving == Leaving::short_ones && held->batches.front().count < Batch::capacity);
}

/// Takes the oldest batch if its time has come, and parks the blocks in it that are pinned.
bool take_oldest(const Visit& held, Leaving leaving, Batch& taken) noexcept {
    const std::scoped_lock lock{held->mutex};
    if (!is_due(held, leaving))
        return false;
    taken.count = 0;
    for (const Deleted& deleted : held->batches.front().all()) {
        const std::uint32_t* pins = held->pins.find(number_of(deleted.block));
        const auto park = [&] { held->parked.emplace(number_of(deleted.block), deleted); };
        if (!pins || *pins == 0 || !attempt(park, [] {}))
            taken.blocks[taken.count++] = deleted;
    }
    held->bytes -= held->batches.front().bytes;
    held->batches.pop_front();
    return true;
}

void release_due(const Visit& held, Leaving leaving) noexcept {
    while (take_oldest(held, leaving, this_thread().taken))
        this_thread().taken.give_back_all();
}

/// Moves this thread's batch to the quarantine. Returns how many have arrived there.
std::uint64_t hand_in(const Visit& held) noexcept {
    Batch& batch = this_thread().batch;
    const std::scoped_lock lock{held->mutex};
    const auto add = [&] {
        held->batches.push_back(batch);
        held->bytes += batch.bytes;
        ++held->arrivals;
    };
    if (batch.count > 0 && !attempt(add, [] {}))
        batch.give_back_all();
    batch.count = batch.bytes = 0;
    return held->arrivals;
}

void flush() noexcept {
    const Visit held;
    hand_in(held);
    this_thread().leaving.give_back_all();
    release_due(held, Leaving::all);
}

/// Hands in a batch that has all its blocks, and takes one to free.
void swap_batches() noexcept {
    const Visit held;
    hand_in(held);
    this_thread().leaving.give_back_all();
    take_oldest(held, Leaving::all, this_thread().leaving);
    release_due(held, Leaving::none);
}

#ifdef COSTATE_THREAD_LOCALS_END_EARLY

void flush_moved_state(void* moved) noexcept {
    thread_state = *static_cast<ThreadState*>(moved);
    moved_thread_state = nullptr;
    std::free(moved);
    thread_state.is_exiting = true;
    flush();
}

/// Moves the thread's state to the heap, where it lasts until it is flushed.
void flush_as_thread_exits() noexcept {
    if (moved_thread_state)
        return;
    void* moved = std::malloc(sizeof(ThreadState));
    if (moved && abi::__cxa_thread_atexit(flush_moved_state, moved, nullptr) == 0) {
        moved_thread_state = ::new (moved) ThreadState{thread_state};
    } else {
        std::free(moved);
        thread_state.is_exiting = true;
    }
}

#else

void flush_as_thread_exits() noexcept {
    struct Flush {
        ~Flush() {
            this_thread().is_exiting = true;
            flush();
        }
    };
    thread_local const Flush at_exit;
}

#endif

void unpin(const Visit& held, std::span<const Address> blocks) noexcept {
    for (const Address block : blocks) {
        if (--*held->pins.find(block) > 0 || held->parked.empty())
            continue;
        if (const auto parked = held->parked.extract(block))
            parked.mapped().give_back();
    }
}

} // namespace

constinit std::atomic<bool> is_holding_back{false};
COSTATE_SHARE_VARIABLE(is_holding_back)

void hold_back(void* block, void (*release)(void* block)) noexcept {
    const HeapBlock was = this_thread().is_busy ? HeapBlock{} : heap_map.retire(number_of(block));
    // A block that is deleted twice goes on too, so that its allocator can complain.
    if (!was.is(HeapBlock::live)) [[unlikely]]
        return Deleted{block, 0, release}.give_back();
    poison(block, was.size);
    if (this_thread().batch.count == 0 && !this_thread().is_exiting) [[unlikely]]
        flush_as_thread_exits();
    ThreadState& thread = this_thread();
    thread.batch.add({block, was.size, release});
    if (thread.batch.bytes >= Batch::most_bytes || thread.is_exiting) [[unlikely]]
        flush();
    else if (thread.batch.count == Batch::capacity) [[unlikely]]
        swap_batches();
    if (thread.leaving.count > 0)
        thread.leaving.give_back_one();
}

QuarantineUser::QuarantineUser() {
    const Visit held;
    const std::scoped_lock lock{held->mutex};
    cleared = held->arrivals;
    held->users.add(*this);
    is_holding_back = true;
}

QuarantineUser::~QuarantineUser() {
    {
        const Visit held;
        const std::scoped_lock lock{held->mutex};
        held->users.remove(*this);
        is_holding_back = held->users.oldest != nullptr;
    }
    flush();
}

void QuarantineUser::begin_search() noexcept {
    const Visit held;
    clearing_ = hand_in(held);
    release_due(held, Leaving::all);
}

void QuarantineUser::end_search() noexcept {
    const Visit held;
    {
        const std::scoped_lock lock{held->mutex};
        cleared = clearing_;
    }
    // The others are left to the deletes that come before the next search.
    release_due(held, Leaving::short_ones);
}

void Pins::assign(const std::vector<Address>& blocks) {
    if (blocks == blocks_)
        return;
    const Visit held;
    const std::scoped_lock lock{held->mutex};
    blocks_.reserve(blocks.size());
    if (!std::ranges::all_of(blocks, [&](Address block) { return held->pins.make(block); }))
        raise_out_of_memory();
    for (const Address block : blocks)
        ++*held->pins.find(block);
    unpin(held, blocks_);
    blocks_ = blocks;
}

Pins& Pins::operator=(const Pins& other) {
    if (this != &other)
        assign(other.blocks_);
    return *this;
}

Pins& Pins::operator=(Pins&& other) noexcept {
    Pins taken{std::move(other)};
    blocks_.swap(taken.blocks_);
    return *this;
}

Pins::~Pins() {
    if (blocks_.empty())
        return;
    const Visit held;
    const std::scoped_lock lock{held->mutex};
    unpin(held, blocks_);
}

} // namespace costate::detail
