#include "runtime/model/Graph.h"

#include <gmock/gmock.h>

namespace allele::model {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Graph readerOfCounter(const std::string &counterFile, bool writes) {
  Graph graph;
  const VertexId counter = graph.vertices.add({VertexKind::Global, "counter", "counter", counterFile, 3});
  const VertexId next = graph.vertices.add({VertexKind::Method, "_Z4nextv", "next", "/a.h", 7});
  graph.edges.push_back({EdgeKind::Accesses, next, counter, writes});
  return graph;
}

TEST(Graph, MergesEqualKeysAndKeepsTheDefinitionAndTheWrite) {
  const Graph user = readerOfCounter("", false);
  Graph owner = readerOfCounter("/a.c", true);
  owner.edges.push_back({EdgeKind::Calls, owner.vertices.add({.key = "main", .name = "main"}), VertexId{1}});

  const Graph merged = merge({&user, &owner, &user});

  ASSERT_EQ(merged.vertices.size(), 3);
  EXPECT_EQ(merged.vertices[VertexId{0}].file, "/a.c");
  ASSERT_EQ(merged.edges.size(), 2);
  EXPECT_TRUE(merged.edges[0].writes);
  EXPECT_EQ(merged.vertices[merged.edges[1].from].name, "main");
}

TEST(Graph, ReadsTheJsonThatItWrites) {
  const std::string text = toJson(readerOfCounter("/é \"x\".c", true));
  EXPECT_THAT(text, HasSubstr(R"({"kind":"ACCESSES","from":1,"to":0,"writes":true})"));
  EXPECT_EQ(toJson(graphFromJson(text)), text);
  EXPECT_TRUE(graphFromJson(toJson({})).vertices.empty());
}

TEST(Graph, ReplacesInvalidUtf8) {
  EXPECT_EQ(graphFromJson(toJson(readerOfCounter("/\xE9.c", false))).vertices[VertexId{0}].file, "/\uFFFD.c");
}

TEST(Graph, NamesWhatIsWrongWithOtherText) {
  const auto refuses = [](const char *text, const char *cause) {
    EXPECT_THAT([&] { graphFromJson(text); }, ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  };
  refuses("{", "parse error");
  refuses(R"({"version":2})", "version 2");
  refuses(R"({"version":1,"nodes":[{"id":0,"kind":"enum"}]})", "unknown kind 'enum'");
  refuses(R"({"version":1,"nodes":[],"edges":[{"kind":"CALLS","from":0,"to":0}]})", "node 0, which does not");
}

} // namespace
} // namespace allele::model
