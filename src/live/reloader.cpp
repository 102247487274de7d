#include <costate/live.hpp>

#include "base/immortal.hpp"
#include "live/builder.hpp"
#include "live/module.hpp"
#include "live/pointers.hpp"
#include "live/seal.hpp"
#include "live/swap.hpp"
#include "schedule/scheduler_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <utility>
#include <vector>

namespace costate::detail {
namespace live {
namespace {

using SharedModule = std::shared_ptr<Module>;

/// The latest build that any game of this process has taken. A new game shares it, and falls back
/// on it if the file has gone bad since.
struct Latest {
    /// It also guards the number of shares of each module, and `is_permanent`.
    std::recursive_mutex mutex;
    SharedModule module;
    Seal seal;
};

constexpr std::string_view not_reloaded = "not reloaded: ";

Reload refusal(std::string_view cause, Reload::Outcome outcome = Reload::Outcome::refused) {
    return {outcome, fmt::format("{}{}", not_reloaded, cause)};
}

class Session final : public Reloading {
public:
    Session(Saves& saves, const LiveGame& game)
        : saves_(saves), data_(Access::target(saves)->share()), game_(game) {}
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    ~Session() override {
        const std::scoped_lock lock{latest_.mutex};
        for (const SharedModule* module : {&running_, &next_}) {
            if (*module)
                (*module)->is_permanent = true;
        }
        for (const SharedModule& module : retired_)
            module->is_permanent = true;
    }

    void start() {
        if (!data_->game) {
            refuse("a Reloader needs a Saves that knows the game's fields, and this one was made "
                   "by_hand. Make it as Saves{scheduler, game}");
        }
        check_moment("a Reloader was made");
        {
            const std::scoped_lock lock{latest_.mutex};
            seen_ = stamp_of(game_seal_.module);
            if (std::optional<Reload> failure = open_next()) {
                if (!latest_.module || !find_misfit(*latest_.module).empty())
                    refuse(failure->text.substr(not_reloaded.size()));
                next_ = latest_.module;
                seal_ = latest_.seal;
                seen_ = next_->stamp;
            }
            take_next();
        }
        list_states(*data_, *running_->states());
        running_->states()->start(game_.address);
    }

    void rebuild_on_save() override {
        if (!builder_)
            builder_.emplace(game_seal_, seal_);
    }

    std::optional<Reload> poll() override {
        check_moment("poll was called");
        if (builder_) {
            if (const std::optional<std::string> output = builder_->poll())
                return refusal("the states do not compile" + *output);
            if (builder_->is_building())
                return std::nullopt;
        }
        const auto began = std::chrono::steady_clock::now();
        std::optional<Reload> news = try_next();
        if (is_open(*data_) && (news || has_waiting_retired_)) {
            const std::string notes = close_retired();
            if (news)
                news->text += notes;
        }
        if (news)
            news->took = std::chrono::steady_clock::now() - began;
        return news;
    }

private:
    /// A save that was refused is tried again after this many ticks.
    static constexpr std::uint64_t ticks_between_tries = 30;

    void check_moment(std::string_view call) const {
        if (!is_open(*data_)) {
            refuse(fmt::format("{} after its Saves or Scheduler had been destroyed. Keep those for "
                               "as long as the Reloader is used",
                               call));
        }
        if (data_->scheduler->calls > 0 || data_->is_reloading) {
            refuse(fmt::format("{} from a state's code, or from inside another call into the "
                               "scheduler. Do that in the game loop, between ticks",
                               call));
        }
    }

    std::optional<Reload> try_next() {
        const FileStamp stamp = stamp_of(game_seal_.module);
        // With no file, as after a clean, there is nothing to say until the next build.
        if (stamp != seen_ && stamp != FileStamp{}) {
            seen_ = stamp;
            const std::scoped_lock lock{latest_.mutex};
            if (std::optional<Reload> failure = open_next())
                return failure;
            // A function that the old code has posted may start one of its states.
            waited_at_ = data_->scheduler->ticks;
            ticks_to_wait_ = has_posts(*data_->scheduler, *running_) ? 1 : 0;
            was_refused_ = false;
            // Nobody is waiting for this very poll, so the work is spread over two frames.
            if (builder_)
                return std::nullopt;
        }
        if (!next_ || data_->scheduler->ticks - waited_at_ < ticks_to_wait_)
            return std::nullopt;
        return swap();
    }

    std::optional<Reload> swap() {
        const Swap swap = swap_states(saves_, *running_->states(), *next_->states());
        const std::scoped_lock lock{latest_.mutex};
        if (swap.outcome == Swap::Outcome::done) {
            take_next();
            return Reload{Reload::Outcome::reloaded, "reloaded: " + swap.text};
        }
        if (swap.outcome == Swap::Outcome::load_refused) {
            retire(next_);
            return refusal(swap.text);
        }
        // No edit can mend what the old code is doing, but the game may move on from it.
        waited_at_ = data_->scheduler->ticks;
        ticks_to_wait_ = ticks_between_tries;
        if (std::exchange(was_refused_, true))
            return std::nullopt;
        return refusal(swap.text + "\n  The reload follows as soon as the game can be saved");
    }

    /// Makes the file `next_`, or says why not. No code of it runs until it is known to fit.
    std::optional<Reload> open_next() {
        retire(next_);
        if (latest_.module && latest_.module->stamp == seen_) {
            next_ = latest_.module;
            seal_ = latest_.seal;
        } else if (std::optional<Reload> failure = load_next()) {
            return failure;
        }
        const std::string_view misfit = find_misfit(*next_);
        if (misfit.empty())
            return std::nullopt;
        retire(next_);
        return refusal(misfit);
    }

    std::optional<Reload> load_next() {
        const std::string& path = game_seal_.module;
        const std::optional<std::string> bytes = read_file(path);
        if (!bytes) {
            return refusal(fmt::format("the states cannot be read from {}. Build them, or build "
                                       "the game for shipping with -DCOSTATE_LIVE_RELOAD=OFF",
                                       path));
        }
        std::optional<Seal> seal = find_seal(*bytes, bytes->size());
        if (!seal)
            return refusal(fmt::format("{} is only half written. Build it again", path));
        seal_ = std::move(*seal);
        if (builder_)
            builder_->watch(seal_);
        if (const auto changed = find_changed_files(game_seal_, seal_); !changed.empty()) {
            return refusal(fmt::format("the game itself was built with another {}, so its data may "
                                       "have moved. Rebuild and restart it",
                                       fmt::join(changed, " and ")),
                           Reload::Outcome::needs_restart);
        }
        std::optional<Reload> failure;
        const auto load = [&] {
            check_own_symbols(seal_.symbols);
            next_ = std::make_shared<Module>(path, seen_, *bytes);
        };
        attempt(load, [&] { failure = refusal(current_cause()); });
        return failure;
    }

    [[nodiscard]] std::string_view find_misfit(const Module& module) const noexcept {
        const LiveStates* states = module.states();
        if (!states)
            return "no file of states has COSTATE_LIVE_STATES(list, start). Add it to one";
        if (states->game != game_.type)
            return other_game;
        if (states->game_size != game_.size)
            return "the states see the game's type with another size than the game does. Compile "
                   "both with the same macros, and restart the game";
        return {};
    }

    void take_next() {
        retire(running_);
        running_ = std::move(next_);
        latest_.module = running_;
        latest_.seal = seal_;
    }

    void retire(SharedModule& module) {
        if (module && std::ranges::count(retired_, module) == 0)
            retired_.push_back(module);
        module.reset();
    }

    /// Gives a line for each that has to stay.
    std::string close_retired() {
        const std::scoped_lock lock{latest_.mutex};
        // The error of a limit would show them.
        data_->scheduler->hooks->last_steps = {};
        std::string notes;
        has_waiting_retired_ = false;
        std::erase_if(retired_, [&](const SharedModule& module) {
            if (module == running_ || module == next_)
                return true;
            if (is_needed_by_tick(*data_->scheduler, *module)) {
                has_waiting_retired_ = true;
                return false;
            }
            if (const std::string_view holder = find_holder(*data_, *module); !holder.empty()) {
                notes += fmt::format("\n  old code stays loaded, since {} points into it", holder);
                return false;
            }
            if (module.use_count() == 1 && !module->is_permanent && !module->close()) {
                notes += "\n  error: the system has not unloaded the old code. Keep each "
                         "thread_local with a destructor in the game, and do not compile the "
                         "states with -fgnu-unique";
            }
            return true;
        });
        return notes;
    }

    Latest& latest_ = immortal<Latest>();
    const Seal& game_seal_ = seal_of_game();
    Saves& saves_;
    const Owned<SavesData> data_;
    const LiveGame game_;

    /// The module's file as it was last looked at, and the latest seal that it has had.
    FileStamp seen_;
    Seal seal_;
    std::optional<Builder> builder_;

    SharedModule running_;
    /// The build that is to be swapped in, once that many ticks have passed.
    SharedModule next_;
    std::uint64_t waited_at_ = 0;
    std::uint64_t ticks_to_wait_ = 0;
    bool was_refused_ = false;
    /// Those that are to be closed, and whether one of them only waits for a tick.
    std::vector<SharedModule> retired_;
    bool has_waiting_retired_ = false;
};

} // namespace
} // namespace live

std::shared_ptr<Reloading> start_reloading(Saves& saves, const LiveGame& game) {
    auto session = std::make_shared<live::Session>(saves, game);
    session->start();
    return session;
}

} // namespace costate::detail
