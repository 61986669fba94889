// One row of the matrix: a method bound to its data, the clock around it, and its observations.
#pragma once

#include <time.h>

#include <optional>
#include <set>

#include "n4m.hpp"

using Renames = std::map<std::string, std::string>;

struct Duration {
    double wall, cpu;
};

inline double seconds(clockid_t clock) {
    timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

class Slot {
  public:
    Slot(std::unique_ptr<n4m::Method> method, n4m::Matrices inputs, std::optional<n4m::Matrix> heldout,
         Renames renames)
        : method_(std::move(method)),
          inputs_(std::move(inputs)),
          heldout_(std::move(heldout)),
          renames_(std::move(renames)) {}

    Duration call(int64_t batch) {
        last_.reset();
        const double cpu = seconds(CLOCK_PROCESS_CPUTIME_ID), wall = seconds(CLOCK_MONOTONIC);
        for (int64_t i = 0; i < batch; ++i) last_ = method_->run(inputs_);
        return {seconds(CLOCK_MONOTONIC) - wall, seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu};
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
