// The protocol's files: CSV tables in, .npy observations out.
// A Matrix is any row-major type with `rows`, `cols`, a vector of `values` and a constructor (rows, cols).
#pragma once

#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <stdexcept>
#include <string>

namespace paritybench {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digests and .npy files are written little-endian");

inline std::string read_file(const std::string& path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    if (!file) throw std::runtime_error("cannot open " + path);
    std::string bytes(file.tellg(), '\0');
    if (!file.seekg(0).read(bytes.data(), bytes.size())) throw std::runtime_error("cannot read " + path);
    return bytes;
}

template <class Matrix>
Matrix read_table(const std::string& path) {
    const std::string text = read_file(path);
    const char* cursor = text.data();
    const char* const end = cursor + text.size();

    Matrix table(0, 1);
    for (bool quoted = false; cursor < end && (quoted || *cursor != '\n'); ++cursor) {
        quoted ^= *cursor == '"';
        table.cols += *cursor == ',' && !quoted;
    }
    for (++cursor; cursor < end; ++table.rows) {
        for (int64_t col = 1; col <= table.cols; ++col) {
            double value = 0;
            const auto [next, problem] = std::from_chars(cursor, end, value);
            const bool closed = col < table.cols ? *next == ',' : *next == '\n' || next == end;
            if (problem != std::errc() || !closed)
                throw std::runtime_error(path + ": row " + std::to_string(table.rows + 1) + " is not " +
                                         std::to_string(table.cols) + " numbers between commas");
            // The digest is defined on one spelling of NaN.
            table.values.push_back(std::isnan(value) ? NAN : value);
            cursor = next + 1;
        }
    }
    return table;
}

inline uint32_t digest(const void* bytes, size_t size) { return crc32_z(0, static_cast<const Bytef*>(bytes), size); }

template <class Matrix>
Matrix columns_of(const Matrix& table, int64_t first, int64_t stop) {
    if (first < 0 || stop < first || stop > table.cols) throw std::runtime_error("the table has no such columns");
    Matrix part(table.rows, stop - first);
    for (int64_t row = 0; row < table.rows; ++row)
        std::copy_n(table.values.data() + row * table.cols + first, part.cols, part.values.data() + row * part.cols);
    return part;
}

template <class Matrix>
void write_npy(const std::string& path, const Matrix& matrix) {
    const std::string magic("\x93NUMPY\x01\x00", 8);
    std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (" + std::to_string(matrix.rows) + ", " +
                         std::to_string(matrix.cols) + ")}";
    // With the magic and its own length, the header fills 128 bytes, which keeps the data aligned.
    constexpr uint16_t length = 118;
    header.resize(length - 1, ' ');

    std::ofstream file(path, std::ios::binary);
    file << magic;
    file.write(reinterpret_cast<const char*>(&length), sizeof length);
    file << header << '\n';
    file.write(reinterpret_cast<const char*>(matrix.values.data()), matrix.values.size() * sizeof(double));
    if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace paritybench
