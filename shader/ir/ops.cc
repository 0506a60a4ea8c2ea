#include "shader/ir/ops.h"

#include <type_traits>

#include "shader/ir/scalar.h"

namespace softshade::ir {
namespace {

template <class T>
constexpr Type kTypeOf = std::is_same_v<T, float>  ? Type::kFloat
                         : std::is_same_v<T, bool> ? Type::kBool
                                                   : Type::kInt;

template <auto kFunction, class Result, class Operand, class... More>
constexpr OpInfo Describe(Result (* /*signature*/)(Operand, More...), std::string_view name,
                          int cost, std::string_view spelling) {
  const auto apply = [](uint32_t* out, const uint32_t* a, [[maybe_unused]] const uint32_t* b,
                        int count) {
    for (int i = 0; i < count; ++i) {
      out[i] =
          scalar::Word(kFunction(scalar::FromWord<Operand>(a[i]), scalar::FromWord<More>(b[i])...));
    }
  };
  return {name, cost, spelling, 1 + sizeof...(More), kTypeOf<Result>, kTypeOf<Operand>, apply};
}

constexpr OpInfo kOps[] = {
#define SOFTSHADE_LANE(name, cost, spelling) \
  Describe<scalar::name>(scalar::name, #name, cost, spelling),
#define SOFTSHADE_OTHER(name, cost, meaning) {#name, cost, ""},
    SOFTSHADE_LANE_OPS(SOFTSHADE_LANE) SOFTSHADE_OTHER_OPS(SOFTSHADE_OTHER)};

}  // namespace

const OpInfo& Info(Op op) { return kOps[static_cast<size_t>(op)]; }

}  // namespace softshade::ir
