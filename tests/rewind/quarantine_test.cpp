// When the memory of a deleted block is given back.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>

#include <array>
#include <cstdlib>
#include <optional>
#include <vector>

using namespace costate;

namespace {

int releases = 0;

void* new_counted(std::size_t size = 40) {
    return note_new(std::calloc(size, 1), size);
}

void delete_counted(void* block) {
    note_delete(block, [](void* released) {
        ++releases;
        std::free(released);
    });
}

struct Quarantined {
    Quarantined() { releases = 0; }

    void search() { rewind->snapshot(latest); }

    Scheduler scheduler;
    std::optional<Rewind> rewind{std::in_place, scheduler};
    void*& stale = rewind->make<void*>();
    Snapshot latest;
};

} // namespace

TEST_CASE("with no checked Rewind, a deleted block is freed at once") {
    releases = 0;
    Scheduler scheduler;
    const Rewind rewind{scheduler, Rewind::unchecked};
    delete_counted(new_counted());
    delete_counted(nullptr);
    CHECK(releases == 1);
}

TEST_CASE_METHOD(Quarantined, "a deleted block waits until every checked arena has been searched") {
    Scheduler other;
    const Rewind other_rewind{other};
    delete_counted(new_counted());
    search();
    CHECK(releases == 0);
    other_rewind.snapshot(latest);
    CHECK(releases == 1);
}

TEST_CASE_METHOD(Quarantined, "a deleted block is kept while the arena points to it") {
    const Snapshot before = rewind->snapshot();
    stale = new_counted();
    delete_counted(stale);
    search();
    latest = {};
    CHECK(releases == 0);
    rewind->restore(before);
    CHECK(releases == 1);
}

TEST_CASE_METHOD(Quarantined, "a deleted block is kept while a snapshot or its copy points to it") {
    void* block = stale = new_counted();
    // The block may be alive as the snapshot is taken.
    const bool is_deleted_later = GENERATE(false, true);
    if (is_deleted_later)
        rewind->allow(stale);
    else
        delete_counted(block);
    std::optional<Snapshot> original = rewind->snapshot();
    stale = nullptr;
    search();
    if (is_deleted_later)
        delete_counted(block);

    std::vector<Snapshot> copies(2, *original);
    original.reset();
    copies.erase(copies.begin());
    search();
    CHECK(releases == 0);

    rewind->restore(copies.front());
    copies.clear();
    CHECK(releases == 0);
    stale = nullptr;
    search();
    CHECK(releases == 1);
}

TEST_CASE_METHOD(Quarantined, "the end of the Rewind frees all that no snapshot points to") {
    stale = new_counted();
    delete_counted(stale);
    search();
    delete_counted(new_counted());
    rewind.reset();
    CHECK(releases == 1);
    latest = {};
    CHECK(releases == 2);
}

TEST_CASE_METHOD(Quarantined,
                 "with no snapshots, at most 16 MiB wait, and what is pointed to stays") {
    stale = new_counted();
    delete_counted(stale);
    search();
    for (int count = 0; count < 40; ++count)
        delete_counted(new_counted(std::size_t{1} << 20));
    CHECK(releases == 25);
    search();
    CHECK(releases == 40);
}

TEST_CASE_METHOD(Quarantined,
                 "many small blocks leave one with each delete, or at a later search") {
    const auto delete_many = [](int count) {
        for (; count > 0; --count)
            delete_counted(new_counted());
    };
    // An assertion may delete blocks too, so there is one, at the end.
    std::array<int, 4> seen{};
    search();
    search();
    delete_many(640);
    search();
    seen[0] = releases;
    // The 64th fills a batch, and the thread gets 64 older blocks for it. So does the last.
    delete_many(128);
    seen[1] = releases;
    search();
    seen[2] = releases;
    rewind.reset();
    seen[3] = releases;
    CHECK(seen == std::array{0, 65, 640 - 63, 640 + 128});
}
