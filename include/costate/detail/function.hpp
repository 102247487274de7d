#pragma once

// The callables that a scheduler stores.

#include <costate/detail/memory.hpp>
#include <costate/error.hpp>
#include <costate/transition.hpp>

#include <cstddef>
#include <utility>

namespace costate::detail {

/// A stored callable. `Base` decides where it is allocated.
template <class Base, class... Args>
struct Function : Base {
    virtual ~Function() = default;
    virtual void operator()(Args... args) = 0;
};

template <class F, class Base, class... Args>
struct FunctionOf final : Function<Base, Args...> {
    explicit FunctionOf(F callable) : fn(std::move(callable)) {}
    void operator()(Args... args) override { static_cast<void>(fn(args...)); }

    F fn;
};

/// On the heap, since observers and error handlers are not rewound.
struct Unpooled {};
using Observer = Function<Unpooled, const Transition&>;
using ErrorHandler = Function<Unpooled, const Fault&>;

struct Queued : Pooled {
    Function<Queued>* next = nullptr;
    /// How many error handlers it was deferred from inside.
    int handlers = 0;
    /// One more than that of the function that deferred it, if any did.
    std::size_t generation = 1;
};
using Deferred = Function<Queued>;

/// On the heap, since any thread may make one.
struct Posting {
    Function<Posting>* next = nullptr;
};
using Posted = Function<Posting>;

} // namespace costate::detail
