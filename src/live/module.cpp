#include "live/module.hpp"

#include <costate/error.hpp>
#include <costate/on_exit.hpp>

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <span>
#include <sys/mman.h>

namespace costate::detail::live {
namespace {

std::string readable(const std::string& symbol) {
    const std::unique_ptr<char, void (*)(void*)> name{
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free};
    // A plain name such as "i" would be read as a type.
    return name && symbol.starts_with("_Z") ? name.get() : symbol;
}

std::string explain_load_error(std::string_view error) {
    constexpr std::string_view mark = "undefined symbol: ";
    const std::size_t at = error.find(mark);
    if (at == std::string_view::npos)
        return fmt::format("the states cannot be loaded: {}", error);
    return fmt::format("the states use {}, which neither they nor the running game have. Define it",
                       readable(std::string{error.substr(at + mark.size())}));
}

} // namespace

void check_own_symbols(std::span<const std::string> symbols) {
    for (const std::string& symbol : symbols) {
        if (::dlsym(RTLD_DEFAULT, symbol.c_str())) {
            refuse(fmt::format("the states define {}, but would use the one that the running game "
                               "has. Rename it, or restart the game if you have moved it",
                               readable(symbol)));
        }
    }
    ::dlerror(); // or the game would find the last failure there
}

Module::Module(const std::string& path, FileStamp its_stamp, std::string_view bytes)
    : stamp(its_stamp) {
    // The system would give back the old code for a name that it knows.
    static std::atomic<unsigned> copies = 0;
    copy_ = fmt::format("{}.{}.{}", path, ::getpid(), ++copies);
    const auto remove = on_exit([this] { ::unlink(copy_.c_str()); });
    std::ofstream file{copy_, std::ios::binary};
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    if (!file)
        refuse(fmt::format("the states cannot be copied to {}. Make room there", copy_));

    handle_ = ::dlopen(copy_.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!handle_)
        refuse(explain_load_error(::dlerror()));
    states_ = static_cast<const LiveStates*>(::dlsym(handle_, "costate_live_states"));
    find_addresses();
}

void Module::find_addresses() noexcept {
    const auto visit = [](dl_phdr_info* object, std::size_t, void* context) {
        Module& self = *static_cast<Module*>(context);
        if (self.copy_ != object->dlpi_name)
            return 0;
        for (const auto& segment : std::span{object->dlpi_phdr, object->dlpi_phnum}) {
            if (segment.p_type != PT_LOAD)
                continue;
            const std::uintptr_t begin = object->dlpi_addr + segment.p_vaddr;
            self.begin_ = std::min(self.begin_, begin);
            self.end_ = std::max<std::uintptr_t>(self.end_, begin + segment.p_memsz);
        }
        return 1;
    };
    ::dl_iterate_phdr(visit, this);
}

bool Module::close() noexcept {
    ::dlclose(handle_);
    void* still_there = ::dlopen(copy_.c_str(), RTLD_NOW | RTLD_NOLOAD);
    if (still_there) {
        ::dlclose(still_there);
        return false;
    }
    ::dlerror(); // or the game would find this failure there
    // So that a pointer which nothing has found cannot lead into later code. It fails only if
    // another thread has taken the place, or there is no room, and the module is closed either way.
    void* const place = reinterpret_cast<void*>(begin_); // NOLINT(performance-no-int-to-ptr)
    [[maybe_unused]] const void* const reserved =
        ::mmap(place, end_ - begin_, PROT_NONE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
    return true;
}

} // namespace costate::detail::live
