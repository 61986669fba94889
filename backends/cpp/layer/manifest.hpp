// Every method of libn4m's manifest, through the generic ABI. Nothing here knows a method by name.
#pragma once

#include "method.hpp"
#include "results.hpp"

namespace n4m {

struct ManifestEntry {
    int32_t index = -1;
    abi::MethodInfo info{};

    explicit ManifestEntry(const std::string& target) {
        if (abi::method_find(target.c_str(), &index) != abi::OK)
            throw NotAvailable("this libn4m has no method '" + target + "'");
        check(abi::method_info_v1(index, &info), "reading the manifest");
    }

    abi::ParamInfo describe(const Param& param) const {
        for (int32_t position = 0; position < info.n_params; ++position) {
            abi::ParamInfo described{};
            check(abi::method_param_info_v1(index, position, &described), "reading the manifest");
            if (param.name == described.name) return described;
        }
        throw unknown_parameter(info.id, param);
    }
};

inline abi::Status set_param(abi::Params* params, const Param& param, abi::ParamType type) {
    const char* name = param.name.c_str();
    switch (type) {
        case abi::ParamType::integer: return abi::params_set_int(params, name, whole_number(param.real(), name));
        case abi::ParamType::real: return abi::params_set_double(params, name, param.real());
        case abi::ParamType::boolean: return abi::params_set_bool(params, name, param.flag());
        case abi::ParamType::choice: return abi::params_set_enum(params, name, param.text.c_str());
        case abi::ParamType::integers: {
            const auto numbers = whole_numbers(param.reals(), name);
            return abi::params_set_int_array(params, name, numbers.data(), int64_t(numbers.size()));
        }
        case abi::ParamType::reals:
            return abi::params_set_double_array(params, name, param.reals().data(), int64_t(param.numbers.size()));
    }
    throw std::runtime_error(param.name + " is of a type that is unknown here");
}

// libn4m's setters refuse without a message.
inline std::runtime_error refused(const Param& param, const abi::ParamInfo& info) {
    std::string message = "libn4m refuses this value of " + param.name;
    for (int32_t i = 0; i < info.n_choices; ++i) message += (i ? ", " : "; it takes ") + std::string(info.choices[i]);
    if (!std::isnan(info.min)) message += "; the least is " + std::to_string(info.min);
    if (!std::isnan(info.max)) message += "; the greatest is " + std::to_string(info.max);
    return std::runtime_error(message);
}

class ManifestMethod : public Method {
  protected:
    ManifestMethod(Role role, const ManifestEntry& entry, const Params& params, int threads)
        : Method(std::move(role), threads), entry_(entry) {
        context_->check(abi::params_create(context_->get(), entry.index, params_.out()), "parameters");
        for (const Param& param : params) {
            const abi::ParamInfo info = entry.describe(param);
            if (set_param(params_.get(), param, info.type) != abi::OK) throw refused(param, info);
        }
        context_->check(abi::params_validate(context_->get(), params_.get()), "parameters");
    }

    ManifestEntry entry_;
    Owned<abi::Params, abi::params_destroy> params_;
};

class FittedEstimator : public Fitted {
  public:
    FittedEstimator(std::shared_ptr<const Context> context, const char* id, const abi::Params* params,
                    const Inputs& inputs)
        : context_(std::move(context)), features_(inputs.raw().X->cols) {
        context_->check(abi::estimator_create(context_->get(), id, params, handle_.out()), "create");
        context_->check(abi::estimator_fit(context_->get(), handle_.get(), &inputs.raw()), "fit");
    }

    Matrix apply(const std::string& verb, const abi::View* X, const abi::View* y) const override {
        if (verb == "predict") return matrix(verb, abi::estimator_predict, abi::estimator_n_outputs, X);
        if (verb == "transform") return matrix(verb, abi::estimator_transform, abi::estimator_transform_cols, X);
        if (verb == "decision") return matrix(verb, abi::estimator_decision_function, abi::estimator_n_outputs, X);
        if (verb == "probabilities") return matrix(verb, abi::estimator_predict_proba, abi::estimator_n_outputs, X);
        if (verb == "classify") return labels(X);
        if (verb == "selected") return selected();
        if (verb == "kept") return kept(X, y);
        throw unknown_verb(verb);
    }

    Matrices details() const override {
        const abi::Result* borrowed = nullptr;
        const abi::Status status = abi::estimator_fit_result(handle_.get(), &borrowed);
        if (status == abi::UNSUPPORTED) return {};  // The method records nothing.
        check(status, "reading the fit's result");
        return read_entries(borrowed);
    }

  private:
    Matrix matrix(const std::string& verb, const abi::Function<abi::MatrixVerb>& compute,
                  const abi::Function<abi::Status(const abi::Estimator*, int64_t*)>& width,
                  const abi::View* X) const {
        int64_t cols = 0;
        check(width(handle_.get(), &cols), verb.c_str());
        // NaN, so that an element which libn4m leaves unwritten cannot pass for a result.
        Matrix output(X->rows, cols, NAN);
        abi::View view = output.view();
        context_->check(compute(context_->get(), handle_.get(), X, &view), verb.c_str());
        return output;
    }

    Matrix labels(const abi::View* X) const {
        std::vector<int64_t> ids(X->rows);
        context_->check(abi::estimator_predict_labels(context_->get(), handle_.get(), X, ids.data(), X->rows),
                        "classify");
        return Matrix::from_rows(ids.data(), X->rows, 1);
    }

    Matrix selected() const {
        int64_t count = 0;
        check(abi::estimator_selected_indices(handle_.get(), nullptr, 0, &count), "selected");
        std::vector<int64_t> indices(count);
        check(abi::estimator_selected_indices(handle_.get(), indices.data(), count, &count), "selected");
        return mask_of({indices.data(), count}, features_);
    }

    Matrix kept(const abi::View* X, const abi::View* y) const {
        std::vector<uint8_t> mask(X->rows);
        context_->check(abi::estimator_apply_mask(context_->get(), handle_.get(), X, y, mask.data(), X->rows),
                        "kept");
        return Matrix::from_rows(mask.data(), X->rows, 1);
    }

    std::shared_ptr<const Context> context_;
    int64_t features_;
    Owned<abi::Estimator, abi::estimator_destroy> handle_;
};

class Estimator : public ManifestMethod {
  public:
    Estimator(const ManifestEntry& entry, const Params& params, int threads)
        : ManifestMethod(estimator_role(entry.info.roles, entry.info.capabilities), entry, params, threads) {}

    std::unique_ptr<Fitted> fit(const Inputs& inputs) const override {
        return std::make_unique<FittedEstimator>(context_, entry_.info.id, params_.get(), inputs);
    }
};

class Procedure : public ManifestMethod {
  public:
    Procedure(const ManifestEntry& entry, const Params& params, int threads)
        : ManifestMethod({"procedure", {}}, entry, params, threads) {}

    std::unique_ptr<Fitted> fit(const Inputs&) const override {
        throw std::runtime_error(std::string(entry_.info.id) + " is a procedure, and leaves no fitted model");
    }

    Run run(const Inputs& inputs) const override {
        OwnedResult result;
        context_->check(abi::procedure_run(context_->get(), entry_.index, params_.get(), &inputs.raw(), result.out()),
                        "run");
        Run run;
        if (entry_.info.roles & abi::SPLITTER) run.outputs["folds"] = read_folds(result.get(), inputs.raw().X->rows);
        else run.outputs = read_entries(result.get());
        return run;
    }
};

}  // namespace n4m
