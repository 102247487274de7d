#pragma once

// The game or a roster's member as a `Saves` follows it, and the copies of its data. All of this is
// in the arena, so a rewind takes it along.

#include "objects/roster/roster.hpp"

#include <costate/detail/layout.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace costate::detail {

class Version;

/// It lasts for as long as a history refers to it, which may be longer than its object does.
class Holder final : public Noted, public InArena {
public:
    /// Of the game.
    explicit Holder(void* game) noexcept : object(game) {}
    explicit Holder(MemberHeader& member) noexcept;
    Holder(const Holder&) = delete;
    Holder& operator=(const Holder&) = delete;

    Holder* share() noexcept {
        ++references_;
        return this;
    }

    void release() noexcept override;
    void forget_object() noexcept override;

    /// Whether its object is there, and has not been erased.
    [[nodiscard]] bool is_present() const noexcept {
        return object && (!roster || roster->find(id));
    }

    /// Its name in a save, such as "enemies/17". The game's is empty.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] std::string key_of(std::size_t entry) const;

    /// Null once that has been destroyed.
    void* object;
    /// A share of its roster. It is null for the game, whose id is zero.
    RosterData* roster = nullptr;
    std::uint64_t id = 0;
    /// Null until its object has been made.
    const Layout* layout = nullptr;
    /// A share of the latest copy of its data, or null.
    Version* latest = nullptr;
    /// For a load: a flag to set if its object is destroyed, and whether the past that is being
    /// replayed has it.
    bool* lost = nullptr;
    bool is_recalled = false;

private:
    ~Holder() = default;

    std::size_t references_ = 1;
};

inline void drop(Holder& holder) noexcept {
    holder.release();
}

/// Null unless a `Saves` follows it.
inline Holder* holder_of(const MemberHeader& member) noexcept {
    return static_cast<Holder*>(member.noted);
}

/// The roster must be saved.
inline Holder& owner_of(const RosterData& roster) noexcept {
    return static_cast<Holder&>(*roster.owner);
}

/// A holder's data at one moment. It shares each large value that has not changed with the version
/// before it.
class Version {
public:
    /// Makes the holder's `latest` equal to the data at `addresses`, and gives it.
    static Version& refresh(Holder& holder, std::span<void* const> addresses);

    Version* share() noexcept {
        ++references_;
        return this;
    }

    friend void drop(Version& version) noexcept;

    /// The entry must be data.
    [[nodiscard]] const void* value_of(const LayoutEntry& entry) const noexcept;

    /// It has a share of that.
    Holder& holder;
    /// A later version has a higher one.
    const std::uint64_t stamp;

private:
    struct Shared;

    Version(Holder& of, std::uint64_t made_at) noexcept
        : holder(*of.share()), stamp(made_at), large_fields_(of.layout->large_fields) {}

    // Both follow it in its block.
    [[nodiscard]] Shared** large_values() const noexcept;
    [[nodiscard]] std::byte* small_values() const noexcept;

    std::size_t references_ = 1;
    std::size_t large_fields_;
};

} // namespace costate::detail
