// What crosses between a language and libn4m: matrices, parameters and the inputs of a fit.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "handles.hpp"

namespace n4m {

// `from` holds `rows` runs of `cols` values; `to` gets `cols` runs of `rows`. Tiles keep both in the cache.
inline void transpose(const double* from, int64_t rows, int64_t cols, double* to) {
    constexpr int64_t tile = 32;
    for (int64_t top = 0; top < rows; top += tile) {
        const int64_t bottom = std::min(top + tile, rows);
        for (int64_t col = 0; col < cols; ++col)
            for (int64_t row = top; row < bottom; ++row) to[col * rows + row] = from[row * cols + col];
    }
}

// Row-major, which is the only order that all of libn4m's kernels take.
struct Matrix {
    int64_t rows = 0, cols = 0;
    std::vector<double> values;

    Matrix() = default;
    Matrix(int64_t rows, int64_t cols, double fill = 0) : rows(rows), cols(cols), values(rows * cols, fill) {}

    template <class T>
    static Matrix from_rows(const T* data, int64_t rows, int64_t cols) {
        Matrix matrix;
        matrix.rows = rows;
        matrix.cols = cols;
        matrix.values.assign(data, data + rows * cols);
        return matrix;
    }

    static Matrix from_columns(const double* data, int64_t rows, int64_t cols) {
        Matrix matrix(rows, cols);
        transpose(data, cols, rows, matrix.values.data());
        return matrix;
    }

    void to_columns(double* data) const { transpose(values.data(), rows, cols, data); }
    double& at(int64_t row, int64_t col) { return values.at(row * cols + col); }
    abi::View view() const { return {values.data(), rows, cols, cols, 1}; }
};

using Matrices = std::map<std::string, Matrix>;

inline int64_t whole_number(double value, const std::string& name, double limit = 0x1p53) {
    if (value != std::floor(value) || std::fabs(value) > limit)
        throw std::runtime_error(name + " takes whole numbers up to " + std::to_string(int64_t(limit)));
    return int64_t(value);
}

inline std::vector<int64_t> whole_numbers(const std::vector<double>& values, const std::string& name) {
    std::vector<int64_t> numbers;
    numbers.reserve(values.size());
    for (double value : values) numbers.push_back(whole_number(value, name));
    return numbers;
}

// R and Octave do not tell integers, flags and lists of one from doubles, so the method decides the type.
struct Param {
    std::string name;
    bool is_text = false;
    std::string text;
    std::vector<double> numbers;

    const std::vector<double>& reals() const {
        if (is_text) throw std::runtime_error(name + " takes numbers, not the text '" + text + "'");
        return numbers;
    }

    double real() const {
        if (reals().size() != 1) throw std::runtime_error(name + " takes one number");
        return numbers[0];
    }

    int32_t int32() const { return int32_t(whole_number(real(), name, INT32_MAX)); }

    int32_t flag() const {
        if (real() != 0 && real() != 1) throw std::runtime_error(name + " takes true or false");
        return int32();
    }
};

using Params = std::vector<Param>;

inline std::runtime_error unknown_parameter(const std::string& target, const Param& param) {
    return std::runtime_error(target + " has no parameter '" + param.name + "'");
}

// The data of one fit, in the form that libn4m reads. libn4m checks the lengths, and refuses what it does not use.
class Inputs {
  public:
    explicit Inputs(Matrices matrices) : matrices_(std::move(matrices)) {
        for (const auto& [name, matrix] : matrices_) {
            if (name == "X") raw_.X = view(name);
            else if (name == "y") raw_.y = view(name);
            else if (name == "X_target") raw_.X_target = view(name);
            else if (name == "sample_weight") raw_.sample_weight = reals(name);
            else if (name == "axis") raw_.axis = reals(name);
            else if (name == "labels") raw_.labels = integers(name);
            else if (name == "groups") raw_.groups = integers(name);
            else if (name == "feature_groups") raw_.feature_groups = integers(name);
            else if (name == "blocks") raw_.blocks = integers(name);
            else if (name == "fold_ids") raw_.fold_ids = integers(name);
            else throw std::runtime_error("libn4m has no input '" + name + "'");
        }
        if (!raw_.X) throw std::runtime_error("the input X is missing");
    }
    Inputs(const Inputs&) = delete;
    Inputs& operator=(const Inputs&) = delete;

    const abi::FitInputs& raw() const { return raw_; }

    // For the C calls that take a fixed list, and so cannot refuse the rest themselves.
    void require_exactly(const std::vector<std::string>& names, const std::string& target) const {
        bool fits = matrices_.size() == names.size();
        std::string listed;
        for (const auto& name : names) {
            fits = fits && matrices_.count(name);
            listed += (listed.empty() ? "" : ", ") + name;
        }
        if (!fits) throw std::runtime_error(target + " takes exactly the inputs " + listed);
    }

  private:
    const abi::View* view(const std::string& name) { return &(views_[name] = matrices_.at(name).view()); }

    const std::vector<double>& vector(const std::string& name) const {
        const Matrix& matrix = matrices_.at(name);
        if (matrix.rows != 1 && matrix.cols != 1) throw std::runtime_error(name + " must be a vector");
        return matrix.values;
    }

    abi::Span<double> reals(const std::string& name) const {
        return {vector(name).data(), int64_t(vector(name).size())};
    }

    abi::Span<int64_t> integers(const std::string& name) {
        const auto& numbers = integers_[name] = whole_numbers(vector(name), name);
        return {numbers.data(), int64_t(numbers.size())};
    }

    Matrices matrices_;
    std::map<std::string, abi::View> views_;
    std::map<std::string, std::vector<int64_t>> integers_;
    abi::FitInputs raw_;
};

}  // namespace n4m
