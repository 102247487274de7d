#pragma once

#include "memory/arena.hpp"

#include <cstddef>
#include <new>
#include <string_view>
#include <utility>

namespace costate::detail {

/// Text in an arena, which is freed with its last copy. It is empty by default.
class SharedText {
public:
    SharedText() noexcept = default;

    SharedText(Arena& arena, std::string_view text) {
        if (text.empty())
            return;
        block_ = ::new (arena.allocate(sizeof(Header) + text.size() + 1)) Header;
        characters()[text.copy(characters(), text.size())] = '\0';
    }

    SharedText(const SharedText& other) noexcept : block_(other.block_) {
        if (block_)
            ++block_->references;
    }

    SharedText& operator=(SharedText other) noexcept {
        std::swap(block_, other.block_);
        return *this;
    }

    ~SharedText() {
        if (block_ && --block_->references == 0) [[unlikely]]
            Arena::deallocate(block_);
    }

    [[nodiscard]] bool empty() const noexcept { return block_ == nullptr; }
    [[nodiscard]] const char* c_str() const noexcept { return block_ ? characters() : ""; }

private:
    struct Header {
        std::size_t references = 1;
    };

    [[nodiscard]] char* characters() const noexcept { return reinterpret_cast<char*>(block_ + 1); }

    Header* block_ = nullptr;
};

} // namespace costate::detail
