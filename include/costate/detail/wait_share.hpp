#pragma once

#include <costate/detail/handle.hpp>
#include <costate/detail/owned.hpp>

namespace costate::detail {

/// Whether waits on `target` are counted. Waits are made often, so a target may say no.
inline bool counts_waits(const void*) noexcept {
    return true;
}

/// A wait's share of a block. It is counted as a `Handle` is, and is safe under `co_await`.
template <class T, ValueKind Kind = ValueKind::wait>
class WaitShare {
public:
    explicit WaitShare(T* shared) noexcept : owned_(shared) { count(); }
    WaitShare(WaitShare&& other) noexcept : owned_((other.uncount(), other.owned_.release())) {
        count();
    }

    WaitShare& operator=(WaitShare&&) = delete;

    ~WaitShare() {
        if (is_loose_ && owned_.is_original()) [[unlikely]]
            uncount();
    }

    [[nodiscard]] T* get() const noexcept { return owned_.get(); }
    T* operator->() const noexcept { return get(); }
    T& operator*() const noexcept { return *get(); }

private:
    void count() noexcept {
        if (get() && counts_waits(get())) [[unlikely]]
            is_loose_ = !count_handle(get(), Kind, this);
    }

    void uncount() noexcept {
        if (is_loose_ && get())
            uncount_handle(get(), Kind, this, false);
        is_loose_ = false;
    }

    Owned<T> owned_;
    bool is_loose_ = false;
};

} // namespace costate::detail
