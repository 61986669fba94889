// The shared layer's entry points for R's .Call. n4m_matrix.R is their R side.
#include "n4m.hpp"

#define R_NO_REMAP
#include <Rinternals.h>

namespace {

// Failures come back as values, because R's errors jump over C++ destructors.
SEXP failure(const char* kind, const char* message) {
    SEXP value = PROTECT(Rf_mkString(message));
    Rf_setAttrib(value, R_ClassSymbol, PROTECT(Rf_mkString(kind)));
    UNPROTECT(2);
    return value;
}

template <class Body>
SEXP guarded(Body body) {
    try {
        return body();
    } catch (const n4m::NotAvailable& reason) {
        return failure("n4m_not_available", reason.what());
    } catch (const std::exception& error) {
        return failure("n4m_error", error.what());
    }
}

std::string text(SEXP value) {
    if (!Rf_isString(value) || Rf_xlength(value) != 1) throw std::runtime_error("expected one string");
    return CHAR(STRING_ELT(value, 0));
}

std::string name_at(SEXP list, R_xlen_t index) {
    SEXP names = Rf_getAttrib(list, R_NamesSymbol);
    if (Rf_isNull(names)) throw std::runtime_error("parameters and inputs need names");
    return CHAR(STRING_ELT(names, index));
}

n4m::Matrix to_matrix(SEXP value, const std::string& name) {
    if (!Rf_isNumeric(value)) throw std::runtime_error(name + " must be numeric");
    if (Rf_length(Rf_getAttrib(value, R_DimSymbol)) > 2) throw std::runtime_error(name + " has too many dimensions");
    SEXP reals = PROTECT(Rf_coerceVector(value, REALSXP));
    n4m::Matrix matrix = n4m::Matrix::from_columns(REAL(reals), Rf_nrows(value), Rf_ncols(value));
    UNPROTECT(1);
    return matrix;
}

n4m::Matrices to_matrices(SEXP list) {
    n4m::Matrices matrices;
    for (R_xlen_t i = 0; i < Rf_xlength(list); ++i)
        matrices[name_at(list, i)] = to_matrix(VECTOR_ELT(list, i), name_at(list, i));
    return matrices;
}

n4m::Params to_params(SEXP list) {
    n4m::Params params;
    for (R_xlen_t i = 0; i < Rf_xlength(list); ++i) {
        SEXP value = VECTOR_ELT(list, i);
        n4m::Param& param = params.emplace_back();
        param.name = name_at(list, i);
        param.is_text = Rf_isString(value);
        if (param.is_text) param.text = text(value);
        else param.numbers = to_matrix(value, param.name).values;
    }
    return params;
}

// Protected for as long as it is in scope.
class NamedList {
  public:
    explicit NamedList(size_t size)
        : list_(PROTECT(Rf_allocVector(VECSXP, size))), names_(PROTECT(Rf_allocVector(STRSXP, size))) {}
    ~NamedList() { UNPROTECT(2); }

    NamedList& add(const std::string& name, SEXP value) {
        SET_VECTOR_ELT(list_, filled_, value);
        SET_STRING_ELT(names_, filled_++, Rf_mkChar(name.c_str()));
        return *this;
    }

    SEXP done() {
        Rf_setAttrib(list_, R_NamesSymbol, names_);
        return list_;
    }

  private:
    SEXP list_, names_;
    R_xlen_t filled_ = 0;
};

SEXP to_r(const std::string& value) { return Rf_mkString(value.c_str()); }

SEXP to_r(const n4m::Matrix& matrix) {
    SEXP value = Rf_allocMatrix(REALSXP, matrix.rows, matrix.cols);
    matrix.to_columns(REAL(value));
    return value;
}

SEXP to_r(const std::vector<n4m::Output>& outputs) {
    NamedList list(outputs.size());
    for (const n4m::Output& output : outputs) {
        NamedList entry(2);
        entry.add("verb", to_r(output.verb));
        list.add(output.name, entry.add("heldout", Rf_ScalarLogical(output.heldout)).done());
    }
    return list.done();
}

template <class T>
SEXP to_r(const std::map<std::string, T>& entries) {
    NamedList list(entries.size());
    for (const auto& [name, value] : entries) list.add(name, to_r(value));
    return list.done();
}

SEXP tag(const n4m::Method*) { return Rf_install("n4m_method"); }
SEXP tag(const n4m::Fitted*) { return Rf_install("n4m_model"); }

template <class T>
T& pointee(SEXP pointer) {
    T* object = TYPEOF(pointer) == EXTPTRSXP ? static_cast<T*>(R_ExternalPtrAddr(pointer)) : nullptr;
    if (!object || R_ExternalPtrTag(pointer) != tag(object))
        throw std::runtime_error(std::string("expected a live ") + CHAR(PRINTNAME(tag(object))));
    return *object;
}

template <class T>
void release(SEXP pointer) {
    delete static_cast<T*>(R_ExternalPtrAddr(pointer));
    R_ClearExternalPtr(pointer);
}

template <class T>
SEXP to_r(std::unique_ptr<T> object) {
    if (!object) return R_NilValue;
    SEXP kind = tag(object.get());
    SEXP pointer = PROTECT(R_MakeExternalPtr(object.release(), kind, R_NilValue));
    R_RegisterCFinalizer(pointer, release<T>);
    UNPROTECT(1);
    return pointer;
}

}  // namespace

extern "C" {

SEXP r_describe() {
    return guarded([] { return to_r(n4m::describe_library()); });
}

SEXP r_open(SEXP target, SEXP params, SEXP threads) {
    return guarded([&] {
        auto method = n4m::open_method(text(target), to_params(params), Rf_asInteger(threads));
        NamedList opened(3);
        opened.add("role", to_r(method->role().name));
        opened.add("outputs", to_r(method->role().outputs));
        return opened.add("pointer", to_r(std::move(method))).done();
    });
}

SEXP r_run(SEXP method, SEXP inputs) {
    return guarded([&] {
        n4m::Run run = pointee<n4m::Method>(method).run(n4m::Inputs(to_matrices(inputs)));
        NamedList result(2);
        result.add("outputs", to_r(run.outputs));
        return result.add("model", to_r(std::move(run.model))).done();
    });
}

SEXP r_fit(SEXP method, SEXP inputs) {
    return guarded([&] { return to_r(pointee<n4m::Method>(method).fit(n4m::Inputs(to_matrices(inputs)))); });
}

SEXP r_apply(SEXP model, SEXP verb, SEXP rows) {
    return guarded([&] { return to_r(pointee<n4m::Fitted>(model).apply_to(text(verb), to_matrices(rows))); });
}

SEXP r_details(SEXP model) {
    return guarded([&] { return to_r(pointee<n4m::Fitted>(model).details()); });
}

SEXP r_release(SEXP model) {
    return guarded([&] {
        pointee<n4m::Fitted>(model);
        release<n4m::Fitted>(model);
        return R_NilValue;
    });
}

}  // extern "C"
