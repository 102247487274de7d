#pragma once

#include <costate/detail/roster_index.hpp>
#include <costate/scheduler.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view> // std::hash
#include <type_traits>
#include <utility>

namespace costate {

/// Stands for one member of one roster. No two members of a scheduler's rosters ever have the same
/// one, and an older member's is less. `Id{}` stands for none.
class Id {
public:
    constexpr Id() noexcept = default;

    /// Whether it has ever stood for a member. To ask whether that is still there, use `find`.
    constexpr explicit operator bool() const noexcept { return number_ != 0; }
    friend constexpr auto operator<=>(Id, Id) noexcept = default;

    /// For logs, and for handing it to other libraries. `Id{id.number()}` is `id`.
    [[nodiscard]] constexpr std::uint64_t number() const noexcept { return number_; }
    constexpr explicit Id(std::uint64_t its_number) noexcept : number_(its_number) {}

private:
    std::uint64_t number_ = 0;
};

template <>
struct detail::NumberIn<Id> {
    using type = std::uint64_t;
};

/// Owns objects that come and go, such as enemies and shots. A member never moves, so states may
/// refer to it, and a state may erase its own owner.
template <class T>
    requires std::is_object_v<T>
class Roster {
public:
    using iterator = detail::RosterIterator<T>;
    using const_iterator = detail::RosterIterator<const T>;

    /// Each member is made as `T{scheduler}`, or as `T{}` if it takes no scheduler.
    explicit Roster(Scheduler& scheduler)
        : Roster(scheduler, detail::address_of(scheduler), &make_with_scheduler) {}

    /// Each member is made as `T{world}`. `world` must outlive the roster.
    template <class World>
    Roster(Scheduler& scheduler, World& world)
        : Roster(scheduler, const_cast<std::remove_const_t<World>*>(detail::address_of(world)),
                 &make_with<World>) {}

    Roster(Roster&&) noexcept = default;

    Roster& operator=(Roster&& other) noexcept {
        Handle taken = std::move(other.index_);
        detail::destroy_members(index_.get());
        index_ = std::move(taken);
        return *this;
    }

    /// Destroys its members at once, newest first.
    ~Roster() { detail::destroy_members(index_.get()); }

    /// Makes a member. Loops and `size` count it once its constructor has returned.
    T& add() { return *static_cast<T*>(detail::add_member(index())); }

    /// The member is at once absent from `find`, `size` and loops. It is destroyed as soon as no
    /// machine's code is on the call stack. An id that has gone is ignored.
    void erase(Id id) { detail::erase_member(index(), id.number()); }
    void erase(const T& member) { erase(id_of(member)); }
    /// Erases all members, newest first.
    void clear() { detail::erase_members(index()); }

    /// It is an error if `member` is not of this roster.
    [[nodiscard]] Id id_of(const T& member) const {
        return Id{detail::id_of_member(index(), detail::address_of(member))};
    }

    /// Null if the member has gone, or is of another roster.
    [[nodiscard]] T* find(Id id) {
        return static_cast<T*>(detail::member_with_id(index(), id.number()));
    }
    [[nodiscard]] const T* find(Id id) const { return const_cast<Roster&>(*this).find(id); }

    /// It is an error if the member has gone.
    [[nodiscard]] T& at(Id id) {
        T* member = find(id);
        if (!member)
            detail::refuse_missing_member();
        return *member;
    }
    [[nodiscard]] const T& at(Id id) const { return const_cast<Roster&>(*this).at(id); }

    [[nodiscard]] std::size_t size() const {
        return index().is_saved ? detail::ask_members(index()) : index().size;
    }
    [[nodiscard]] bool empty() const { return size() == 0; }

    /// Oldest first. A loop may add and erase, and visits what it adds.
    [[nodiscard]] iterator begin() { return iterator{index()}; }
    [[nodiscard]] iterator end() noexcept { return {}; }
    [[nodiscard]] const_iterator begin() const { return const_iterator{index()}; }
    [[nodiscard]] const_iterator end() const noexcept { return {}; }

private:
    using Handle = detail::Handle<detail::RosterIndex, detail::ValueKind::roster>;

    Roster(Scheduler& scheduler, void* argument, void (*make)(void* place, void* argument))
        : index_(detail::make_roster(*detail::Access::target(scheduler),
                                     {&detail::signature_with<T>, sizeof(T), alignof(T), make,
                                      [](void* member) noexcept { static_cast<T*>(member)->~T(); }},
                                     argument)) {
        static_assert(alignof(T) <= 64,
                      "costate: a Roster's members are aligned to at most 64 bytes");
    }

    static void make_with_scheduler(void* place, void* scheduler) {
        if constexpr (requires(Scheduler& given) { T{given}; }) {
            make_with<Scheduler>(place, scheduler);
        } else {
            static_assert(
                requires { T{}; }, "costate: a Roster makes each member as T{scheduler} or T{}. "
                                   "Give T such a constructor, or pass the one reference that it "
                                   "needs, as in Roster<T>{scheduler, world}");
            ::new (place) T{};
        }
    }

    template <class World>
    static void make_with(void* place, void* world) {
// An aggregate's other members are meant to be left to their defaults.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif
        ::new (place) T{*static_cast<World*>(world)};
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
    }

    [[nodiscard]] detail::RosterIndex& index() const {
        if (!index_.get()) [[unlikely]]
            detail::refuse_moved(detail::ValueKind::roster);
        return *index_.get();
    }

    Handle index_;
};

template <class T>
struct detail::ValueTraits<Roster<T>> : TraitsOf<ValueKind::roster, T> {};

} // namespace costate

template <>
struct std::hash<costate::Id> {
    std::size_t operator()(costate::Id id) const noexcept {
        return static_cast<std::size_t>(id.number());
    }
};
