#include "base/errors.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <new>

namespace costate::detail {
namespace {

/// Whether an exception's message might never be seen. By default Emscripten throws but cannot
/// catch, and no macro tells that from -fexceptions.
#if !defined(COSTATE_EXCEPTIONS) || (defined(__EMSCRIPTEN__) && !defined(__WASM_EXCEPTIONS__))
constexpr bool may_lose_messages = true;
#else
constexpr bool may_lose_messages = false;
#endif

} // namespace

std::string describe(const Site& site) {
    return fmt::format("'{}' ({}:{})", site.state, site.file, site.line);
}

void raise(const Site& site, std::string_view problem) {
    const std::string message = site.state.empty()
                                    ? fmt::format("costate: {}", problem)
                                    : fmt::format("costate: in {}: {}", describe(site), problem);
    if (may_lose_messages)
        std::fprintf(stderr, "%s\n", message.c_str());
#ifdef COSTATE_EXCEPTIONS
    throw Error{message};
#else
    std::abort();
#endif
}

void raise_out_of_memory() {
    if (may_lose_messages)
        std::fputs("costate: out of memory\n", stderr);
#ifdef COSTATE_EXCEPTIONS
    throw std::bad_alloc{};
#else
    std::abort();
#endif
}

void print_unreported([[maybe_unused]] const Fault& fault) noexcept {
#ifdef COSTATE_EXCEPTIONS
    // Not through fmt, since the fault may be that memory has run out.
    const auto print = [&fault](const char* what) {
        std::fputs("costate: a fault was not thrown (use on_error to get each one)", stderr);
        // The library's own messages already name the state and line.
        constexpr std::string_view prefix = "costate: ";
        const bool is_own = std::string_view{what}.starts_with(prefix);
        if (is_own)
            what += prefix.size();
        if (!fault.state.empty() && !(is_own && std::string_view{what}.starts_with("in '"))) {
            std::fprintf(stderr, " in '%.*s' (%.*s:%d)", static_cast<int>(fault.state.size()),
                         fault.state.data(), static_cast<int>(fault.file.size()), fault.file.data(),
                         fault.line);
        }
        std::fprintf(stderr, ": %s\n", what);
    };
    try {
        std::rethrow_exception(fault.error);
    } catch (const std::exception& error) {
        print(error.what());
    } catch (...) {
        print("an exception of unknown type");
    }
#endif
}

} // namespace costate::detail
