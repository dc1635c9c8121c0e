#pragma once

#include <type_traits>

namespace glyphsift {

template <typename Signature>
class FunctionRef;

/// A callable parameter that, unlike std::function, never allocates. It borrows the callable, so
/// it must not outlive the call that it was made for.
template <typename Result, typename... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <typename Callable, typename = std::enable_if_t<std::is_class_v<Callable>>>
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(erased))(static_cast<Arguments&&>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const {
    return call_(callable_, static_cast<Arguments&&>(arguments)...);
  }

 private:
  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace glyphsift
