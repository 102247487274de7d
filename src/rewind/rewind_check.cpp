// The target costate::rewind_check. It replaces global `new` and `delete` in order to know which
// heap blocks were allocated by rewindable code, and looks for pointers to those in an arena.

#include "base/immortal.hpp"
#include "rewind/heap_layouts.hpp"
#include "schedule/heap_check.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <new>
#include <set>
#include <utility>

namespace costate::detail {
namespace {

/// Keeps the registry's own memory out of the registry.
template <class T>
struct Malloc {
    using value_type = T;

    Malloc() = default;
    template <class U>
    Malloc(const Malloc<U>&) noexcept {}

    T* allocate(std::size_t count) {
        void* block = std::malloc(count * sizeof(T));
        if (!block)
            raise_out_of_memory();
        return static_cast<T*>(block);
    }

    void deallocate(T* block, std::size_t) noexcept { std::free(block); }
    bool operator==(const Malloc&) const = default;
};

struct Block {
    /// What `malloc` returned, which differs from the block's address if that is over-aligned.
    void* memory;
    std::size_t size;
    /// Where the block was allocated. If this is set, a pointer to it from an arena counts as
    /// owning.
    std::optional<Site> site;
    /// It has been deleted, but an arena or a snapshot may have a stale pointer to it. So it is not
    /// reused yet, or that pointer would seem to own the next block at its address.
    bool retired = false;
    /// The number of the last search that found such a pointer, if any has.
    std::uint64_t seen_in = 0;
};

class Registry {
public:
    void* allocate(std::size_t size, std::size_t alignment) noexcept {
        const std::size_t padding = alignment > alignof(std::max_align_t) ? alignment : 0;
        void* memory = size + padding >= size
                           ? std::malloc(std::max<std::size_t>(size + padding, 1))
                           : nullptr;
        if (!memory)
            return nullptr;
        auto* block = static_cast<std::byte*>(memory);
        if (padding)
            block += padding - number_of(memory) % padding;

        Block entry{memory, size, rewindable_site()};
        const auto add = [&] {
            if (entry.site)
                entry.site =
                    Site{copy_of(entry.site->state), copy_of(entry.site->file), entry.site->line};
            blocks_.insert_or_assign(number_of(block), entry);
        };
        const std::scoped_lock lock{mutex_};
        if (attempt(add, [] {}))
            return block;
        std::free(memory);
        return nullptr;
    }

    void deallocate(void* block) noexcept {
        const std::scoped_lock lock{mutex_};
        const auto found = blocks_.find(number_of(block));
        if (found == blocks_.end())
            return std::free(block);
        Block& entry = found->second;
        if (entry.site && retired_bytes_ < most_retired_bytes) {
            entry.retired = true;
            retired_bytes_ += cost_of(entry);
        } else {
            std::free(entry.memory);
            blocks_.erase(found);
        }
    }

    void note_owner(std::span<const std::byte> object) noexcept {
        const std::scoped_lock lock{mutex_};
        for_each_word(object, [this](const std::byte*, std::uintptr_t word) {
            const Pointee pointee = pointee_of(word);
            if (pointee.block && !pointee.is_after_header)
                pointee.block->site = pointee.block->site.value_or(Site{});
        });
    }

    std::optional<HeapClaim> find_claim(std::span<const std::span<const std::byte>> parts) {
        const std::scoped_lock lock{mutex_};
        ++searches_;
        std::optional<HeapClaim> claim;
        for (const std::span<const std::byte> part : parts) {
            for_each_word(part, [&](const std::byte* place, std::uintptr_t word) {
                const Pointee pointee = pointee_of(word);
                Block* block = pointee.block;
                // A container that was filled outside any state has no site, but its layout
                // identifies it.
                if (!block || !(block->site || is_container(part, place, pointee.buffer)))
                    return;
                if (block->retired)
                    block->seen_in = searches_;
                else if (!claim)
                    claim = HeapClaim{place, block->size, block->site.value_or(Site{})};
            });
        }
        // A stale pointer that an earlier search saw may come back with a snapshot, so its block
        // stays retired while there is room.
        const std::uint64_t oldest_kept = retired_bytes_ < remembered_bytes ? 1 : searches_;
        std::erase_if(blocks_, [&](const auto& entry) {
            const Block& block = entry.second;
            if (!block.retired || block.seen_in >= oldest_kept)
                return false;
            retired_bytes_ -= cost_of(block);
            std::free(block.memory);
            return true;
        });
        return claim;
    }

private:
    struct Pointee {
        Block* block = nullptr;
        /// The part of the block that a container would use.
        std::span<const std::byte> buffer;
        bool is_after_header = false;
    };

    static constexpr std::size_t remembered_bytes = std::size_t{8} << 20;
    static constexpr std::size_t most_retired_bytes = std::size_t{64} << 20;

    static std::uintptr_t number_of(const void* pointer) noexcept {
        return reinterpret_cast<std::uintptr_t>(pointer);
    }

    /// Names are copied, since a block may outlive the code of the state that allocated it.
    std::string_view copy_of(std::string_view name) {
        const auto found = names_.find(name);
        return found != names_.end() ? *found : *names_.emplace(name).first;
    }

    static std::size_t cost_of(const Block& block) noexcept { return block.size + sizeof block; }

    template <class Visit>
    static void for_each_word(std::span<const std::byte> bytes, Visit visit) {
        for (std::size_t at = 0; at + sizeof(void*) <= bytes.size(); at += alignof(void*)) {
            std::uintptr_t word = 0;
            std::memcpy(&word, &bytes[at], sizeof word);
            if (word != 0)
                visit(&bytes[at], word);
        }
    }

    /// The block whose data starts at `address`. The data may follow a header, as that of an array
    /// or a shared object does. A pointer deeper into a block is assumed not to own it.
    Pointee pointee_of(std::uintptr_t address) noexcept {
        auto found = blocks_.upper_bound(address);
        if (found == blocks_.begin())
            return {};
        --found;
        Block& block = found->second;
        const std::uintptr_t offset = address - found->first;
        if (offset >= block.size)
            return {};

        const std::size_t skipped = found->first - number_of(block.memory);
        const std::span bytes{static_cast<const std::byte*>(block.memory) + skipped, block.size};
        if (const auto buffer = padded_buffer(bytes, offset))
            return {&block, *buffer, false};
        constexpr std::size_t header = 16;
        return offset <= header ? Pointee{&block, bytes, offset > 0} : Pointee{};
    }

    std::mutex mutex_;
    std::map<std::uintptr_t, Block, std::less<>, Malloc<std::pair<const std::uintptr_t, Block>>>
        blocks_;
    using Name = std::basic_string<char, std::char_traits<char>, Malloc<char>>;
    std::set<Name, std::less<>, Malloc<Name>> names_;
    std::size_t retired_bytes_ = 0;
    std::uint64_t searches_ = 0;
};

Registry& registry() noexcept {
    return immortal<Registry>();
}

constexpr HeapCheck check{
    [](std::span<const std::byte> object) noexcept { registry().note_owner(object); },
    [](std::span<const std::span<const std::byte>> parts) { return registry().find_claim(parts); }};

[[maybe_unused]] const bool is_installed = (install_heap_check(check), true);

void* try_new(std::size_t size, std::align_val_t alignment = {}) noexcept {
    return registry().allocate(size, static_cast<std::size_t>(alignment));
}

void* new_block(std::size_t size, std::align_val_t alignment = {}) {
    for (;;) {
        if (void* block = try_new(size, alignment))
            return block;
        const std::new_handler make_room = std::get_new_handler();
        if (!make_room)
            raise_out_of_memory();
        make_room();
    }
}

void delete_block(void* block) noexcept {
    if (block)
        registry().deallocate(block);
}

} // namespace
} // namespace costate::detail

// Every form is replaced, since a sanitizer's own would not forward to the basic ones.
// clang-format off
using costate::detail::delete_block, costate::detail::new_block, costate::detail::try_new;
using std::align_val_t, std::nothrow_t, std::size_t;

void* operator new(size_t size) { return new_block(size); }
void* operator new[](size_t size) { return new_block(size); }
void* operator new(size_t size, align_val_t to) { return new_block(size, to); }
void* operator new[](size_t size, align_val_t to) { return new_block(size, to); }
void* operator new(size_t size, const nothrow_t&) noexcept { return try_new(size); }
void* operator new[](size_t size, const nothrow_t&) noexcept { return try_new(size); }
void* operator new(size_t size, align_val_t to, const nothrow_t&) noexcept { return try_new(size, to); }
void* operator new[](size_t size, align_val_t to, const nothrow_t&) noexcept { return try_new(size, to); }

void operator delete(void* block) noexcept { delete_block(block); }
void operator delete[](void* block) noexcept { delete_block(block); }
void operator delete(void* block, size_t) noexcept { delete_block(block); }
void operator delete[](void* block, size_t) noexcept { delete_block(block); }
void operator delete(void* block, align_val_t) noexcept { delete_block(block); }
void operator delete[](void* block, align_val_t) noexcept { delete_block(block); }
void operator delete(void* block, size_t, align_val_t) noexcept { delete_block(block); }
void operator delete[](void* block, size_t, align_val_t) noexcept { delete_block(block); }
void operator delete(void* block, const nothrow_t&) noexcept { delete_block(block); }
void operator delete[](void* block, const nothrow_t&) noexcept { delete_block(block); }
void operator delete(void* block, align_val_t, const nothrow_t&) noexcept { delete_block(block); }
void operator delete[](void* block, align_val_t, const nothrow_t&) noexcept { delete_block(block); }
// clang-format on
