// C++ adapters. Write a function for each method, and return `serve({{"name", function}, ...})` from main.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <variant>

#include "protocol.hpp"

namespace paritybench {

// Row-major.
struct Matrix {
    int64_t rows = 0, cols = 0;
    std::vector<double> values;

    Matrix() = default;
    Matrix(int64_t rows, int64_t cols) : rows(rows), cols(cols), values(rows * cols) {}

    double& operator()(int64_t row, int64_t col) { return values[row * cols + col]; }
    double operator()(int64_t row, int64_t col) const { return values[row * cols + col]; }
};

// Throw it to decline a method or a setting.
struct NotAvailable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

using Data = std::map<std::string, Matrix>;
// A function in place of a value is evaluated later, outside the clock.
using Observations = std::map<std::string, std::variant<Matrix, std::function<Matrix()>>>;
using Method = std::function<Observations(const Data& data, const Json& params)>;

struct Adapter {
    using Matrix = paritybench::Matrix;
    using NotAvailable = paritybench::NotAvailable;

    struct Slot {
        Method method;
        Data data;
        Json params;
        std::optional<Observations> last;

        Duration call(int64_t batch) {
            last.reset();
            return timed(batch, [&] { last = method(data, params); });
        }

        Data observe(const std::set<std::string>& names) const {
            if (!last) throw std::runtime_error("the slot has no result to observe");
            Data found;
            for (const auto& [name, value] : *last)
                if (names.empty() || names.count(name))
                    found[name] = value.index() == 0 ? std::get<0>(value) : std::get<1>(value)();
            return found;
        }
    };

    static inline std::map<std::string, Method> methods;
    static inline std::map<std::string, std::string> versions;

    static Json describe() {
        Json others = versions;
        others.erase("library");
        return {{"versions", others}, {"library", versions.count("library") ? Json(versions.at("library")) : Json()}};
    }

    static std::unique_ptr<Slot> bind(const Json& request, Data data) {
        const std::string name = request.at("function");
        if (!methods.count(name)) throw NotAvailable("the C++ adapter has no " + name);
        return std::make_unique<Slot>(Slot{methods.at(name), std::move(data), request.at("params"), {}});
    }
};

// In `versions`, "library" is the path of the native file, for a suite that declares a Library.
inline int serve(std::map<std::string, Method> methods, std::map<std::string, std::string> versions = {}) {
    Adapter::methods = std::move(methods);
    Adapter::versions = std::move(versions);
    return serve<Adapter>();
}

}  // namespace paritybench
