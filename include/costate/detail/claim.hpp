#pragma once

// The waits for one of a stock: a mailbox's values, or a semaphore's permits.

#include <costate/detail/channel.hpp>
#include <costate/detail/node.hpp>
#include <costate/detail/owned.hpp>
#include <costate/detail/wait_share.hpp>

#include <cstddef>
#include <cstdint>

namespace costate::detail {

struct Claim : Wait {
    Claim() noexcept : Wait(WaitKind::mailbox), stock(nullptr) {}
    Claim(WaitKind which, Channel& source) : Wait(which), stock(share(&source)) {}

    WaitShare<Channel> stock;
    /// Counts up in order of arrival, and is kept while it is frozen. Zero until it has waited.
    std::uint64_t ticket = 0;
    // While it waits: its machine, and its links in the stock's `WaitingLine`.
    MachineData* machine = nullptr;
    Links<Claim> links;
    Claim* first_child = nullptr;
};

// The public calls that do not wait. A replay repeats their answers.

/// How many the stock has.
std::size_t ask_size(Channel& stock);
/// How many of those are not owed to waiters.
std::size_t ask_available(Channel& stock);
/// Gives the claim one of its stock if one is available, and returns whether it did.
bool try_take(Claim& claim);

struct ValueClaim : Claim {
    explicit ValueClaim(Channel& mailbox) : Claim(WaitKind::mailbox, mailbox) {}

    /// Null until it has ended, and for a `Mailbox<void>`.
    Owned<Event> value;
};

Channel* make_mailbox(SchedulerData& scheduler);
/// Adds the value that `make(context)` makes. `make` is null for a `Mailbox<void>`.
void add_value(Channel& mailbox, Event* (*make)(void* context), void* context);
void clear_values(Channel& mailbox) noexcept;

/// A semaphore, as the holders of its permits point to it. Dropping it gives one permit back.
struct PermitSource;
void drop(PermitSource& source) noexcept;

/// Whether `source` is not null.
bool ask_has_permit(const PermitSource* source) noexcept;

struct PermitClaim : Claim {
    explicit PermitClaim(Channel& semaphore) : Claim(WaitKind::acquire, semaphore) {}

    /// Null until it has ended.
    Owned<PermitSource> permit;
};

Channel* make_semaphore(SchedulerData& scheduler, std::intmax_t permits);

} // namespace costate::detail
