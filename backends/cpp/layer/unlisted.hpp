// The two methods that the manifest lacks, through C calls of their own.
#pragma once

#include <set>

#include "method.hpp"
#include "results.hpp"

namespace n4m {

class ConfiguredMethod : public Method {
  protected:
    ConfiguredMethod(uint32_t roles, int threads) : Method(estimator_role(roles), threads) {
        check(abi::config_create(config_.out()), "creating a configuration");
    }

    void set(const abi::Function<abi::ConfigSetter>& setter, int32_t value, const std::string& name) {
        check(setter(config_.get(), value), name.c_str());
    }

    Owned<abi::Config, abi::config_destroy> config_;
};

class FittedOpls : public Fitted {
  public:
    FittedOpls(std::shared_ptr<const Context> context, const abi::Config* config, const abi::FitInputs& inputs)
        : context_(std::move(context)) {
        context_->check(abi::model_fit(context_->get(), config, inputs.X, inputs.y, model_.out()), "fit");
    }

    Matrix apply(const std::string& verb, const abi::View* X, const abi::View*) const override {
        if (verb == "predict") return fetch(abi::model_predict_alloc, X, "predict");
        if (verb == "transform") return fetch(abi::model_transform_alloc, X, "transform");
        throw unknown_verb(verb);
    }

    Matrices details() const override {
        return {{"coefficients", fetch(abi::model_get_array, abi::ARRAY_COEFFICIENTS, "coefficients")}};
    }

  private:
    template <class Getter, class Argument>
    Matrix fetch(const Getter& get, Argument argument, const char* what) const {
        Owned<abi::Array, abi::array_free> array;
        context_->check(get(context_->get(), model_.get(), argument, array.out()), what);
        abi::View view{};
        check(abi::array_view(array.get(), &view), what);
        return Matrix::from_rows(view.data, view.rows, view.cols);
    }

    std::shared_ptr<const Context> context_;
    Owned<abi::Model, abi::model_destroy> model_;
};

class Opls : public ConfiguredMethod {
  public:
    Opls(const Params& params, int threads) : ConfiguredMethod(abi::REGRESSOR | abi::TRANSFORMER, threads) {
        set(abi::config_set_algorithm, abi::ALGORITHM_OPLS, "algorithm");
        set(abi::config_set_solver, abi::SOLVER_NIPALS, "solver");
        set(abi::config_set_deflation, abi::DEFLATION_ORTHOGONAL, "deflation");
        for (const Param& param : params) {
            const std::string& name = param.name;
            if (name == "n_components") set(abi::config_set_n_components, param.int32(), name);
            else if (name == "center_x") set(abi::config_set_center_x, param.flag(), name);
            else if (name == "scale_x") set(abi::config_set_scale_x, param.flag(), name);
            else if (name == "center_y") set(abi::config_set_center_y, param.flag(), name);
            else if (name == "scale_y") set(abi::config_set_scale_y, param.flag(), name);
            else throw unknown_parameter("opls", param);
        }
    }

    std::unique_ptr<Fitted> fit(const Inputs& inputs) const override {
        inputs.require_exactly({"X", "y"}, "opls");
        return std::make_unique<FittedOpls>(context_, config_.get(), inputs.raw());
    }
};

struct FittedIntervals : Fitted {
    Matrix apply(const std::string& verb, const abi::View*, const abi::View*) const override {
        if (verb != "selected") throw unknown_verb(verb);
        abi::Span<int64_t> indices;
        check(abi::method_result_get_int64_vector(result.get(), "selected_indices", &indices.data, &indices.size),
              "selected");
        return mask_of(indices, features);
    }

    Matrices details() const override { return read_entries(result.get()); }

    OwnedResult result;
    int64_t features = 0;
};

class IntervalSelect : public ConfiguredMethod {
  public:
    // SIMPLS on unscaled data, as in the manifest's selectors.
    IntervalSelect(const Params& params, int threads) : ConfiguredMethod(abi::SELECTOR, threads) {
        set(abi::config_set_solver, abi::SOLVER_SIMPLS, "solver");
        set(abi::config_set_scale_x, 0, "scale_x");
        set(abi::config_set_scale_y, 0, "scale_y");
        for (const Param& param : params) {
            if (param.name == "n_components") set(abi::config_set_n_components, param.int32(), param.name);
            else if (param.name == "interval_width") width_ = param.int32();
            else if (param.name == "step") step_ = param.int32();
            else throw unknown_parameter("interval_select", param);
        }
        if (width_ < 1 || step_ < 1)
            throw std::runtime_error("interval_select needs an interval_width and a step of at least 1");
    }

    std::unique_ptr<Fitted> fit(const Inputs& inputs) const override {
        inputs.require_exactly({"X", "y", "fold_ids"}, "interval_select");
        const abi::FitInputs& raw = inputs.raw();
        Owned<abi::Plan, abi::validation_plan_destroy> plan;
        check(abi::validation_plan_create(plan.out()), "fold_ids");
        add_folds(plan.get(), raw.fold_ids);

        auto fitted = std::make_unique<FittedIntervals>();
        fitted->features = raw.X->cols;
        context_->check(abi::feature_selection_interval_select(context_->get(), config_.get(), raw.X, raw.y,
                                                               plan.get(), width_, step_, fitted->result.out()),
                        "fit");
        return fitted;
    }

  private:
    static void add_folds(abi::Plan* plan, abi::Span<int64_t> ids) {
        check(abi::validation_plan_set_n_samples(plan, ids.size), "fold_ids");
        for (int64_t fold : std::set<int64_t>(ids.data, ids.data + ids.size)) {
            std::vector<int64_t> train, test;
            for (int64_t row = 0; row < ids.size; ++row) (ids.data[row] == fold ? test : train).push_back(row);
            check(abi::validation_plan_add_fold(plan, train.data(), int64_t(train.size()), test.data(),
                                                int64_t(test.size())),
                  "fold_ids");
        }
    }

    int32_t width_ = 0, step_ = 0;
};

}  // namespace n4m
