package io.tidemark.config;

import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads {@code source} and {@code warehouse}. Any value may be a misplaced secret, so none is
 * shown.
 */
final class EndpointReader {
  static final List<String> KEYS = List.of("url", "username", "password-env", "password-file");
  static final String PASSWORD_FIX =
      "Name an environment variable with `password-env`, or a file with `password-file`.";

  private static final Pattern VARIABLE = Pattern.compile(Variables.NAME);

  private final Variables variables;

  EndpointReader(Variables variables) {
    this.variables = variables;
  }

  Endpoint read(String role, Section section) {
    Optional<YamlValue> variable = section.optional("password-env");
    Optional<YamlValue> file = section.optional("password-file");
    if (variable.isPresent() && file.isPresent()) {
      throw file.get()
          .refuse("`" + role + "` has both `password-env` and `password-file`. Keep one.");
    }
    return new Endpoint(
        role,
        section.required("url").as(text -> JdbcUrl.check(variables.fill(text))),
        section.optional("username").map(this::username).orElse(null),
        variable.map(EndpointReader::variable).orElse(null),
        file.map(EndpointReader::path).orElse(null));
  }

  private String username(YamlValue value) {
    String username = value.as(variables::fill);
    if (value.isFolded()) {
      throw value.refuse("`username` runs on into the next line. Indent that line like this one.");
    }
    return username;
  }

  private static String variable(YamlValue value) {
    if (!VARIABLE.matcher(value.text()).matches()) {
      throw value.refuse(
          "`password-env` takes the name of an environment variable, not its value. Write it like"
              + " SOURCE_PASSWORD, without a $.");
    }
    return value.text();
  }

  private static String path(YamlValue value) {
    if (value.text().startsWith("~/")) {
      throw value.refuse(
          "`password-file` starts with ~, which only a shell expands. Write the full path.");
    }
    try {
      return value.file().toAbsolutePath().resolveSibling(value.text()).toString();
    } catch (InvalidPathException e) {
      throw value.refuse(
          "`password-file` is not a path on this system. Use plain characters in it.");
    }
  }
}
