// The `cpp` row: the stock protocol loop, straight onto libn4m.
#include "slot.hpp"

namespace {

using paritybench::Json;

double number(const Json& value) { return value.is_boolean() ? value.get<bool>() : value.get<double>(); }

n4m::Params read_params(const Json& given) {
    n4m::Params params;
    for (const auto& [name, value] : given.items()) {
        n4m::Param& param = params.emplace_back();
        param.name = name;
        param.is_text = value.is_string();
        if (param.is_text) param.text = value.get<std::string>();
        else if (!value.is_array()) param.numbers.push_back(number(value));
        else for (const Json& element : value) param.numbers.push_back(number(element));
    }
    return params;
}

struct Host {
    using Matrix = n4m::Matrix;
    using NotAvailable = n4m::NotAvailable;
    using Slot = ::Slot;

    static Json describe() {
        auto versions = n4m::describe_library();
        const std::string library = versions.extract("library").mapped();
        // dlsym also searches what libn4m links, so these are the pools of this very build.
        Json threads = Json::object();
        if (const auto size = n4m::abi::Function<int()>("omp_get_max_threads").address()) threads["openmp"] = size();
        if (const auto size = n4m::abi::Function<int()>("openblas_get_num_threads").address())
            threads["openblas"] = size();
        return {{"versions", versions}, {"library", library}, {"threads", threads}};
    }

    static std::unique_ptr<Slot> bind(const Json& request, n4m::Matrices inputs) {
        auto method = n4m::open_method(request.at("target"), read_params(request.at("params")), request.at("threads"));
        std::optional<Matrix> heldout;
        if (auto entry = inputs.extract("X_heldout")) heldout = std::move(entry.mapped());
        return std::make_unique<Slot>(std::move(method), std::move(inputs), std::move(heldout),
                                      request.at("options").value("rename", Renames()));
    }
};

}  // namespace

int main() { return paritybench::serve<Host>(); }
