#pragma once

// What a frame has done since it began, from which a load can replay it. Only frames that are made
// while there is a `Saves` have one. The target `costate::saves` writes and reads the tape.

#include <costate/detail/recording.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

namespace costate::detail {

/// Bytes that grow at their end. They are in the arena of the running scheduler, if there is one.
class Tape {
public:
    Tape() noexcept = default;
    Tape(const Tape&) = delete;
    Tape& operator=(const Tape&) = delete;
    ~Tape() {
        if (bytes_ != first_bytes_.data())
            deallocate(bytes_);
    }

    [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return {bytes_, size_}; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    void cut_to(std::size_t size) noexcept { size_ = size; }

    void append(const void* bytes, std::size_t count) {
        if (count > capacity_ - size_) [[unlikely]]
            grow(count);
        std::memcpy(bytes_ + size_, bytes, count);
        size_ += count;
    }

    template <class... Ts>
        requires(std::is_trivially_copyable_v<Ts> && ...)
    void put(const Ts&... values) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a value may be a pointer.
        (append(static_cast<const void*>(&values), sizeof(Ts)), ...);
    }

private:
    void grow(std::size_t count);

    /// Enough for most states, which have a parameter or two and wait once.
    std::array<std::byte, 56> first_bytes_;
    std::byte* bytes_ = first_bytes_.data();
    std::size_t size_ = 0;
    std::size_t capacity_ = first_bytes_.size();
};

/// Why a history stops short of the present.
enum class Flaw : std::uint8_t {
    none,
    too_long,
    caught_exception,
    out_of_memory,
    unsaveable_value,
    diverged,
    changed_local,
};

struct History final : KeepAlive {
    explicit History(const ValueType* const* types) noexcept
        : KeepAlive(Role::history, sizeof(History)), parameters(types) {}
    ~History() override;

    const ValueType* const* parameters;
    /// Describes the results of the wait that the frame is suspended on.
    const ResultType* results = nullptr;
    /// The head of the list of its `Saved` locals, newest first.
    SavedLocal* saved = nullptr;
    /// Where the latest checkpoint is on the tape, or zero.
    std::uint32_t last_checkpoint = 0;
    /// How many waits are on the tape, and how many answers.
    std::uint32_t waits = 0;
    std::uint32_t answers = 0;
    /// The first line of its function, or with g++ 12 the last.
    int function_line = 0;
    /// Until the frame has started, the tape has only the addresses of the parameters.
    bool has_started = false;
    /// It was made by the frame that awaits it, so replaying that frame makes it again.
    bool is_first_child = false;
    Flaw flaw = Flaw::none;
    /// Since that flaw it has made an object or taken a hold, which the tape lacks.
    bool has_unnoted_objects = false;
    /// A hash of its plain locals, as its present wait began.
    std::uint64_t locals = 0;
    /// The game's data as each stretch found it. Null unless the `Saves` knows the fields.
    Owned<KeepAlive> pasts;
    Tape tape;
    /// An `Arrival` for each wait on the tape that has ended.
    Tape arrivals;
};

/// The frame must be `recorded`.
inline History& history_of(const Frame& frame) noexcept {
    KeepAlive* kept = frame.kept;
    while (kept->role != KeepAlive::Role::history)
        kept = kept->next;
    return static_cast<History&>(*kept);
}

/// How many `Saves` the process has. While there is any, a frame made outside all schedulers gets a
/// history, since it may yet run on one that is saved.
std::atomic<std::size_t>& saves_in_process() noexcept;

} // namespace costate::detail
