// libn4m's C ABI, version 2, resolved at run time from the file that $N4M_LIB_PATH names.
// The wheels ship no headers, and linking would tie the glue to one build.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace n4m {

// The loaded build lacks a method or a function. It is a skip, unlike every other exception.
struct NotAvailable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

namespace abi {

inline void* open_library() {
    const char* path = std::getenv("N4M_LIB_PATH");
    if (!path || !*path) throw std::runtime_error("N4M_LIB_PATH does not name a libn4m file");
    void* handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle) throw std::runtime_error(std::string("cannot load libn4m: ") + dlerror());
    return handle;
}

inline void* library() {
    static void* const handle = open_library();
    return handle;
}

// Looked up on first use, so that an older build loses only the methods that need what it lacks.
template <class Signature>
class Function {
  public:
    constexpr Function(const char* name) : name_(name) {}

    Signature* address() const {
        if (!address_) address_ = reinterpret_cast<Signature*>(dlsym(library(), name_));
        return address_;
    }

    template <class... Arguments>
    auto operator()(Arguments... arguments) const {
        if (!address()) throw NotAvailable(std::string("this libn4m has no ") + name_);
        return address_(arguments...);
    }

  private:
    const char* name_;
    mutable Signature* address_ = nullptr;
};

struct Array;
struct Config;
struct Context;
struct Estimator;
struct Model;
struct Params;
struct Plan;
struct Result;

using Status = int;
constexpr Status OK = 0, UNSUPPORTED = 10;

struct View {
    const double* data;
    int64_t rows, cols, row_stride, col_stride;
    int32_t dtype = 1;  // double
    int32_t reserved = 0;
};

template <class T>
struct Span {
    const T* data = nullptr;
    int64_t size = 0;
};

struct FitInputs {
    uint32_t struct_size = sizeof(FitInputs);
    const View* X = nullptr;
    const View* y = nullptr;
    Span<int64_t> labels;
    Span<double> sample_weight;
    Span<int64_t> groups, feature_groups, blocks;
    Span<double> axis;
    const View* X_target = nullptr;
    Span<int64_t> fold_ids;
};

enum Roles : uint32_t {
    TRANSFORMER = 1,
    REGRESSOR = 2,
    CLASSIFIER = 4,
    SELECTOR = 8,
    SAMPLE_FILTER = 16,
    SPLITTER = 32,
};
constexpr int32_t PROCEDURE = 2;
constexpr uint64_t HAS_PROBABILITIES = 4;

struct MethodInfo {
    uint32_t struct_size = sizeof(MethodInfo);
    int32_t kind;
    const char *id, *qualified_name;
    uint32_t roles;
    int32_t n_params;
    uint64_t capabilities;
    const char* state_format;
    int32_t inputs[9];
};

enum class ParamType : int32_t { integer = 1, real, boolean, choice, integers, reals };

struct ParamInfo {
    uint32_t struct_size = sizeof(ParamInfo);
    ParamType type;
    const char* name;
    int32_t has_default, n_choices;
    int64_t default_length;
    double min, max;
    const char* const* choices;
};

enum class EntryKind : int32_t { matrix, int32s, int64s, scalar };

constexpr int32_t ALGORITHM_OPLS = 4, SOLVER_NIPALS = 0, SOLVER_SIMPLS = 1, DEFLATION_ORTHOGONAL = 4;
constexpr int32_t ARRAY_COEFFICIENTS = 0;

#define N4M_FUNCTION(name, ...) inline const Function<__VA_ARGS__> name{"n4m_" #name}

N4M_FUNCTION(get_version_string, const char*());
N4M_FUNCTION(get_build_info, const char*());
N4M_FUNCTION(status_to_string, const char*(Status));

N4M_FUNCTION(context_create, Status(Context**));
N4M_FUNCTION(context_destroy, void(Context*));
N4M_FUNCTION(context_set_num_threads, Status(Context*, int32_t));
N4M_FUNCTION(context_last_error, const char*(const Context*));
N4M_FUNCTION(context_clear_error, void(Context*));

N4M_FUNCTION(method_find, Status(const char*, int32_t*));
N4M_FUNCTION(method_info_v1, Status(int32_t, MethodInfo*));
N4M_FUNCTION(method_param_info_v1, Status(int32_t, int32_t, ParamInfo*));

N4M_FUNCTION(params_create, Status(Context*, int32_t, Params**));
N4M_FUNCTION(params_destroy, void(Params*));
N4M_FUNCTION(params_set_int, Status(Params*, const char*, int64_t));
N4M_FUNCTION(params_set_double, Status(Params*, const char*, double));
N4M_FUNCTION(params_set_bool, Status(Params*, const char*, int32_t));
N4M_FUNCTION(params_set_enum, Status(Params*, const char*, const char*));
N4M_FUNCTION(params_set_int_array, Status(Params*, const char*, const int64_t*, int64_t));
N4M_FUNCTION(params_set_double_array, Status(Params*, const char*, const double*, int64_t));
N4M_FUNCTION(params_validate, Status(Context*, const Params*));

using MatrixVerb = Status(Context*, const Estimator*, const View*, View*);
N4M_FUNCTION(estimator_create, Status(Context*, const char*, const Params*, Estimator**));
N4M_FUNCTION(estimator_destroy, void(Estimator*));
N4M_FUNCTION(estimator_fit, Status(Context*, Estimator*, const FitInputs*));
N4M_FUNCTION(estimator_n_outputs, Status(const Estimator*, int64_t*));
N4M_FUNCTION(estimator_transform_cols, Status(const Estimator*, int64_t*));
N4M_FUNCTION(estimator_predict, MatrixVerb);
N4M_FUNCTION(estimator_transform, MatrixVerb);
N4M_FUNCTION(estimator_decision_function, MatrixVerb);
N4M_FUNCTION(estimator_predict_proba, MatrixVerb);
N4M_FUNCTION(estimator_predict_labels, Status(Context*, const Estimator*, const View*, int64_t*, int64_t));
N4M_FUNCTION(estimator_selected_indices, Status(const Estimator*, int64_t*, int64_t, int64_t*));
N4M_FUNCTION(estimator_apply_mask,
             Status(Context*, const Estimator*, const View*, const View*, uint8_t*, int64_t));
N4M_FUNCTION(estimator_fit_result, Status(const Estimator*, const Result**));

N4M_FUNCTION(procedure_run, Status(Context*, int32_t, const Params*, const FitInputs*, Result**));

N4M_FUNCTION(method_result_destroy, void(Result*));
N4M_FUNCTION(method_result_entry_count, Status(const Result*, int32_t*));
N4M_FUNCTION(method_result_entry, Status(const Result*, int32_t, const char**, EntryKind*));
N4M_FUNCTION(method_result_get_double_matrix,
             Status(const Result*, const char*, const double**, int64_t*, int64_t*));
N4M_FUNCTION(method_result_get_int_vector, Status(const Result*, const char*, const int32_t**, int32_t*));
N4M_FUNCTION(method_result_get_int64_vector, Status(const Result*, const char*, const int64_t**, int64_t*));
N4M_FUNCTION(method_result_get_scalar, Status(const Result*, const char*, double*));
N4M_FUNCTION(method_result_get_n_folds, Status(const Result*, int32_t*));
N4M_FUNCTION(method_result_get_fold,
             Status(const Result*, int32_t, const int64_t**, int64_t*, const int64_t**, int64_t*));

using ConfigSetter = Status(Config*, int32_t);
N4M_FUNCTION(config_create, Status(Config**));
N4M_FUNCTION(config_destroy, void(Config*));
N4M_FUNCTION(config_set_algorithm, ConfigSetter);
N4M_FUNCTION(config_set_solver, ConfigSetter);
N4M_FUNCTION(config_set_deflation, ConfigSetter);
N4M_FUNCTION(config_set_n_components, ConfigSetter);
N4M_FUNCTION(config_set_center_x, ConfigSetter);
N4M_FUNCTION(config_set_scale_x, ConfigSetter);
N4M_FUNCTION(config_set_center_y, ConfigSetter);
N4M_FUNCTION(config_set_scale_y, ConfigSetter);

N4M_FUNCTION(model_fit, Status(Context*, const Config*, const View*, const View*, Model**));
N4M_FUNCTION(model_destroy, void(Model*));
N4M_FUNCTION(model_predict_alloc, Status(Context*, const Model*, const View*, Array**));
N4M_FUNCTION(model_transform_alloc, Status(Context*, const Model*, const View*, Array**));
N4M_FUNCTION(model_get_array, Status(Context*, const Model*, int32_t, Array**));
N4M_FUNCTION(array_view, Status(const Array*, View*));
N4M_FUNCTION(array_free, void(Array*));

N4M_FUNCTION(validation_plan_create, Status(Plan**));
N4M_FUNCTION(validation_plan_destroy, void(Plan*));
N4M_FUNCTION(validation_plan_set_n_samples, Status(Plan*, int64_t));
N4M_FUNCTION(validation_plan_add_fold, Status(Plan*, const int64_t*, int64_t, const int64_t*, int64_t));
N4M_FUNCTION(feature_selection_interval_select,
             Status(Context*, const Config*, const View*, const View*, const Plan*, int32_t, int32_t, Result**));

#undef N4M_FUNCTION

}  // namespace abi
}  // namespace n4m
