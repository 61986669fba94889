// A method with its parameters set, and what fitting it gives.
#pragma once

#include <memory>

#include "values.hpp"

namespace n4m {

class Fitted {
  public:
    virtual ~Fitted() = default;

    // One of the method's verbs. `selected` reads neither X nor y, and only `kept` reads y, which may be null.
    virtual Matrix apply(const std::string& verb, const abi::View* X, const abi::View* y) const = 0;

    // The same, given X and y by name, as R and Octave pass them.
    Matrix apply_to(const std::string& verb, Matrices rows) const {
        if (verb == "selected") return apply(verb, nullptr, nullptr);
        const Inputs inputs(std::move(rows));
        return apply(verb, inputs.raw().X, inputs.raw().y);
    }

    // What libn4m recorded during the fit, by its own names.
    virtual Matrices details() const = 0;
};

inline std::runtime_error unknown_verb(const std::string& verb) {
    return std::runtime_error("this method has no verb '" + verb + "'");
}

// A named observation: a verb, applied to the training rows or to the held-out ones.
struct Output {
    std::string name, verb;
    bool heldout = false;
};

struct Role {
    std::string name;
    // The first is the main one, which is timed with the fit. A procedure has none: it gives its result at once.
    std::vector<Output> outputs;
};

inline Role estimator_role(uint32_t roles, uint64_t capabilities = 0) {
    if (roles & abi::CLASSIFIER) {
        Role role{"classifier",
                  {{"labels", "classify"},
                   {"heldout", "classify", true},
                   {"decision", "decision"},
                   {"heldout_decision", "decision", true}}};
        if (capabilities & abi::HAS_PROBABILITIES) {
            role.outputs.push_back({"probabilities", "probabilities"});
            role.outputs.push_back({"heldout_probabilities", "probabilities", true});
        }
        return role;
    }
    if (roles & abi::REGRESSOR) {
        Role role{"regressor", {{"predictions", "predict"}, {"heldout", "predict", true}}};
        if (roles & abi::TRANSFORMER) role.outputs.push_back({"transformed", "transform"});
        return role;
    }
    if (roles & abi::SELECTOR) return {"selector", {{"mask", "selected"}}};
    if (roles & abi::SAMPLE_FILTER) return {"sample_filter", {{"mask", "kept"}}};
    if (roles & abi::TRANSFORMER)
        return {"transformer", {{"transformed", "transform"}, {"heldout", "transform", true}}};
    throw std::runtime_error("libn4m gives this method a role that is unknown here: " + std::to_string(roles));
}

// The timed call's product. `model` is null for a procedure.
struct Run {
    Matrices outputs;
    std::unique_ptr<Fitted> model;
};

class Method {
  public:
    virtual ~Method() = default;

    const Role& role() const { return role_; }

    virtual std::unique_ptr<Fitted> fit(const Inputs& inputs) const = 0;

    // Fit, and give the main output on the training rows.
    virtual Run run(const Inputs& inputs) const {
        Run run{{}, fit(inputs)};
        const Output& main = role_.outputs.front();
        run.outputs[main.name] = run.model->apply(main.verb, inputs.raw().X, inputs.raw().y);
        return run;
    }

  protected:
    Method(Role role, int threads) : role_(std::move(role)), context_(std::make_shared<Context>(threads)) {}

    Role role_;
    // Shared, because a garbage collector may free a method before its models.
    std::shared_ptr<const Context> context_;
};

}  // namespace n4m
