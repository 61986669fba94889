// The `cpp` row: the worker's side of docs/protocol.md, straight onto libn4m.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "slot.hpp"
#include "tables.hpp"

namespace {

using Json = nlohmann::json;

constexpr int PROTOCOL = 1;

double number(const Json& value) { return value.is_boolean() ? value.get<bool>() : value.get<double>(); }

n4m::Params read_params(const Json& given) {
    n4m::Params params;
    for (const auto& [name, value] : given.items()) {
        n4m::Param& param = params.emplace_back();
        param.name = name;
        param.is_text = value.is_string();
        if (param.is_text) param.text = value.get<std::string>();
        else if (!value.is_array()) param.numbers.push_back(number(value));
        else for (const Json& element : value) param.numbers.push_back(number(element));
    }
    return params;
}

Json describe() {
    auto versions = n4m::describe_library();
    const std::string library = versions.extract("library").mapped();
    // dlsym also searches what libn4m links, so these are the pools of this very build.
    Json threads = Json::object();
    if (const auto size = n4m::abi::Function<int()>("omp_get_max_threads").address()) threads["openmp"] = size();
    if (const auto size = n4m::abi::Function<int()>("openblas_get_num_threads").address()) threads["openblas"] = size();
    return {{"versions", versions}, {"library", library}, {"threads", threads}};
}

class Worker {
  public:
    Json answer(const Json& request) {
        const std::string operation = request.at("op");
        if (operation == "call") {
            const Duration spent = slot(request).call(request.at("batch"));
            return {{"seconds", spent.wall}, {"cpu", spent.cpu}};
        }
        if (operation == "observe") return observe(request);
        if (operation == "load") return {{"digest", load(request.at("path"), request.at("format"))}};
        if (operation == "describe") return describe();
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
        const auto& values = (tables_[path] = read_table(path)).values;
        return digest(values.data(), values.size() * sizeof(double));
    }

    n4m::Matrix input(const Json& source) const {
        const std::string path = source.at("path");
        const Json& columns = source.at("columns");
        if (columns.is_null() || !tables_.count(path)) throw std::runtime_error(path + " is not a loaded table");
        return columns_of(tables_.at(path), columns.at(0), columns.at(1));
    }

    void bind(const Json& request) {
        const std::string name = request.at("slot");
        slots_.erase(name);
        auto method = n4m::open_method(request.at("target"), read_params(request.at("params")), request.at("threads"));

        n4m::Matrices inputs;
        std::optional<n4m::Matrix> heldout;
        for (const auto& [key, source] : request.at("inputs").items()) {
            if (key == "X_heldout") heldout = input(source);
            else inputs[key] = input(source);
        }
        slots_.try_emplace(name, std::move(method), std::move(inputs), std::move(heldout),
                           request.at("options").value("rename", Renames()));
    }

    Slot& slot(const Json& request) {
        const std::string name = request.at("slot");
        if (!slots_.count(name)) throw std::runtime_error("nothing is bound to the slot '" + name + "'");
        return slots_.at(name);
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

    n4m::Matrices tables_;
    std::map<std::string, Slot> slots_;
};

Json reply_to(Worker& worker, const char* line) {
    try {
        return worker.answer(Json::parse(line));
    } catch (const n4m::NotAvailable& reason) {
        return {{"not_available", reason.what()}};
    } catch (const std::exception& error) {
        return {{"error", error.what()}};
    }
}

FILE* open_channel(int descriptor, const char* mode) {
    // A child that kept the channel open would hide this process's death from the engine.
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return fdopen(descriptor, mode);
}

}  // namespace

int main() {
    int incoming = -1, outgoing = -1;
    if (const char* channel = std::getenv("PARITYBENCH_CHANNEL")) std::sscanf(channel, "%d,%d", &incoming, &outgoing);
    FILE* requests = open_channel(incoming, "r");
    FILE* replies = open_channel(outgoing, "w");
    if (!requests || !replies) {
        std::fputs("PARITYBENCH_CHANNEL must name two open file descriptors\n", stderr);
        return 2;
    }

    Worker worker;
    char* line = nullptr;
    size_t capacity = 0;
    while (getline(&line, &capacity, requests) > 0) {
        // libn4m's messages need not be valid UTF-8.
        const std::string reply = reply_to(worker, line).dump(-1, ' ', false, Json::error_handler_t::replace);
        std::fprintf(replies, "%s\n", reply.c_str());
        std::fflush(replies);
    }
    std::free(line);
}
