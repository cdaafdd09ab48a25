// The state machine that a user intends, as a file in Graphviz's language has it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace allele::criteria {

struct Drawing {
  struct Node {
    std::string name; // its label, if it has one
    bool isStart = false;
  };
  struct Edge {
    std::size_t from = 0;
    std::size_t to = 0;
    std::vector<std::string> calls;
  };

  std::string file;
  std::string name; // of the class
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

/// Has Graphviz's `dot` read it. Throws std::runtime_error, naming the file and the cause.
Drawing readDrawing(const std::filesystem::path &path);

} // namespace allele::criteria
