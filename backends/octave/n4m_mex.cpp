// The shared layer as one MEX function. Inputs are name-value pairs, by libn4m's names: X, y, labels, and so on.
//
//   facts                   = n4m_mex('describe')
//   [method, role, outputs] = n4m_mex('open', target, params, threads)
//   [outputs, model]        = n4m_mex('run', method, 'X', X, ...)     fit and main output; model is [] for a procedure
//   model                   = n4m_mex('fit', method, 'X', X, ...)
//   values                  = n4m_mex('apply', model, verb, 'X', X, ...)
//   recorded                = n4m_mex('details', model)
//                             n4m_mex('release', method_or_model)
#include <mex.h>

#include "n4m.hpp"

namespace {

// Pairs, not a struct: Octave copies every field of a struct that a MEX file looks into.
using Arguments = std::vector<const mxArray*>;
using Results = std::vector<mxArray*>;

// A handle is a number that is never used twice, so a stale one is an error and not a crash.
double last_handle = 0;
template <class T>
std::map<double, std::unique_ptr<T>> objects;

const mxArray* argument(const Arguments& arguments, size_t index) {
    if (index >= arguments.size()) throw std::runtime_error("too few arguments");
    return arguments[index];
}

std::string text(const mxArray* value) {
    if (!mxIsChar(value)) throw std::runtime_error("expected text");
    return std::unique_ptr<char, decltype(&mxFree)>(mxArrayToString(value), mxFree).get();
}

n4m::Matrix to_matrix(const mxArray* value, const std::string& name) {
    if (mxIsLogicalScalar(value)) return n4m::Matrix(1, 1, mxIsLogicalScalarTrue(value));
    if (!mxIsDouble(value) || mxIsComplex(value) || mxIsSparse(value) || mxGetNumberOfDimensions(value) > 2)
        throw std::runtime_error(name + " must be a full matrix of real doubles");
    return n4m::Matrix::from_columns(mxGetPr(value), mxGetM(value), mxGetN(value));
}

double number(const mxArray* value, const std::string& name) {
    return n4m::Param{name, false, "", to_matrix(value, name).values}.real();
}

n4m::Matrices to_matrices(const Arguments& arguments, size_t first) {
    n4m::Matrices matrices;
    for (size_t i = first; i < arguments.size(); i += 2) {
        const std::string name = text(arguments[i]);
        matrices[name] = to_matrix(argument(arguments, i + 1), name);
    }
    return matrices;
}

n4m::Params to_params(const mxArray* given) {
    if (!mxIsStruct(given) || mxGetNumberOfElements(given) != 1) throw std::runtime_error("params must be one struct");
    n4m::Params params;
    for (int field = 0; field < mxGetNumberOfFields(given); ++field) {
        const mxArray* value = mxGetFieldByNumber(given, 0, field);
        n4m::Param& param = params.emplace_back();
        param.name = mxGetFieldNameByNumber(given, field);
        param.is_text = mxIsChar(value);
        if (param.is_text) param.text = text(value);
        else param.numbers = to_matrix(value, param.name).values;
    }
    return params;
}

template <class T>
const T& object(const mxArray* handle) {
    const auto found = objects<T>.find(number(handle, "a handle"));
    if (found == objects<T>.end()) throw std::runtime_error("the handle is released, or of another kind");
    return *found->second;
}

template <class T>
mxArray* to_mx(std::unique_ptr<T> owned) {
    if (!owned) return mxCreateDoubleMatrix(0, 0, mxREAL);
    objects<T>[++last_handle] = std::move(owned);
    return mxCreateDoubleScalar(last_handle);
}

mxArray* to_mx(const std::string& value) { return mxCreateString(value.c_str()); }

mxArray* to_mx(const n4m::Matrix& matrix) {
    mxArray* value = mxCreateUninitNumericMatrix(matrix.rows, matrix.cols, mxDOUBLE_CLASS, mxREAL);
    matrix.to_columns(mxGetPr(value));
    return value;
}

mxArray* to_mx(const std::vector<n4m::Output>& outputs) {
    const char* fields[] = {"name", "verb", "heldout"};
    mxArray* list = mxCreateStructMatrix(1, outputs.size(), 3, fields);
    for (size_t i = 0; i < outputs.size(); ++i) {
        mxSetField(list, i, "name", to_mx(outputs[i].name));
        mxSetField(list, i, "verb", to_mx(outputs[i].verb));
        mxSetField(list, i, "heldout", mxCreateLogicalScalar(outputs[i].heldout));
    }
    return list;
}

template <class T>
mxArray* to_mx(const std::map<std::string, T>& entries) {
    std::vector<const char*> fields;
    for (const auto& entry : entries) fields.push_back(entry.first.c_str());
    mxArray* record = mxCreateStructMatrix(1, 1, fields.size(), fields.data());
    for (const auto& [name, value] : entries) mxSetField(record, 0, name.c_str(), to_mx(value));
    return record;
}

Results dispatch(const Arguments& arguments) {
    const std::string command = text(argument(arguments, 0));
    if (command == "describe") return {to_mx(n4m::describe_library())};
    const mxArray* subject = argument(arguments, 1);
    if (command == "open") {
        const int threads = n4m::whole_number(number(argument(arguments, 3), "threads"), "threads", INT32_MAX);
        auto method = n4m::open_method(text(subject), to_params(argument(arguments, 2)), threads);
        const n4m::Role& role = method->role();
        return {to_mx(std::move(method)), to_mx(role.name), to_mx(role.outputs)};
    }
    if (command == "run") {
        n4m::Run run = object<n4m::Method>(subject).run(n4m::Inputs(to_matrices(arguments, 2)));
        return {to_mx(run.outputs), to_mx(std::move(run.model))};
    }
    if (command == "fit") return {to_mx(object<n4m::Method>(subject).fit(n4m::Inputs(to_matrices(arguments, 2))))};
    if (command == "apply")
        return {to_mx(object<n4m::Fitted>(subject).apply_to(text(argument(arguments, 2)), to_matrices(arguments, 3)))};
    if (command == "details") return {to_mx(object<n4m::Fitted>(subject).details())};
    if (command == "release") {
        objects<n4m::Method>.erase(number(subject, "a handle"));
        objects<n4m::Fitted>.erase(number(subject, "a handle"));
        return {};
    }
    throw std::runtime_error("unknown command '" + command + "'");
}

}  // namespace

void mexFunction(int wanted, mxArray* results[], int given, const mxArray* arguments[]) {
    // Otherwise `clear` would unload this file under the objects that are still alive.
    if (!mexIsLocked()) mexLock();
    try {
        const Results values = dispatch({arguments, arguments + given});
        std::copy_n(values.begin(), std::min<size_t>(values.size(), std::max(wanted, 1)), results);
    } catch (const n4m::NotAvailable& reason) {
        mexErrMsgIdAndTxt("paritybench:not_available", "%s", reason.what());
    } catch (const std::exception& error) {
        mexErrMsgIdAndTxt("n4m:error", "%s", error.what());
    }
}
