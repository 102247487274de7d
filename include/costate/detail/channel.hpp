#pragma once

#include <costate/detail/handle.hpp>
#include <costate/detail/link.hpp>
#include <costate/detail/memory.hpp>
#include <costate/detail/node.hpp>
#include <costate/detail/tags.hpp>
#include <costate/detail/wait_share.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace costate::detail {

struct Amounts;

/// The source of a signal's or an input's events, shared by its handle, its queued events and the
/// waits on it.
struct Channel {
    std::size_t references = 1;
    /// Null unless it is an input's.
    const Amounts* amounts = nullptr;
    /// A `Rewind` may need to know where the waits on it stand.
    bool counts_waits = false;
    /// The `Signal` or the like that it stands for has been destroyed.
    bool is_orphaned = false;
};

inline bool counts_waits(const Channel* channel) noexcept {
    return channel->counts_waits;
}

Channel* make_channel(SchedulerData& scheduler);
/// Gives it a copy of `name`.
void name_channel(Channel& channel, std::string_view name);
void destroy(Channel& channel) noexcept;
[[noreturn]] void refuse_moved_channel();

/// Refuses the null channel of a `Signal` or `Input` that has been moved from.
inline void check_channel(const Channel* channel) {
    if (!channel) [[unlikely]]
        refuse_moved_channel();
}

inline Channel* share(Channel* channel) {
    check_channel(channel);
    ++channel->references;
    return channel;
}

inline void drop(Channel& channel) noexcept {
    if (--channel.references == 0) [[unlikely]]
        destroy(channel);
}

inline void drop_handle(Channel& channel) noexcept {
    channel.is_orphaned = true;
    drop(channel);
}

/// It is not polymorphic, so that a queued event of plain data needs none of its sender's code,
/// which may be unloaded before the next tick.
struct Event : Pooled {
    explicit Event(std::size_t whole_size) noexcept
        : size(static_cast<std::uint32_t>(whole_size)) {}
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    Event* next = nullptr;
    Channel* channel = nullptr;
    /// Destroys and frees the derived object. Null if it only needs freeing.
    void (*destroy)(Event&) noexcept = nullptr;
    /// The size of the derived object.
    std::uint32_t size;
    /// How many share it, besides one. Those are the machines that keep it.
    std::uint32_t other_shares = 0;
};

/// Ends the value of a mailbox or property, which has no share of its channel.
void drop(Event& value) noexcept;

/// Readies an event that holds `value` for being destroyed, and for the heap check.
template <class Derived, class T>
void note_value(Derived& event, const T& value) noexcept {
    note_owner(value);
    if constexpr (!std::is_trivially_destructible_v<T>) {
        event.destroy = [](Event& ended) noexcept { delete &static_cast<Derived&>(ended); };
        tag_block(TagKind::event, detail::address_of(value), sizeof(T), &signature_with<T>);
    } else if constexpr (!std::is_arithmetic_v<T> && alignof(T) >= alignof(void*)) {
        // The name of its type would be part of the sender's code.
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the value may be a pointer.
        tag_block(TagKind::event, detail::object_address(value), sizeof(T));
    }
}

/// Queues the event that `make(context)` makes, in the channel's arena.
void post(Channel* channel, Event* (*make)(void* context), void* context);

/// What a wait does with an event.
enum class Verdict : std::uint8_t {
    /// Goes on waiting.
    decline,
    /// Ends, and keeps the event from the later branches of its races.
    take,
    /// Ends, and lets the event go on.
    notice,
    /// Goes on waiting, but keeps the event from later branches.
    block,
};

/// A wait for an event.
struct Listener : Wait {
    using Judge = Verdict (*)(Listener& listener, const Event& event);

    Listener(WaitKind which, Channel* source, Judge event_judge = nullptr) noexcept
        : Wait(which), channel(source), judge(event_judge) {}

    Channel* channel;
    Judge judge;
    // These are set while it waits.
    MachineData* machine = nullptr;
    Links<Listener> links;
};

/// The filter of a wait that has no `when`.
struct Anything {
    template <class... Ts>
    constexpr bool operator()(const Ts&...) const noexcept {
        return true;
    }
};

} // namespace costate::detail
