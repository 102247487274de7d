// As mistakes.cpp, for the warning that only clang gives.

#include <costate/costate.hpp>

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

State flee(int id);
State flee_from(int id, int threat);
State say(const std::string& line);

auto scared(int id) {
#ifdef MISTAKES
    // error: stack memory associated with parameter 'id' returned
    return on(1s, flee, id);
#else
    return on(1s, flee, int{id});
#endif
}

auto scared_of(const int& id) {
    const int threat = 2;
#ifdef MISTAKES
    // error: stack memory associated with local variable 'threat' returned
    return on(1s, flee_from, id, threat);
#else
    return on(1s, flee_from, id, int{threat});
#endif
}

// The rest is correct, and must give no warning.

auto by_reference(const int& id) {
    return on(1s, flee, id);
}

auto made_at_once(int id) {
    return on(1s, flee(id));
}

auto moved(std::string line) {
    return on(1s, say, std::move(line));
}

auto literal() {
    return on(1s, say, "run");
}

auto through_a_pointer(const int* id) {
    return on(1s, flee, *id);
}

auto through_a_view(std::span<int> ids) {
    return on(1s, flee_from, ids[0], ids.front());
}

auto through_an_iterator(std::vector<int>::iterator id) {
    return on(1s, flee, *id);
}

auto through_a_shared_pointer(const std::shared_ptr<int>& id) {
    return on(1s, flee, *id);
}

auto through_a_binding(std::pair<int, int>& ids) {
    auto& [id, threat] = ids;
    return on(1s, flee_from, id, threat);
}

auto through_a_loop(std::vector<int>& ids) {
    for (int& id : ids) {
        if (id > 0)
            return on(1s, flee, id);
    }
    return on(1s, flee, *ids.begin());
}

State named_first(int id, std::vector<int>& ids) {
    const auto make = [&] { return on(1s, flee, id); };
    auto local = on(1s, flee, id);
    auto stored = on(1s, flee, id + 1);
    auto element = on(1s, flee, *ids.begin());
    co_await race(make(), std::move(local), std::move(stored), std::move(element));
}
