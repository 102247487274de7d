#pragma once

#include <costate/detail/debug/journal.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace costate::detail::debug {

/// The machines whose name, state or group has a filter's text in it, in either case: first those
/// that have had a fault, then those that run, and then those that have ended.
class MachineList {
public:
    /// How many machines a refresh looks at.
    static constexpr std::size_t slice = 256;

    /// Looks at the next slice of the machines, or at all of them if the filter has changed.
    void refresh(Journal& journal, std::string_view filter);

    [[nodiscard]] std::size_t size() const noexcept {
        return faulted_.size() + running_.size() + ended_.size();
    }
    /// An id.
    [[nodiscard]] std::uint64_t operator[](std::size_t row) const noexcept;

private:
    std::optional<std::string> filter_;
    std::vector<std::uint64_t> faulted_;
    /// In order.
    std::vector<std::uint64_t> running_;
    std::vector<std::uint64_t> ended_;
    /// Where the next slice begins.
    std::uint64_t next_ = 0;
};

} // namespace costate::detail::debug
