// One row of the matrix: a method bound to its data, the clock around it, and its observations.
#pragma once

#include <optional>
#include <set>

#include "n4m.hpp"
#include "protocol.hpp"

using Renames = std::map<std::string, std::string>;

class Slot {
  public:
    Slot(std::unique_ptr<n4m::Method> method, n4m::Matrices inputs, std::optional<n4m::Matrix> heldout,
         Renames renames)
        : method_(std::move(method)),
          inputs_(std::move(inputs)),
          heldout_(std::move(heldout)),
          renames_(std::move(renames)) {}

    paritybench::Duration call(int64_t batch) {
        last_.reset();
        return paritybench::timed(batch, [&] { last_ = method_->run(inputs_); });
    }

    // The last call's observations among `names`, or all of them if there are no names.
    n4m::Matrices observe(const std::set<std::string>& names) const {
        if (!last_) throw std::runtime_error("the slot has no result to observe");
        const auto wanted = [&](const std::string& name) { return names.empty() || names.count(renamed(name)); };

        n4m::Matrices found = last_->model ? last_->model->details() : n4m::Matrices();
        for (const auto& [name, matrix] : last_->outputs) found[name] = matrix;
        for (const n4m::Output& output : method_->role().outputs) {
            if (last_->outputs.count(output.name) || !wanted(output.name) || (output.heldout && !heldout_)) continue;
            const n4m::abi::View X = output.heldout ? heldout_->view() : *inputs_.raw().X;
            found[output.name] = last_->model->apply(output.verb, &X, nullptr);
        }

        n4m::Matrices observed;
        for (auto& [name, matrix] : found) {
            // A renamed output displaces one that already had its new name.
            if (wanted(name) && (renames_.count(name) || !observed.count(name)))
                observed[renamed(name)] = std::move(matrix);
        }
        return observed;
    }

  private:
    const std::string& renamed(const std::string& name) const {
        return renames_.count(name) ? renames_.at(name) : name;
    }

    std::unique_ptr<n4m::Method> method_;
    n4m::Inputs inputs_;
    std::optional<n4m::Matrix> heldout_;
    Renames renames_;
    std::optional<n4m::Run> last_;
};
