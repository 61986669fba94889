// The worker's side of docs/protocol.md. `serve<Host>()` is the whole of a worker's main.
//
// A Host has the types Matrix, NotAvailable (an exception) and Slot, and two static functions: `describe()` gives
// that request's reply, and `bind(request, inputs)` a unique_ptr to a Slot. A Slot has `call(batch)`, which gives a
// Duration, and `observe(names)`, which gives matrices by name. paritybench.hpp is a ready-made Host.
#pragma once

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "tables.hpp"

namespace paritybench {

using Json = nlohmann::json;

constexpr int PROTOCOL = 1;

struct Duration {
    double wall, cpu;
};

inline double seconds(clockid_t clock) {
    timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

template <class Call>
Duration timed(int64_t batch, Call call) {
    const double cpu = seconds(CLOCK_PROCESS_CPUTIME_ID), wall = seconds(CLOCK_MONOTONIC);
    for (int64_t i = 0; i < batch; ++i) call();
    return {seconds(CLOCK_MONOTONIC) - wall, seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu};
}

template <class Host>
class Worker {
    using Matrix = typename Host::Matrix;
    using Matrices = std::map<std::string, Matrix>;
    using Slot = typename Host::Slot;

  public:
    Json answer(const Json& request) {
        const std::string operation = request.at("op");
        if (operation == "call") {
            const Duration spent = slot(request).call(request.at("batch"));
            return {{"seconds", spent.wall}, {"cpu", spent.cpu}};
        }
        if (operation == "observe") return observe(request);
        if (operation == "load") return {{"digest", load(request.at("path"), request.at("format"))}};
        if (operation == "describe") return Host::describe();
        if (operation == "hello")
            return {{"protocol", PROTOCOL}, {"pid", getpid()}, {"tick", 1e-7}, {"versions", {{"g++", __VERSION__}}}};
        if (operation == "bind") {
            bind(request);
        } else if (operation == "unload") {
            slots_.clear();
            tables_.clear();
        } else {
            throw std::runtime_error("unknown operation '" + operation + "'");
        }
        return Json::object();
    }

  private:
    uint32_t load(const std::string& path, const std::string& format) {
        if (format == "file") {
            const std::string bytes = read_file(path);
            return digest(bytes.data(), bytes.size());
        }
        const auto& values = (tables_[path] = read_table<Matrix>(path)).values;
        return digest(values.data(), values.size() * sizeof(double));
    }

    Matrix input(const Json& source) const {
        const std::string path = source.at("path");
        const Json& columns = source.at("columns");
        if (columns.is_null() || !tables_.count(path)) throw std::runtime_error(path + " is not a loaded table");
        return columns_of(tables_.at(path), columns.at(0), columns.at(1));
    }

    void bind(const Json& request) {
        const std::string name = request.at("slot");
        slots_.erase(name);
        Matrices inputs;
        for (const auto& [key, source] : request.at("inputs").items()) inputs[key] = input(source);
        slots_[name] = Host::bind(request, std::move(inputs));
    }

    Slot& slot(const Json& request) {
        const std::string name = request.at("slot");
        if (!slots_.count(name)) throw std::runtime_error("nothing is bound to the slot '" + name + "'");
        return *slots_.at(name);
    }

    Json observe(const Json& request) {
        const std::string folder = request.at("folder");
        Json files = Json::object();
        for (const auto& [name, matrix] : slot(request).observe(request.at("names"))) {
            const std::string path = folder + "/" + std::to_string(files.size()) + ".npy";
            write_npy(path, matrix);
            files[name] = path;
        }
        return {{"files", files}};
    }

    Matrices tables_;
    std::map<std::string, std::unique_ptr<Slot>> slots_;
};

template <class Host>
Json reply_to(Worker<Host>& worker, const char* line) {
    try {
        return worker.answer(Json::parse(line));
    } catch (const typename Host::NotAvailable& reason) {
        return {{"not_available", reason.what()}};
    } catch (const std::exception& error) {
        return {{"error", error.what()}};
    }
}

inline FILE* open_channel(int descriptor, const char* mode) {
    // A child that kept the channel open would hide this process's death from the engine.
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return fdopen(descriptor, mode);
}

template <class Host>
int serve() {
    int incoming = -1, outgoing = -1;
    if (const char* channel = std::getenv("PARITYBENCH_CHANNEL")) std::sscanf(channel, "%d,%d", &incoming, &outgoing);
    FILE* requests = open_channel(incoming, "r");
    FILE* replies = open_channel(outgoing, "w");
    if (!requests || !replies) {
        std::fputs("PARITYBENCH_CHANNEL must name two open file descriptors\n", stderr);
        return 2;
    }

    Worker<Host> worker;
    char* line = nullptr;
    size_t capacity = 0;
    while (getline(&line, &capacity, requests) > 0) {
        // A library's messages need not be valid UTF-8.
        const std::string reply = reply_to(worker, line).dump(-1, ' ', false, Json::error_handler_t::replace);
        std::fprintf(replies, "%s\n", reply.c_str());
        std::fflush(replies);
    }
    std::free(line);
    return 0;
}

}  // namespace paritybench
