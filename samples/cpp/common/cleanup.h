// Destroys objects of C libraries at the end of a scope, the newest first.
#pragma once

#include <functional>
#include <vector>

class Cleanup {
  public:
    Cleanup() = default;
    Cleanup(const Cleanup &) = delete;
    ~Cleanup() {
        for (; !steps.empty(); steps.pop_back()) steps.back()();
    }

    void add(std::function<void()> step) { steps.push_back(std::move(step)); }

  private:
    std::vector<std::function<void()>> steps;
};
