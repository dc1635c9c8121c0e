// JSON values (RFC 8259), for the headers of tensor files, for pages and for --format json.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace glyphsift {

class Json {
 public:
  using Array = std::vector<Json>;
  using Member = std::pair<std::string, Json>;
  using Object = std::vector<Member>;  ///< In the order given.

  Json();
  Json(bool value);
  Json(const char* text);
  Json(std::string text);
  Json(std::string_view text);
  Json(Array items);
  Json(Object members);

  /// A float is written with the digits that a float needs, and no more.
  Json(float value);
  Json(double value);
  template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer>>>
  Json(Integer value) : Json(static_cast<double>(value)) {}

  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(Json other) noexcept;
  ~Json();

  static Json object(std::initializer_list<Member> members);

  /// An array of the items of a range, each passed through `convert` if given.
  template <typename Range, typename Convert>
  static Json array(const Range& range, Convert convert) {
    Array items;
    for (const auto& item : range) items.emplace_back(convert(item));
    return items;
  }
  template <typename Range>
  static Json array(const Range& range) {
    return Array(range.begin(), range.end());
  }

  /// Throws Error on anything but one well-formed value, nested at most 64 deep.
  static Json parse(std::string_view text);

  /// Compact text that is also safe inside an HTML <script> and on a terminal: <, >, & and control
  /// characters are escaped. A number that is not finite becomes null.
  std::string dump() const;

  // Each of these throws Error if the value is of another type.
  bool boolean() const;
  double number() const;
  std::size_t count() const;  ///< A whole number from 0 to 2^53.
  const std::string& string() const;
  const Array& items() const;
  const Object& members() const;
  std::vector<std::string> strings() const;

  /// The member named `key`. find() gives null for a missing one, and at() throws.
  const Json* find(std::string_view key) const;
  const Json& at(std::string_view key) const;

  /// Adds a member to an object, or replaces it.
  void set(std::string_view key, Json value);

 private:
  template <typename T>
  const T& expect(const char* type) const;
  void write(std::string& out) const;

  std::variant<std::monostate, bool, float, double, std::string, Array, Object> value_;
};

}  // namespace glyphsift
