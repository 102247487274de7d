#include <costate/inspect.hpp>

#include "base/immortal.hpp"
#include "inspect/text.hpp"
#include "machine/qualified_names.hpp"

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
         {&transition.parent, &transition.from, &transition.to, &transition.file})
        *name = copy_of(*name);
    auto& [parent, from, to, interrupted] = transition.definitions;
    for (const Definition** definition : {&parent, &from, &to, &interrupted}) {
        if (*definition)
            *definition = copy_of(**definition);
    }
}

std::string_view LastingNames::copy_of(std::string_view name) {
    if (name.empty())
        return "";
    if (const auto found = known_.find(name); found != known_.end())
        return *found;
    auto& all = immortal<AllNames>();
    const std::scoped_lock lock{all.mutex};
    return *known_.insert(*all.copies.emplace(name).first).first;
}

const Definition* LastingNames::copy_of(const Definition& definition) {
    const auto [name, original_signature, original_file, line, column] = definition;
    if (const auto found = definitions_.find({line, column, original_signature, original_file});
        found != definitions_.end())
        return found->second;

    const std::string_view signature = copy_of(original_signature);
    const std::string_view file = copy_of(original_file);
    // Two files may reach one header by different paths.
    const auto function = functions_.try_emplace(
        {qualified_name(name, signature), file_name_of(file), line, column},
        Definition{copy_of(name).data(), signature.data(), file.data(), line, column});
    return definitions_[{line, column, signature, file}] = &function.first->second;
}

} // namespace costate::detail
