#pragma once

// Which live machine or object stands for each of a document's, during a load.

#include "memory/ownership.hpp"
#include "saves/check/document.hpp"
#include "saves/replay/displaced_storage.hpp"
#include "schedule/events.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace costate::detail {

struct BoundMachine {
    /// The bindings have a share of it.
    MachineData* data = nullptr;
    /// Where the `Machine` that owns it stands, if there is one.
    void* handle = nullptr;
};

struct BoundObject {
    /// Null until a replay has made it. The bindings have a share of it, unless it is a time group.
    void* target = nullptr;
    /// Where its public object stands, while there is one.
    void* handle = nullptr;
};

/// It follows the handles that this thread moves and destroys, for as long as it lives.
class LoadBindings final : public HandleObserver {
public:
    LoadBindings(SchedulerData& loading, const Document& loaded);
    LoadBindings(const LoadBindings&) = delete;
    LoadBindings& operator=(const LoadBindings&) = delete;
    ~LoadBindings();

    /// Takes a share. An object is bound only once.
    void bind_object(std::size_t number, void* target, void* handle);

    /// From now on the game's code cannot assign or move the save's named machines and resumables.
    void reserve_named();
    void assign_named(const Named& named, Machine machine) noexcept;
    void release_named() noexcept { reserved_.clear(); }
    /// Comes after the game's code has run. Throws if that has destroyed what the load needs.
    void check_alive() const;

    /// A share of a local machine that nothing owns yet, else null.
    MachineData* hand_out(std::size_t place) noexcept;
    /// Null unless that object is of that kind, and is there.
    [[nodiscard]] void* find_object(std::size_t number, ValueKind kind) const noexcept;
    [[nodiscard]] ResumableChild* find_resumable(std::size_t number) const noexcept {
        return static_cast<ResumableChild*>(find_object(number, ValueKind::resumable));
    }
    [[nodiscard]] ChannelData* find_channel(std::size_t number) const noexcept;
    [[nodiscard]] std::optional<std::size_t> number_of(const void* target) const noexcept {
        return look_up(by_target_, target);
    }
    [[nodiscard]] std::optional<std::size_t> number_of(const Identity& identity) const noexcept {
        return look_up(by_identity_, &identity);
    }

    /// A machine that has been destroyed, for a stopwatch to read.
    [[nodiscard]] MachinePin make_ended_machine();
    /// The one that a `Machine` or a `Resumable` still referred to.
    [[nodiscard]] MachinePin make_ended_machine(const SavedObject& owner);

    SchedulerData& scheduler;
    const Document& document;
    std::vector<BoundMachine> machines;
    std::vector<BoundObject> objects;
    /// The frames that references lead into, by their numbers.
    std::unordered_map<std::uint64_t, Frame*> frames;
    /// A value that is read takes a machine from a `Machine` that stands in this.
    Referent giver{};
    DisplacedStorage displaced;
    bool is_switching_guards = false;

    /// What a replay has made and the save does not have: where each empty `Machine` stands, and
    /// each other object's handle, by its data. The handle is null once it has been destroyed.
    std::unordered_set<const void*> unsaved_machines;
    struct Unsaved {
        ValueKind kind;
        const void* handle;
    };
    std::unordered_map<const void*, Unsaved> unsaved_objects;

private:
    void note_handle(const void* block, ValueKind kind, void* address) noexcept override;
    [[nodiscard]] bool is_reserved(const void* address) const noexcept override;
    void note_machine_ended(const void* address) noexcept override;
    void note_empty_machine_moved(const void* from, void* to) noexcept override;

    HandleObserver* outer_;
    const Recorder* recorder_;
    /// Sorted by address.
    std::vector<const Named*> reserved_;
    bool is_assigning_ = false;
    std::uint64_t last_ended_id_ = ~std::uint64_t{0};
    /// A named object that is no longer where it was named.
    const Named* lost_ = nullptr;
    std::unordered_map<const void*, std::size_t> by_target_;
    std::unordered_map<const Identity*, std::size_t> by_identity_;
};

} // namespace costate::detail
