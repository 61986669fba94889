// libn4m's result objects as matrices. A vector becomes one column, and a scalar 1x1.
#pragma once

#include "values.hpp"

namespace n4m {

template <class T, class Size>
Matrix read_vector(const abi::Function<abi::Status(const abi::Result*, const char*, const T**, Size*)>& get,
                   const abi::Result* result, const char* name) {
    const T* data = nullptr;
    Size size = 0;
    check(get(result, name, &data, &size), name);
    return Matrix::from_rows(data, size, 1);
}

inline Matrix read_entry(const abi::Result* result, const char* name, abi::EntryKind kind) {
    switch (kind) {
        case abi::EntryKind::matrix: {
            const double* data = nullptr;
            int64_t rows = 0, cols = 0;
            check(abi::method_result_get_double_matrix(result, name, &data, &rows, &cols), name);
            return Matrix::from_rows(data, rows, cols);
        }
        case abi::EntryKind::int32s: return read_vector(abi::method_result_get_int_vector, result, name);
        case abi::EntryKind::int64s: return read_vector(abi::method_result_get_int64_vector, result, name);
        case abi::EntryKind::scalar: {
            double value = 0;
            check(abi::method_result_get_scalar(result, name, &value), name);
            return Matrix(1, 1, value);
        }
    }
    throw std::runtime_error(std::string("the result entry ") + name + " is of an unknown kind");
}

inline Matrices read_entries(const abi::Result* result) {
    int32_t count = 0;
    check(abi::method_result_entry_count(result, &count), "counting a result's entries");
    Matrices entries;
    for (int32_t index = 0; index < count; ++index) {
        const char* name = nullptr;
        abi::EntryKind kind{};
        check(abi::method_result_entry(result, index, &name, &kind), "naming a result's entry");
        entries[name] = read_entry(result, name, kind);
    }
    return entries;
}

// One column for each split: 1 for a test row, 0 for a training row, -1 for neither.
inline Matrix read_folds(const abi::Result* result, int64_t rows) {
    int32_t count = 0;
    check(abi::method_result_get_n_folds(result, &count), "counting the folds");
    Matrix folds(rows, count, -1);
    for (int32_t fold = 0; fold < count; ++fold) {
        abi::Span<int64_t> train, test;
        check(abi::method_result_get_fold(result, fold, &train.data, &train.size, &test.data, &test.size),
              "reading a fold");
        for (int64_t i = 0; i < train.size; ++i) folds.at(train.data[i], fold) = 0;
        for (int64_t i = 0; i < test.size; ++i) folds.at(test.data[i], fold) = 1;
    }
    return folds;
}

inline Matrix mask_of(abi::Span<int64_t> indices, int64_t size) {
    Matrix mask(size, 1);
    for (int64_t i = 0; i < indices.size; ++i) mask.at(indices.data[i], 0) = 1;
    return mask;
}

}  // namespace n4m
