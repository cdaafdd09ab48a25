// The dependency graph that the ranker learns from.
#pragma once

#include "runtime/model/Table.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace allele::model {

enum class VertexId : std::uint32_t {};

/// The published method knows the first four kinds of vertex, and the first four of edge. A Word is a short
/// string literal, such as the key of a setting.
enum class VertexKind : std::uint8_t { Class, Method, Field, Global, Parameter, Result, Condition, Word };
enum class EdgeKind : std::uint8_t {
  HasMethod,
  HasField,
  Calls, // also from a virtual method to each that overrides it
  Accesses,
  Declares, // from a Method to its Parameters, its Result and its Conditions
  Flows,    // the value of `from` goes into that of `to`; a pointer stands for what it points at too
  Controls, // from a Condition to a Condition, a call or a write that runs on only one of its sides
  Inherits, // from a Class to its base
  Contains, // from a Field to the Class of what it holds or points at
  Observed, // the search changed `from` while it watched the distance of the Condition `to`
};

struct Vertex {
  VertexKind kind = VertexKind::Method;
  /// Equal in two units exactly when they mean the same thing. A Method's is its Function::key.
  std::string key;
  std::string name; // qualified: "Printer::coverOpen_", "Printer::print(pages)"; a Condition's or Word's text
  std::string file; // empty where a unit only refers to it
  std::uint32_t line = 0;
  /// A test can call, pass or assign it. Units do not know that; the search works it out.
  bool isLever = false;

  bool isState() const { return kind == VertexKind::Field || kind == VertexKind::Global; }
  bool isVariable() const { return isState() || (kind == VertexKind::Parameter && isLever); }
};

struct Edge {
  EdgeKind kind = EdgeKind::Calls;
  VertexId from = kNo<VertexId>;
  VertexId to = kNo<VertexId>;
  bool writes = false; // Accesses only: the method may change the variable
  // Observed only: how many changes there were, and how many of them moved the distance.
  std::uint32_t tries = 0;
  std::uint32_t moves = 0;
};

void serialize(auto &archive, Edge &edge) {
  archive(edge.kind, edge.from, edge.to, edge.writes, edge.tries, edge.moves);
}

struct Graph {
  Table<VertexId, Vertex> vertices;
  std::vector<Edge> edges;
};

/// Parameters are counted as in a Callable, the receiver first.
std::string parameterKey(std::string_view method, std::size_t index);
std::string resultKey(std::string_view method);
std::string conditionKey(std::string_view method, std::size_t index);

std::string_view nameOf(VertexKind kind);
std::string_view nameOf(EdgeKind kind);

/// Joins the graphs of several units: one vertex per key, and no edge twice.
Graph merge(const std::vector<const Graph *> &graphs);

std::string toJson(const Graph &graph);
/// Throws std::runtime_error, with the cause, if the text is not what toJson writes.
Graph graphFromJson(std::string_view text);

} // namespace allele::model
