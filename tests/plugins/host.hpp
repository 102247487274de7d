#pragma once

#include "plugin.hpp"
#include "support/catch.hpp"

#include <dlfcn.h>

#include <exception>
#include <string>
#include <utility>
#include <vector>

/// Has the plugin loaded until `unload`, or until it goes.
class Plugin {
public:
    Plugin() : handle_(dlopen(PLUGIN_PATH, RTLD_NOW)) {
        if (!handle_)
            FAIL(dlerror());
    }
    Plugin(const Plugin&) = delete;
    Plugin& operator=(const Plugin&) = delete;
    ~Plugin() {
        if (handle_)
            dlclose(handle_);
    }

    const Offer* operator->() const { return static_cast<const Offer*>(dlsym(handle_, "offer")); }

    void unload() {
        dlclose(std::exchange(handle_, nullptr));
#ifdef __GLIBC__
        REQUIRE(dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_NOLOAD) == nullptr);
#endif
    }

private:
    void* handle_;
};

struct Host {
    Host() {
        scheduler.on_error([this](const costate::Fault& fault) {
            try {
                std::rethrow_exception(fault.error);
            } catch (const std::exception& error) {
                faults.push_back(std::string{fault.state} + ": " + error.what());
            }
        });
    }

    Plugin plugin;
    std::vector<std::string> faults;
    costate::Scheduler scheduler;
};
