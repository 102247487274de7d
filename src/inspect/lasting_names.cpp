#include <costate/inspect.hpp>

#include "inspect/text.hpp"
#include "machine/qualified_names.hpp"
#include "memory/lasting_text.hpp"

namespace costate::detail {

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

const char* LastingNames::copy_of(std::string_view name) {
    if (name.empty())
        return "";
    if (const auto found = known_.find(name); found != known_.end())
        return found->data();
    return known_.insert(lasting_text(name)).first->data();
}

const Definition* LastingNames::copy_of(const Definition& definition) {
    const auto [name, original_signature, original_file, line, column] = definition;
    if (const auto found = definitions_.find({line, column, original_signature, original_file});
        found != definitions_.end())
        return found->second;

    const char* signature = copy_of(original_signature);
    const char* file = copy_of(original_file);
    // Two files may reach one header by different paths.
    const auto function =
        functions_.try_emplace({qualified_name(name, signature), file_name_of(file), line, column},
                               Definition{copy_of(name), signature, file, line, column});
    return definitions_[{line, column, signature, file}] = &function.first->second;
}

} // namespace costate::detail
