// The dependency graph that the ranker learns from.
#pragma once

#include "runtime/model/Table.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace allele::model {

enum class VertexId : std::uint32_t {};

enum class VertexKind : std::uint8_t { Class, Method, Field, Global };
enum class EdgeKind : std::uint8_t { HasMethod, HasField, Calls, Accesses };

struct Vertex {
  VertexKind kind = VertexKind::Method;
  /// Equal in two units exactly when they mean the same thing. A Method's is its Function::key.
  std::string key;
  std::string name; // qualified: "Printer::coverOpen_"
  std::string file; // empty where a unit only refers to it
  std::uint32_t line = 0;

  bool isVariable() const { return kind == VertexKind::Field || kind == VertexKind::Global; }
};

struct Edge {
  EdgeKind kind = EdgeKind::Calls;
  VertexId from = kNo<VertexId>;
  VertexId to = kNo<VertexId>;
  bool writes = false; // Accesses only: the method may change the variable
};

struct Graph {
  Table<VertexId, Vertex> vertices;
  std::vector<Edge> edges;
};

/// Joins the graphs of several units: one vertex per key, and no edge twice.
Graph merge(const std::vector<const Graph *> &graphs);

std::string toJson(const Graph &graph);
/// Throws std::runtime_error, with the cause, if the text is not what toJson writes.
Graph graphFromJson(std::string_view text);

} // namespace allele::model
