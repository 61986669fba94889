// usage: loop CSV CALLS. Prints the median milliseconds of fitting and predicting PLS.
#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>

#include "n4m.hpp"

int main(int, char** arguments) {
    std::ifstream file(arguments[1]);
    std::string line;
    std::getline(file, line);
    const int64_t columns = std::count(line.begin(), line.end(), ',');
    std::vector<double> X, y;
    while (std::getline(file, line)) {
        char* at = line.data();
        for (int64_t column = 0; column < columns; ++column, ++at) X.push_back(std::strtod(at, &at));
        y.push_back(std::strtod(at, &at));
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
