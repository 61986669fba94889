// usage: loop CSV CALLS. Prints the median milliseconds of fitting and predicting PLS.
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "n4m.hpp"

int main(int, char** arguments) {
    std::vector<double> X, y;
    int64_t columns = 0;
    {
        // Read whole and then freed, as in the worker: under default allocator limits, that changes the times.
        std::string text(std::filesystem::file_size(arguments[1]), 0);
        std::ifstream(arguments[1]).read(text.data(), text.size());
        char* at = text.data() + text.find('\n');
        columns = std::count(text.data(), at, ',');
        while (at[1]) {
            for (int64_t column = 0; column < columns; ++column) X.push_back(std::strtod(at + 1, &at));
            y.push_back(std::strtod(at + 1, &at));
        }
    }
    const n4m::Inputs inputs({{"X", n4m::Matrix::from_rows(X.data(), y.size(), columns)},
                              {"y", n4m::Matrix::from_rows(y.data(), y.size(), 1)}});
    const n4m::Params params{{"n_components", false, "", {4}},
                             {"solver", true, "svd", {}},
                             {"scale_x", false, "", {0}},
                             {"scale_y", false, "", {0}}};
    const auto method = n4m::open_method("models.pls.pls_regression", params, 1);
    std::vector<double> times;
    for (int call = 0; call <= std::stoi(arguments[2]); ++call) {
        const auto start = std::chrono::steady_clock::now();
        const auto result = method->run(inputs);
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin() + 1, times.end());
    std::cout << times[(times.size() + 1) / 2];
}
