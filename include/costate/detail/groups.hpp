#pragma once

// The waits that `race`, `all` and `within` give.

#include <costate/detail/memory.hpp>
#include <costate/detail/pack.hpp>
#include <costate/detail/wait_for.hpp>
#include <costate/detail/wait_share.hpp>
#include <costate/task.hpp>

#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace costate::detail {

/// A wait's result as a variant or tuple holds it.
template <class W>
using ValueOf =
    std::conditional_t<std::is_void_v<typename W::Result>, std::monostate, typename W::Result>;

template <class W>
ValueOf<W> value_of(W& wait) {
    if constexpr (std::is_void_v<typename W::Result>)
        return {};
    else
        return wait.result();
}

template <class W>
void link_branch(Group& group, W& branch) noexcept {
    branch.parent = &group;
    branch.index = group.size;
    group.branches[group.size++] = &branch;
    branch.link();
}

template <class... Ws>
struct FixedGroup : Group {
    using Parts = PartList<Ws...>;

    template <class... Ts>
    FixedGroup(WaitKind which, Ts&&... awaited)
        : Group(which), waits{{WaitFor<Ts>::make(std::forward<Ts>(awaited))}...} {}

    void link() noexcept {
        branches = branch_table;
        size = 0;
        waits.apply([this](Ws&... each) { (link_branch(*this, each), ...); });
    }

    Pack<Ws...> waits;
    Wait* branch_table[sizeof...(Ws)] = {};
};

template <class... Ws>
struct [[nodiscard]] Race : FixedGroup<Ws...> {
    using Result = std::variant<ValueOf<Ws>...>;
    using FixedGroup<Ws...>::FixedGroup;

    template <std::size_t Index = 0>
    Result result() {
        if constexpr (Index + 1 < sizeof...(Ws)) {
            if (this->tally != Index)
                return result<Index + 1>();
        }
        return Result{std::in_place_index<Index>, value_of(item_at<Index>(this->waits))};
    }
};

template <class... Ws>
struct [[nodiscard]] All : FixedGroup<Ws...> {
    using Result = std::tuple<ValueOf<Ws>...>;
    using FixedGroup<Ws...>::FixedGroup;

    Result result() {
        return this->waits.apply([](Ws&... each) { return Result{value_of(each)...}; });
    }
};

template <class W>
struct [[nodiscard]] Within : FixedGroup<W, Timer> {
    static constexpr bool has_value = !std::is_void_v<typename W::Result>;
    using Result = std::conditional_t<has_value, std::optional<ValueOf<W>>, bool>;
    using FixedGroup<W, Timer>::FixedGroup;

    Result result() {
        if constexpr (has_value)
            return this->tally == 0 ? Result{std::in_place, item_at<0>(this->waits).result()}
                                    : Result{};
        else
            return this->tally == 0;
    }
};

/// Branches whose number is known only at run time, in one block with the pointers to them.
template <class W>
struct Branches {
    static constexpr std::size_t alignment = alignof(W);

    static Branches* make(std::size_t capacity) {
        const std::size_t bytes = offset + (capacity * (sizeof(W) + sizeof(Wait*)));
        void* block = allocate(bytes, alignment);
        tag_block(TagKind::kept, block, bytes);
        return ::new (block) Branches;
    }

    friend void drop(Branches& list) noexcept {
        while (list.size > 0)
            list.begin()[--list.size].~W();
        deallocate(&list);
    }

    W* begin() noexcept { return reinterpret_cast<W*>(reinterpret_cast<char*>(this) + offset); }
    W* end() noexcept { return begin() + size; }
    Wait** branch_table() noexcept { return reinterpret_cast<Wait**>(end()); }

    static constexpr std::size_t offset = alignment;
    std::size_t size = 0;
};

template <class T>
struct VectorGroup : Group {
    using W = WaitOf<T>;
    using Parts = PartList<W>;

    template <class Allocator>
    VectorGroup(WaitKind which, std::vector<T, Allocator>&& awaited)
        : Group(which), list(Branches<W>::make(awaited.size())) {
        // Taking the buffer leaves no heap memory behind in the awaiting frame.
        for (auto taken = std::move(awaited); T & each : taken) {
            ::new (static_cast<void*>(list->end())) W(WaitFor<T>::make(std::move(each)));
            ++list->size;
        }
    }

    void link() noexcept {
        size = 0;
        if (!list.get())
            return;
        branches = list->branch_table();
        for (W& branch : *list)
            link_branch(*this, branch);
    }

    WaitShare<Branches<W>, ValueKind::lent_wait> list;
};

template <class T>
struct [[nodiscard]] VectorRace : VectorGroup<T> {
    using Result = std::size_t;
    using VectorGroup<T>::VectorGroup;

    [[nodiscard]] Result result() const noexcept { return this->tally; }
};

template <class T>
struct [[nodiscard]] VectorAll : VectorGroup<T> {
    static constexpr bool has_value = !std::is_void_v<ResultOf<T>>;
    using Result = std::conditional_t<has_value, std::vector<ValueOf<WaitOf<T>>>, void>;
    using VectorGroup<T>::VectorGroup;

    Result result() {
        if constexpr (has_value) {
            Result values;
            values.reserve(this->size);
            for (auto& branch : *this->list)
                values.push_back(branch.result());
            return values;
        }
    }
};

/// How `race` and `all` take a vector. In Microsoft's Debug library even one that has been moved
/// from owns a heap block. There a parameter ends with the call, while a temporary that a reference
/// is bound to would stay in the awaiting frame.
#if defined(_ITERATOR_DEBUG_LEVEL) && _ITERATOR_DEBUG_LEVEL > 0
template <class T, class Allocator>
using GivenVector = std::vector<T, Allocator>;
#else
template <class T, class Allocator>
using GivenVector = std::vector<T, Allocator>&&;
#endif

template <class T>
concept StateOrTask = Awaitable<T> && std::is_base_of_v<OwningCall, WaitOf<T>>;

} // namespace costate::detail
