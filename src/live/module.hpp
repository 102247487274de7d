#pragma once

#include "live/files.hpp"

#include <costate/live_states.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace costate::detail::live {

/// It is an error if the running game has one of a module's symbols, since that one would be used.
void check_own_symbols(std::span<const std::string> symbols);

/// One build of the states, loaded from a copy so that the next build cannot disturb it. Only
/// `close` unloads it, since that is safe only once nothing points into it.
class Module {
public:
    /// `bytes` are those of the file at `path`. It is an error if they cannot be loaded.
    Module(const std::string& path, FileStamp its_stamp, std::string_view bytes);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    /// Null if it has no COSTATE_LIVE_STATES.
    [[nodiscard]] const LiveStates* states() const noexcept { return states_; }

    [[nodiscard]] bool contains(std::uintptr_t address) const noexcept {
        return address >= begin_ && address < end_;
    }

    /// Returns whether the system has really unloaded it.
    [[nodiscard]] bool close() noexcept;

    /// That of the file that it is a copy of.
    const FileStamp stamp;
    /// A game that has no `Reloader` any more may be running it.
    bool is_permanent = false;

private:
    void find_addresses() noexcept;

    std::string copy_;
    void* handle_ = nullptr;
    const LiveStates* states_ = nullptr;
    std::uintptr_t begin_ = UINTPTR_MAX;
    std::uintptr_t end_ = 0;
};

} // namespace costate::detail::live
