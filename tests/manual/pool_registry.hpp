#pragma once

// The smallest ECS that has an ECS's hazards, under EnTT's names. A pool moves all its components
// as it grows, and its last one into the place of one that is removed.

#include <algorithm>
#include <cstddef>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

namespace pools {

enum class Entity : unsigned {};

template <class T>
struct Pool {
    T* find(Entity id) {
        const auto owner = std::find(owners.begin(), owners.end(), id);
        return owner == owners.end() ? nullptr : components.data() + (owner - owners.begin());
    }

    void remove(Entity id) {
        T* const component = find(id);
        if (!component)
            return;
        if (component != &components.back()) {
            owners[static_cast<std::size_t>(component - components.data())] = owners.back();
            *component = std::move(components.back());
        }
        owners.pop_back();
        components.pop_back();
    }

    std::vector<Entity> owners;
    std::vector<T> components;
};

template <class... Components>
class Registry {
public:
    Entity create() { return *live_.insert(Entity{made_++}).first; }

    [[nodiscard]] bool valid(Entity id) const { return live_.contains(id); }

    template <class T, class... Args>
    T& emplace(Entity id, Args&&... args) {
        auto& pool = std::get<Pool<T>>(pools_);
        pool.owners.push_back(id);
        return pool.components.emplace_back(T{std::forward<Args>(args)...});
    }

    template <class T>
    T* try_get(Entity id) {
        return std::get<Pool<T>>(pools_).find(id);
    }

    template <class T>
    T& get(Entity id) {
        if (T* const component = try_get<T>(id))
            return *component;
        throw std::logic_error{"the entity has no such component"};
    }

    /// Removes its components in the order of `Components`.
    void destroy(Entity id) {
        if (live_.erase(id) == 0)
            throw std::logic_error{"there is no such entity"};
        (std::get<Pool<Components>>(pools_).remove(id), ...);
    }

private:
    std::tuple<Pool<Components>...> pools_;
    std::set<Entity> live_;
    unsigned made_ = 0;
};

} // namespace pools
