// Everyday ways in which a state touches heap memory, each played for a while under the heap check.

#include "idioms.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#ifdef _MSC_VER
#define NOT_INLINED __declspec(noinline)
#else
#define NOT_INLINED [[gnu::noinline]]
#endif

namespace idioms {
namespace {

using namespace costate;
using namespace std::chrono_literals;

struct Wolf {
    int health = 5;
};

/// What the game keeps on the heap, and does not rewind.
struct Stage {
    Stage() {
        for (auto& wolf : wolves)
            wolf = std::make_unique<Wolf>();
    }

    std::deque<std::string> journal{std::string(50, 'j')};
    std::vector<int> loot{4, 5, 6};
    std::vector<int> route;
    std::map<int, int> prices{{0, 7}, {1, 8}, {2, 9}};
    std::list<int> sounds{1, 2};
    std::array<std::unique_ptr<Wolf>, 3> wolves;
    std::shared_ptr<int> texture = std::make_shared<int>(1);
    std::shared_ptr<long> font{new long{2}}; // NOLINT(modernize-make-shared)
    std::weak_ptr<int> texture_if_loaded = texture;
    const char* on_screen = nullptr;
};

struct Gappy {
    char small;
    long double large;
};

struct Dice {
    unsigned roll(unsigned sides) {
        seed = (seed * 1664525) + 1013904223;
        return (seed >> 16) % sides;
    }

    unsigned seed = 1;
};

struct World : Dice {
    Duration a_while() { return 10ms * (1 + roll(3)); }

    long total = 0;
    std::array<Gappy, 8> gappy{};
    std::optional<std::array<double, 6>> goal;
    std::optional<std::string> banner;
    Machine machine;
};

const void* volatile escaped = nullptr;

NOT_INLINED void touch(World& world, const void* bytes) {
    escaped = bytes;
    world.total += *static_cast<const char*>(escaped);
}

NOT_INLINED std::string speech(World& world) {
    // Too long for any library to store it inline.
    return std::string(24 + world.roll(80), 's') + std::to_string(world.total);
}

NOT_INLINED std::vector<int> plan(World& world) {
    return std::vector<int>(1 + world.roll(30), 1);
}

/// Leaves pointers to live and freed blocks on the stack.
NOT_INLINED void write_journal(World& world, Stage& stage) {
    std::vector<std::string> drafts{speech(world), speech(world)};
    stage.journal.push_back(std::move(drafts.front()));
    touch(world, stage.journal.back().c_str());
}

NOT_INLINED void copy_padding(World& world) {
    std::array<Gappy, 8> made;
    escaped = made.data();
    for (Gappy& each : made) {
        each.small = 1;
        // Its last two bytes may share a word with six of a stale pointer. These make the word odd,
        // or whether it met a block would change with the heap's address from run to run.
        each.large = 1;
    }
    world.gappy = made;
}

NOT_INLINED std::optional<std::array<double, 6>> seldom_a_goal(World& world) {
    if (world.roll(4) > 0)
        return std::nullopt;
    return std::array<double, 6>{1, 2, 3};
}

NOT_INLINED void choose_goal(World& world) {
    world.goal = seldom_a_goal(world);
}

Task<> stalk(World& world, Wolf& wolf) {
    co_await 30ms;
    world.total += wolf.health;
}

Task<> count_one(World& world, const int* item) {
    co_await 20ms;
    world.total += *item;
}

Task<> count_first(World& world, std::span<const int> items) {
    co_await 20ms;
    world.total += items.front();
}

Task<> say(World& world, std::string line) { // NOLINT(performance-unnecessary-value-param)
    co_await 30ms;
    touch(world, line.data());
}

struct Idiom {
    const char* name;
    Task<> (*play)(World& world, Stage& stage);
};

const auto safe = std::to_array<Idiom>({
    {"containers in a block that has ended",
     [](World& world, Stage&) -> Task<> {
         {
             const std::string line = speech(world);
             const std::vector<int> steps = plan(world);
             touch(world, line.data());
             touch(world, steps.data());
         }
         co_await world.a_while();
     }},
    {"containers in a plain function",
     [](World& world, Stage& stage) -> Task<> {
         write_journal(world, stage);
         co_await world.a_while();
     }},
    {"padding that is copied from the stack",
     [](World& world, Stage& stage) -> Task<> {
         write_journal(world, stage);
         copy_padding(world);
         co_await world.a_while();
     }},
    {"an empty optional that is copied from the stack",
     [](World& world, Stage& stage) -> Task<> {
         write_journal(world, stage);
         choose_goal(world);
         co_await world.a_while();
     }},
    {"an optional string that has been reset",
     [](World& world, Stage&) -> Task<> {
         touch(world, world.banner.emplace(speech(world)).data());
         world.banner.reset();
         co_await world.a_while();
     }},
    {"a temporary that goes to the outside",
     [](World& world, Stage& stage) -> Task<> {
         stage.journal.push_back(speech(world));
         co_await world.a_while();
     }},
    {"a string that is moved to the outside",
     [](World& world, Stage& stage) -> Task<> {
         {
             std::string line = speech(world);
             stage.journal.push_back(std::move(line));
         }
         co_await world.a_while();
     }},
    {"a vector that is moved to the outside",
     [](World& world, Stage& stage) -> Task<> {
         {
             std::vector<int> steps = plan(world);
             touch(world, steps.data());
             stage.route = std::move(steps);
         }
         co_await world.a_while();
     }},
    {"outside buffers as arguments",
     [](World& world, Stage& stage) -> Task<> {
         touch(world, stage.journal.back().c_str());
         touch(world, stage.loot.data());
         co_await world.a_while();
     }},
    {"a named pointer to outside text",
     [](World& world, Stage& stage) -> Task<> {
         {
             const char* text = stage.journal.back().c_str();
             touch(world, text);
         }
         co_await world.a_while();
     }},
    {"a named pointer to text that the state has given away",
     [](World& world, Stage& stage) -> Task<> {
         {
             stage.journal.push_back(speech(world));
             const char* text = stage.journal.back().c_str();
             touch(world, text);
         }
         co_await world.a_while();
     }},
    {"a loop over an outside vector",
     [](World& world, Stage& stage) -> Task<> {
         for (const int& item : stage.loot)
             touch(world, &item);
         co_await world.a_while();
     }},
    {"a search of an outside list",
     [](World& world, Stage& stage) -> Task<> {
         for (const int& sound : stage.sounds) {
             touch(world, &sound);
             if (sound == 2)
                 break;
         }
         co_await world.a_while();
     }},
    {"a search of an outside map",
     [](World& world, Stage& stage) -> Task<> {
         if (const auto found = stage.prices.find(static_cast<int>(world.roll(4)));
             found != stage.prices.end())
             touch(world, &found->second);
         co_await world.a_while();
     }},
    {"a local reference to an outside object",
     [](World& world, Stage& stage) -> Task<> {
         const Wolf& wolf = *stage.wolves[world.roll(3)];
         co_await world.a_while();
         world.total += wolf.health;
     }},
    {"a reference parameter",
     [](World& world, Stage& stage) -> Task<> {
         co_await stalk(world, *stage.wolves[world.roll(3)]);
     }},
    {"a pointer parameter",
     [](World& world, Stage& stage) -> Task<> {
         co_await count_one(world, &stage.loot[world.roll(3)]);
     }},
    {"a span parameter",
     [](World& world, Stage& stage) -> Task<> { co_await count_first(world, stage.loot); }},
    {"a capture by reference",
     [](World& world, Stage& stage) -> Task<> {
         co_await race(30ms, until([&] { return stage.loot.empty(); }));
         co_await world.a_while();
     }},
    {"a weak_ptr that was locked for a moment",
     [](World& world, Stage& stage) -> Task<> {
         if (const auto texture = stage.texture_if_loaded.lock())
             touch(world, texture.get());
         co_await world.a_while();
     }},
});

const auto owners = std::to_array<Idiom>({
    {"a string",
     [](World& world, Stage&) -> Task<> {
         const std::string line = speech(world);
         co_await world.a_while();
         touch(world, line.data());
     }},
    {"a vector",
     [](World& world, Stage&) -> Task<> {
         const std::vector<int> steps = plan(world);
         co_await world.a_while();
         touch(world, steps.data());
     }},
    {"a map",
     [](World& world, Stage& stage) -> Task<> {
         std::map<int, int> prices = stage.prices;
         co_await world.a_while();
         touch(world, &prices[0]);
     }},
    {"a share of what make_shared made",
     [](World& world, Stage& stage) -> Task<> {
         const std::shared_ptr<int> texture = stage.texture;
         co_await world.a_while();
         touch(world, texture.get());
     }},
    {"a share of what new made",
     [](World& world, Stage& stage) -> Task<> {
         const std::shared_ptr<long> font = stage.font;
         co_await world.a_while();
         touch(world, font.get());
     }},
    {"a unique_ptr whose object a child borrows",
     [](World& world, Stage&) -> Task<> {
         const auto wolf = std::make_unique<Wolf>();
         co_await stalk(world, *wolf);
     }},
    {"a string parameter",
     [](World& world, Stage&) -> Task<> { co_await say(world, speech(world)); }},
    {"a string that is taken from the outside",
     [](World& world, Stage& stage) -> Task<> {
         stage.journal.push_back(speech(world));
         const std::string line = std::move(stage.journal.back());
         stage.journal.pop_back();
         co_await world.a_while();
         touch(world, line.data());
     }},
    {"a string that the outside points to as well",
     [](World& world, Stage& stage) -> Task<> {
         const std::string line = speech(world);
         stage.on_screen = line.c_str();
         co_await world.a_while();
         stage.on_screen = nullptr;
     }},
});

State repeating(const Idiom& idiom, World& world, Stage& stage) {
    for (;;)
        co_await idiom.play(world, stage);
}

constexpr int ticks = 500;

/// How many ticks end in a refusal, while the game loop allocates and frees, and goes back now and
/// then.
int count_refusals(const Idiom& idiom) {
    const auto stage = std::make_unique<Stage>();
    Scheduler scheduler;
    Rewind rewind{scheduler};
    auto& world = rewind.make<World>();
    world.machine = scheduler.spawn(repeating, idiom, world, *stage);

    Dice dice;
    std::array<Snapshot, 8> snapshots;
    std::array<std::vector<char>, 50> buffers;
    int refusals = 0;
    for (std::size_t tick = 0; tick < ticks; ++tick) {
        scheduler.tick(10ms);
        buffers[tick % buffers.size()] = std::vector<char>(4 + dice.roll(120));
        while (stage->journal.size() > 4)
            stage->journal.pop_front();
        try {
            rewind.snapshot(snapshots[tick % snapshots.size()]);
            if (const Snapshot& old = snapshots[dice.roll(8)]; tick % 7 == 0 && old.size() > 0) {
                rewind.restore(old);
                world.seed = dice.seed;
            }
        } catch (const Error& error) {
            if (std::string_view{error.what()}.find("bytes on the heap") == std::string_view::npos)
                throw;
            ++refusals;
        }
    }
    return refusals;
}

} // namespace

Verdicts JUDGE() {
    Verdicts verdicts{safe.size(), owners.size(), {}, {}};
    for (const Idiom& idiom : safe) {
        if (count_refusals(idiom) > 0)
            verdicts.refused.emplace_back(idiom.name);
    }
    for (const Idiom& idiom : owners) {
        if (count_refusals(idiom) < ticks)
            verdicts.missed.emplace_back(idiom.name);
    }
    return verdicts;
}

} // namespace idioms
