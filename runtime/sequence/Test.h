// A test: a typed sequence of calls over a graph of values.
//
// Nodes are evaluated on first use, operands from left to right before their user, and at most once. So any
// order of steps is valid, and mutation only ever appends. Every node stands for an object in memory. A
// pointer parameter, field or element receives the address of its operand's object, a reference binds to it,
// and anything else copies it, or moves from it if it cannot be copied or the parameter is an rvalue
// reference. The object of a call that returns a pointer or a reference is what that points at.
#pragma once

#include "runtime/model/Interface.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace allele::sequence {

enum class NodeId : std::uint16_t {};

/// A scalar's bytes as they lie in memory, padded with zeroes.
using Bits = unsigned __int128;

enum class NodeKind : std::uint8_t {
  Scalar,    // of `type`, in `bits`
  Null,      // `type` is what the pointer would point at
  Buffer,    // an array of scalars of `type`, in the test's bytes. For `void *`, `type` is Void: plain bytes.
  List,      // an array of `type`, with an operand per element; an unset operand is zeroes
  Aggregate, // a Struct, with an operand per field, stored in order over zeroes; unset ones are left alone
  Container, // a Text or a Sequence; its one operand is a Buffer or a List that nothing else uses
  End,       // the address just past the elements of its one operand, a Buffer or a List
  Output,    // what a call left in a pointer: operands are the Call, and the one-element List passed to it
  Call,      // of `callable`, with an operand per parameter; `type` is that of its object
};

struct Node {
  Bits bits = 0;
  model::TypeId type = model::kNo<model::TypeId>;
  model::CallableId callable = model::kNo<model::CallableId>;
  std::uint32_t first = 0; // where its operands, or a Buffer's bytes, start
  std::uint32_t size = 0;  // how many of them
  NodeKind kind = NodeKind::Scalar;
  /// Buffer: a zero element follows the bytes, as in a string literal.
  bool isTerminated = false;
  /// Scalar: it is the length of an array, and follows it when that is resized.
  bool isLength = false;
  /// Changing it is what made this test worth keeping, so the search returns to it.
  bool isPromising = false;
};

struct Test {
  model::Table<NodeId, Node> nodes;
  std::vector<NodeId> operandPool;
  std::string bytePool;
  std::vector<NodeId> steps; // Call nodes
  /// The unit whose source the test includes; unset if public headers are enough.
  model::UnitId home = model::kNo<model::UnitId>;

  Node &operator[](NodeId id) { return nodes[id]; }
  const Node &operator[](NodeId id) const { return nodes[id]; }

  /// Adding to the test invalidates these views.
  std::span<NodeId> operands(NodeId id) {
    const Node &node = nodes[id];
    return node.kind == NodeKind::Buffer ? std::span<NodeId>()
                                         : std::span(operandPool).subspan(node.first, node.size);
  }
  std::span<const NodeId> operands(NodeId id) const { return const_cast<Test &>(*this).operands(id); }
  std::string_view bytes(NodeId id) const { return {bytePool.data() + nodes[id].first, nodes[id].size}; }

  auto stepAt(std::size_t position) { return steps.begin() + static_cast<std::ptrdiff_t>(position); }

  NodeId add(Node node, std::span<const NodeId> operands = {});
  /// Neither may be given a view into this test.
  void setOperands(NodeId id, std::span<const NodeId> operands);
  void setBytes(NodeId id, std::string_view bytes);
  void clear();
};

/// The same test with no unused node, its nodes in order of evaluation, and every Call listed as a step.
Test normalized(const Test &test);

} // namespace allele::sequence
