// To regenerate: build/softshade test golden/cases --update --prune
#include "golden/runner.h"
#include "shader/dialect/tokens.h"
#include "support/support.h"

namespace softshade::test {
namespace {

TEST(Goldens, AreExactOnBothEngines) {
  const Suite suite = FindSuite(Root() / "golden/cases");
  EXPECT_THAT(suite.stale, testing::IsEmpty());
  for (const EngineKind engine : {EngineKind::kRef, EngineKind::kSimd}) {
    const std::vector<Outcome> outcomes = RunSuite(suite, {.engine = {.engine = engine}});
    EXPECT_GE(outcomes.size(), 50);
    for (const Outcome& outcome : outcomes)
      EXPECT_EQ(outcome.status, Status::kPassed) << outcome.name << ": " << outcome.message;
  }
}

std::vector<std::string> MutationsOf(const dialect::Token& token) {
  if (token.kind == dialect::Token::Kind::kNumber)
    return {fmt::format("({} * 1.05 + 0.02)", token.text)};
  static const std::map<std::string, std::vector<std::string>> kSwaps = {
      {"+", {"-"}},
      {"-", {"+"}},
      {"*", {"/", "+"}},
      {"/", {"*"}},
      {"&&", {"||"}},
      {"min", {"max"}},
      {"max", {"min"}},
      {"all", {"any"}},
      {"sqrt", {""}},
      {"sign", {""}},
      {"fract", {""}},
      {"x", {"y"}},
      {"y", {"x"}},
      {"a", {"r"}},
      {"greaterThanEqual", {"greaterThan", "lessThan"}},
      {"lessThanEqual", {"lessThan", "greaterThan"}}};
  return kSwaps.contains(token.text) ? kSwaps.at(token.text) : std::vector<std::string>();
}

bool SomeGoldenFails(const Suite& suite, const effects::Effect& effect,
                     const dialect::Tokens& tokens) {
  std::string text;
  for (const dialect::Token& token : tokens) text += token.text + " ";
  Source mutant = *SourceFromText({"mutant", text});
  mutant.effect = &effect;
  return std::any_of(
      suite.tests.begin(), suite.tests.end(), [&](const softshade::Test& test) -> bool {
        if (test.job().layers.size() > 1 || test.job().layers[0].source != effect.name)
          return false;
        Scene scene(test.job(), {std::make_shared<Source>(mutant)}, Ref());
        return !Same(scene.Render(), ReadImage(test.pictures[0].golden));
      });
}

TEST(Goldens, CatchEachMutationOfTheEffects) {
  const Suite suite = FindSuite(Root() / "golden/cases");
  std::vector<std::string> survivors;
  int count = 0;
  for (const effects::Effect& effect : effects::AllEffects()) {
    const dialect::Tokens tokens = dialect::WithoutComments(dialect::Lex(effect.source, {0, 1}));
    ASSERT_FALSE(SomeGoldenFails(suite, effect, tokens)) << effect.name;
    for (size_t i = 0; i < tokens.size(); ++i) {
      for (const std::string& text : MutationsOf(tokens[i])) {
        dialect::Tokens mutated = tokens;
        mutated[i].text = text;
        ++count;
        if (!SomeGoldenFails(suite, effect, mutated))
          survivors.push_back(
              fmt::format("{}:{} {}", effect.name, tokens[i].origin.line, tokens[i].text));
      }
    }
  }
  fmt::print("{} mutants, {} survive\n", count, survivors.size());
  // These are uniforms' defaults, and the effects' drivers always set those uniforms.
  EXPECT_THAT(survivors,
              testing::ElementsAre("trampoline:4 0.4", "magnifier:4 1.0", "magnifier:5 0.0"));
}

}  // namespace
}  // namespace softshade::test
