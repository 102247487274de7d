// Hosts crowd.lua.

#include "crowd.hpp"

#include <lua.hpp>

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <utility>

namespace bench {
namespace {

class LuaCrowd final : public Crowd {
public:
    LuaCrowd(Workload workload, World& world) {
        luaL_openlibs(lua());
        check(luaL_loadfile(lua(), COSTATE_BENCH_LUA));
        lua_pushstring(lua(), name_of(workload));
        lua_pushlightuserdata(lua(), world.agents.data());
        lua_pushnumber(lua(), static_cast<double>(world.agents.size()));
        lua_pushlightuserdata(lua(), &world.player);
        push_table({{"tick_length", tick_length},
                    {"tick_seconds", tick_seconds},
                    {"snap_length", snap_length},
                    {"chew_length", chew_length},
                    {"patrol_length", patrol_length},
                    {"rest_length", rest_length},
                    {"reach", reach},
                    {"first", worth::first},
                    {"second", worth::second},
                    {"third", worth::third},
                    {"step", worth::step}});
        // The script returns its tick function, which stays on the stack.
        check(lua_pcall(lua(), 5, 1, 0));
    }

    void tick() override {
        lua_pushvalue(lua(), -1);
        check(lua_pcall(lua(), 0, 0, 0));
    }

private:
    lua_State* lua() { return lua_.get(); }

    void check(int status) {
        if (status != 0)
            throw std::runtime_error(std::string("LuaJIT: ") + lua_tostring(lua(), -1));
    }

    void push_table(std::initializer_list<std::pair<const char*, double>> fields) {
        lua_newtable(lua());
        for (const auto& [name, value] : fields) {
            lua_pushnumber(lua(), value);
            lua_setfield(lua(), -2, name);
        }
    }

    std::unique_ptr<lua_State, void (*)(lua_State*)> lua_{luaL_newstate(), lua_close};
};

} // namespace

std::unique_ptr<Crowd> lua_crowd(Workload workload, World& world) {
    return std::make_unique<LuaCrowd>(workload, world);
}

} // namespace bench
