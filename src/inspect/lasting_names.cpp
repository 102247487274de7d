#include <costate/inspect.hpp>

#include "base/immortal.hpp"

#include <mutex>
#include <set>
#include <string>

namespace costate::detail {
namespace {

struct AllNames {
    std::mutex mutex;
    std::set<std::string, std::less<>> copies;
};

} // namespace

void LastingNames::put_in(Transition& transition) {
    for (std::string_view* name :
         {&transition.parent, &transition.from, &transition.to, &transition.file}) {
        if (name->empty()) {
            *name = "";
            continue;
        }
        auto found = known_.find(*name);
        if (found == known_.end()) {
            auto& all = immortal<AllNames>();
            const std::scoped_lock lock{all.mutex};
            found = known_.insert(*all.copies.emplace(*name).first).first;
        }
        *name = *found;
    }
}

} // namespace costate::detail
