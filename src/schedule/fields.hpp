#pragma once

#include "base/clock.hpp"

#include <costate/detail/channel.hpp>
#include <costate/detail/value_type.hpp>

#include <concepts>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace costate::detail {

class Displaced;

/// No clock or count in a save is beyond this, so that sums of two cannot overflow.
inline constexpr std::int64_t largest_count = (std::int64_t{1} << 62) - 1;

/// A kind of wait or object lists what a save keeps of it once, to one of these. That writes the
/// fields, or reads them: first into a blank, to refuse a damaged document before anything changes,
/// and then into the real thing.
class Fields {
public:
    using Key = std::string_view;
    enum class Job : std::uint8_t { write, check, read };

    [[nodiscard]] bool reads() const noexcept { return job != Job::write; }

    /// Whether the save has the field. In a write that is `is_written`.
    virtual bool has(Key key, bool is_written) = 0;
    /// Writes the field as null, which reads as absent.
    virtual void null(Key) {}

    virtual void flag(Key key, bool& value) = 0;
    virtual void word(Key key, std::uint64_t& value) = 0;
    virtual void real(Key key, double& value, double least, double most) = 0;
    /// Gives the place among `words`, which in a write is `place`.
    virtual std::size_t choice(Key key, std::size_t place, std::span<const Key> words) = 0;
    /// Writes the value in `written`, of the channel's type. A read gives it, unless it is lost.
    virtual Boxed value(Key key, const Event* written) = 0;

    virtual void group(Key key, const std::function<void()>& members) = 0;
    /// Calls `item(index)` for each, of which a write has `size`. Returns how many there were. An
    /// empty key there stands for the item itself.
    virtual std::size_t list(Key key, std::size_t size,
                             const std::function<void(std::size_t)>& item) = 0;

    /// Unless `holds`, the field is not what `expected` says.
    virtual void require(bool holds, Key key, std::string_view expected) = 0;

    template <std::integral T>
    void number(Key key, T& value, std::int64_t least, std::int64_t most) {
        value = static_cast<T>(integer(key, static_cast<std::int64_t>(value), least, most));
    }
    void count(Key key, std::uint64_t& value) { number(key, value, 0, largest_count); }
    void time(Key key, Duration& value, std::int64_t most = largest_count) {
        value = Duration{integer(key, value.count(), 0, most)};
    }
    /// A time that may be endless.
    void span(Key key, Duration& value) { time(key, value, endless.count()); }

    const Job job;
    /// What to take from a leaf's deadline, and from the number of its last tick, to see it as if
    /// it were frozen. They are zero for one that is.
    Duration now{};
    std::uint64_t tick = 0;
    /// In a read, for what is assigned in place.
    Displaced* displaced = nullptr;

protected:
    explicit Fields(Job done) noexcept : job(done) {}
    ~Fields() = default;

private:
    virtual std::int64_t integer(Key key, std::int64_t value, std::int64_t least,
                                 std::int64_t most) = 0;
};

} // namespace costate::detail
