// Runs the tests of scoria.hpp. They name no function of scoria.h, so what this program imports, the wrapper reaches.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "stage.h"

namespace {

int failed_checks = 0;

auto &tests() {
    static std::vector<std::pair<const char *, void (*)(Stage &)>> all;
    return all;
}

} // namespace

bool add_test(const char *name, void (*test)(Stage &)) {
    tests().emplace_back(name, test);
    return true;
}

void check(const char *file, int line, bool holds, const std::string &fault) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: %s\n", file, line, fault.c_str());
    failed_checks++;
}

void check_text(const char *file, int line, const std::string &actual, const std::string &expected) {
    check(file, line, actual == expected, "got <" + actual + ">, expected <" + expected + ">");
}

void check_error(const char *file, int line, const std::optional<scoria::Error> &error, ScoriaStatus status,
                 const char *cause) {
    const std::string message = error ? error->what() : "no error";
    check(file, line, error && error->status() == status && message.find(cause) != message.npos,
          "got <" + message + ">, expected status " + std::to_string(status) + " and <" + cause + ">");
}

void record_skip(const char *test, const char *feature) {
    const char *path = std::getenv("SCORIA_TEST_SKIPS");
    if (path) CHECK(std::ofstream(path, std::ios::app) << std::string(test) + ": " + feature + "\n" << std::flush);
}

std::string in_child(void (*function)()) {
    int ends[2], status = 0;
    CHECK(pipe(ends) == 0);
    const pid_t child = fork();
    if (child == 0) {
        const rlimit no_core = {0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
        dup2(ends[1], STDERR_FILENO);
        function();
        _exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    std::string output;
    for (char next; read(ends[0], &next, 1) == 1;) output += next;
    close(ends[0]);
    waitpid(child, &status, 0);
    return output + (status == 0 ? "<returned>" : WTERMSIG(status) == SIGABRT ? "<aborted>" : "<crashed>");
}

int main() {
    size_t failed_tests = 0;
    for (const auto &[name, test] : tests()) {
        Stage stage;
        test(stage);
        stage.context.release(); // This fails where the validation layer has said anything.
        if (std::exchange(failed_checks, 0) > 0) {
            std::fprintf(stderr, "FAILED: %s\n", name);
            failed_tests++;
        }
    }
    std::printf("%zu passed, %zu failed\n", tests().size() - failed_tests, failed_tests);
    return failed_tests > 0 || tests().empty() ? EXIT_FAILURE : EXIT_SUCCESS;
}
