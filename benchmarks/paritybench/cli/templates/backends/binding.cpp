// The C++ row. Ridge stands in for your library: include the real header, and link it in registry.py.
#include "paritybench.hpp"

using namespace paritybench;

class Ridge {
  public:
    Ridge(const Matrix& X, const Matrix& y, double alpha)
        : x_mean_(means(X)), y_mean_(means(y)), coefficients_(X.cols, y.cols) {
        Matrix gram(X.cols, X.cols);
        for (int64_t i = 0; i < X.cols; ++i) {
            gram(i, i) = alpha;
            for (int64_t row = 0; row < X.rows; ++row) {
                const double x = X(row, i) - x_mean_[i];
                for (int64_t j = 0; j < X.cols; ++j) gram(i, j) += x * (X(row, j) - x_mean_[j]);
                for (int64_t k = 0; k < y.cols; ++k) coefficients_(i, k) += x * (y(row, k) - y_mean_[k]);
            }
        }
        // Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
        for (int64_t pivot = 0; pivot < X.cols; ++pivot)
            for (int64_t i = 0; i < X.cols; ++i) {
                if (i == pivot) continue;
                const double factor = gram(i, pivot) / gram(pivot, pivot);
                for (int64_t j = pivot; j < X.cols; ++j) gram(i, j) -= factor * gram(pivot, j);
                for (int64_t k = 0; k < y.cols; ++k) coefficients_(i, k) -= factor * coefficients_(pivot, k);
            }
        for (int64_t i = 0; i < X.cols; ++i)
            for (int64_t k = 0; k < y.cols; ++k) coefficients_(i, k) /= gram(i, i);
    }

    Matrix predict(const Matrix& X) const {
        Matrix y(X.rows, coefficients_.cols);
        for (int64_t row = 0; row < X.rows; ++row)
            for (int64_t k = 0; k < y.cols; ++k) {
                y(row, k) = y_mean_[k];
                for (int64_t i = 0; i < X.cols; ++i) y(row, k) += (X(row, i) - x_mean_[i]) * coefficients_(i, k);
            }
        return y;
    }

  private:
    static std::vector<double> means(const Matrix& matrix) {
        std::vector<double> mean(matrix.cols);
        for (int64_t row = 0; row < matrix.rows; ++row)
            for (int64_t col = 0; col < matrix.cols; ++col) mean[col] += matrix(row, col) / matrix.rows;
        return mean;
    }

    std::vector<double> x_mean_, y_mean_;
    Matrix coefficients_;
};

Observations ridge(const Data& data, const Json& params) {
    const Ridge model(data.at("X"), data.at("y"), params.at("alpha"));
    return {{"predictions", model.predict(data.at("X"))},
            {"heldout", [model, &data] { return model.predict(data.at("X_heldout")); }}};
}

int main() { return serve({{"ridge", ridge}}); }
