package io.tidemark.config;

import io.tidemark.model.TidemarkException;
import io.tidemark.sql.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A value in the file, which knows its line. Scalars stay the text that was typed.
 *
 * @param label what messages call it, at the start of a sentence
 */
record YamlValue(Path file, Node node, String label) {

  TidemarkException refuse(String message) {
    return YamlFile.refusal(file, line(), message);
  }

  /** The file and line, for the start of a message. */
  String place() {
    return file + ", line " + line();
  }

  int line() {
    return node.getStartMark().getLine() + 1;
  }

  boolean isEmpty() {
    return node.getTag().equals(Tag.NULL);
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  boolean isMapping() {
    return node instanceof MappingNode;
  }

  /** Whether it is a list written as {@code [a, b]}. */
  boolean isInlineList() {
    return node instanceof SequenceNode list && list.getFlowStyle() == FlowStyle.FLOW;
  }

  /** Whether it has several lines, which YAML joins into one. */
  boolean isFolded() {
    return node instanceof ScalarNode scalar
        && scalar.getScalarStyle() != ScalarStyle.LITERAL
        && node.getEndMark().getLine() > node.getStartMark().getLine();
  }

  String text() {
    if (isInlineList()) {
      throw refuse(label + " must be one value, not a list. " + YamlFile.BRACKET_TRAP);
    }
    if (!(node instanceof ScalarNode scalar)) {
      throw refuse(
          label
              + " must be one value. Check the indentation, and put a value that has `: ` or starts"
              + " with { in quotes.");
    }
    // Otherwise `!Cancelled OR Paid` would silently lose its first word.
    if (!node.getTag().startsWith(Tag.PREFIX)) {
      throw refuse(label + " starts with !, which YAML reads as a tag. Put the value in quotes.");
    }
    String text = Names.trim(scalar.getValue());
    if (isEmpty() || text.isEmpty()) {
      throw refuse(label + " has no value. Give it one, or remove it.");
    }
    return text;
  }

  /**
   * Converts the text. An IllegalArgumentException from the parser becomes an error that names this
   * line.
   */
  <T> T as(Function<String, T> parser) {
    try {
      return parser.apply(text());
    } catch (IllegalArgumentException e) {
      throw refuse(label + ": " + e.getMessage());
    }
  }

  List<YamlValue> items() {
    if (isEmpty()) {
      return List.of();
    }
    if (!(node instanceof SequenceNode list)) {
      throw refuse(label + " must be a list. Start each entry on a line of its own, with `- `.");
    }
    return list.getValue().stream()
        .map(item -> new YamlValue(file, item, "An entry of " + label))
        .toList();
  }

  /** Keys and their values, in the file's order. */
  List<Map.Entry<YamlValue, YamlValue>> pairs() {
    if (isEmpty()) {
      return List.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw refuse(
          label
              + " must hold `key: value` lines. Put a space after each colon, and no `- ` before"
              + " the keys.");
    }
    return mapping.getValue().stream()
        .map(
            pair ->
                Map.entry(
                    new YamlValue(file, pair.getKeyNode(), "A key"),
                    new YamlValue(file, pair.getValueNode(), label)))
        .toList();
  }

  YamlValue called(String name) {
    return new YamlValue(file, node, "`" + name + "`");
  }
}
