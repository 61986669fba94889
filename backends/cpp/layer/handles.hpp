// Ownership of libn4m's objects, and its status codes as exceptions.
#pragma once

#include "abi.hpp"

namespace n4m {

template <class T, const abi::Function<void(T*)>& destroy>
class Owned {
  public:
    Owned() = default;
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    ~Owned() {
        if (pointer_) destroy(pointer_);
    }

    T* get() const { return pointer_; }
    T** out() { return &pointer_; }

  private:
    T* pointer_ = nullptr;
};

using OwnedResult = Owned<abi::Result, abi::method_result_destroy>;

inline void check(abi::Status status, const char* what) {
    if (status != abi::OK) throw std::runtime_error(what + (": " + std::string(abi::status_to_string(status))));
}

class Context {
  public:
    explicit Context(int threads) {
        n4m::check(abi::context_create(handle_.out()), "creating a context");
        check(abi::context_set_num_threads(get(), threads), "setting the thread count");
    }

    abi::Context* get() const { return handle_.get(); }

    // For calls that take the context, where libn4m leaves its own message.
    void check(abi::Status status, const char* what) const {
        if (status == abi::OK) return;
        const char* last = abi::context_last_error(get());
        const std::string message = last && *last ? last : abi::status_to_string(status);
        abi::context_clear_error(get());
        throw std::runtime_error(what + (": " + message));
    }

  private:
    Owned<abi::Context, abi::context_destroy> handle_;
};

}  // namespace n4m
