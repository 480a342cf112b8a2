package io.tidemark.config;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.sql.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/**
 * Turns a file into YAML nodes. The parser's messages quote the file, which may hold a password, so
 * they are never shown or kept as a cause.
 */
final class YamlFile {
  static final String BRACKET_TRAP =
      "YAML reads an unquoted [ as the start of a list. Put the whole value in quotes, like"
          + " \"[Order Details]\".";

  private static final String BACKSLASH =
      "A backslash in double quotes starts an escape. Use single quotes.";

  private static final int MAX_BYTES = 1024 * 1024;
  private static final int MAX_DEPTH = 20;
  private static final int MAX_ALIASES = 50;

  /** A bracketed name that starts a value and has more after it, or that is inside a [list]. */
  private static final Pattern BRACKETED_NAME =
      Pattern.compile("(?:[:-]\\s+|^\\s*)\\[[^\\[\\]]*+(?:\\[|\\]\\s*+[^\\s#,}])");

  /** Text copied from a web page has these, and YAML takes them for part of a key. */
  private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^[ -]*+(?:[\\w-]++:)?\\xA0");

  private YamlFile() {}

  static YamlValue read(Path file, Path copy) {
    return parse(file, text(file, copy));
  }

  static YamlValue parse(Path file, String text) {
    Matcher space = NO_BREAK_SPACE.matcher(text);
    if (space.find()) {
      throw refusal(
          file,
          lineAt(text, space.start()),
          "This line has a no-break space (U+00A0). Retype its spaces.");
    }
    List<Node> documents = documents(file, text);
    if (documents.isEmpty()) {
      throw refusal(file, 1, "The file is empty. It needs name, source, warehouse and facts.");
    }
    if (documents.size() > 1) {
      throw refusal(
          file,
          documents.get(1).getStartMark().getLine() + 1,
          "A second YAML document starts here. Remove the --- above it, or give each pipeline its"
              + " own file.");
    }
    checkNodes(file, documents.get(0));
    return new YamlValue(file, documents.get(0), "The file");
  }

  private static void checkNodes(Path file, Node document) {
    Deque<Node> unseen = new ArrayDeque<>(List.of(document));
    long size = 0;
    while (!unseen.isEmpty()) {
      Node node = unseen.pop();
      if (node instanceof ScalarNode scalar) {
        size += scalar.getValue().length();
        requireStraightQuotes(file, scalar);
      } else if (node instanceof SequenceNode list) {
        size += list.getValue().size();
        unseen.addAll(list.getValue());
      } else if (node instanceof MappingNode mapping) {
        size += mapping.getValue().size();
        mapping
            .getValue()
            .forEach(pair -> unseen.addAll(List.of(pair.getKeyNode(), pair.getValueNode())));
      }
      // The parser limits only the aliases of lists and mappings, and none by their size.
      if (size > MAX_BYTES) {
        throw refusal(
            file, "With its aliases written out, the file is larger than 1 MiB. Use fewer.");
      }
    }
  }

  private static void requireStraightQuotes(Path file, ScalarNode scalar) {
    if (scalar.isPlain() && Names.CURLY_QUOTE.matcher(scalar.getValue()).lookingAt()) {
      throw refusal(
          file,
          scalar.getStartMark().getLine() + 1,
          "YAML takes the curly quote %s for a part of the text. Retype it and its pair as straight quotes."
              .formatted(scalar.getValue().charAt(0)));
    }
  }

  static TidemarkException refusal(Path file, int line, String message) {
    return new TidemarkException(ErrorCode.BAD_PIPELINE, file + ", line " + line + ": " + message);
  }

  private static TidemarkException refusal(Path file, String message) {
    return new TidemarkException(ErrorCode.BAD_PIPELINE, file + ": " + message);
  }

  private static String text(Path file, Path copy) {
    try (InputStream in = Files.newInputStream(copy)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw refusal(
            file, "The file is larger than 1 MiB. Check that --pipeline names a pipeline file.");
      }
      return decode(file, bytes);
    } catch (NoSuchFileException e) {
      throw refusal(file, "There is no such file. Name the pipeline file with --pipeline FILE.");
    } catch (AccessDeniedException e) {
      throw refusal(file, "Permission to read the file is denied. Give this user read access.");
    } catch (IOException e) {
      throw refusal(
          file,
          "It cannot be read ("
              + e.getMessage()
              + "). Name the pipeline file with --pipeline FILE.");
    }
  }

  static String decode(Path file, byte[] bytes) {
    try {
      return SavedText.decode(bytes, file.toString());
    } catch (CharacterCodingException e) {
      throw refusal(file, "This is not text in a known encoding. Save the file as UTF-8.");
    }
  }

  private static List<Node> documents(Path file, String text) {
    LoaderOptions limits = new LoaderOptions();
    limits.setCodePointLimit(MAX_BYTES);
    limits.setNestingDepthLimit(MAX_DEPTH);
    limits.setMaxAliasesForCollections(MAX_ALIASES);
    try {
      Iterable<Node> all = new Yaml(limits).composeAll(new StringReader(text));
      return StreamSupport.stream(all.spliterator(), false)
          .filter(node -> !node.getTag().equals(Tag.NULL))
          .toList();
    } catch (MarkedYAMLException e) {
      throw syntaxError(file, text, e);
    } catch (ReaderException e) {
      throw refusal(
          file,
          lineOf(text, e.getCodePoint()),
          "YAML does not allow the control character U+%04X. Remove it, and save the file as UTF-8."
              .formatted(e.getCodePoint()));
    } catch (NumberFormatException e) {
      // The parser lets this out for an escape such as "\\UFFFFFFFF", which is beyond Unicode.
      throw refusal(file, lineAt(text, text.indexOf("\\U")), BACKSLASH);
    } catch (YAMLException e) {
      throw refusal(
          file,
          "The file nests more than %d deep or uses more than %d aliases. Write it out plainly."
              .formatted(MAX_DEPTH, MAX_ALIASES));
    }
  }

  private static TidemarkException syntaxError(Path file, String text, MarkedYAMLException e) {
    String context = Objects.toString(e.getContext(), "");
    String problem = Objects.toString(e.getProblem(), "");
    // An unfinished key, quote or list is noticed only later, so its start is the better place.
    boolean unfinished = context.matches(".*(simple key|quoted scalar|flow sequence|flow mapping)");
    Mark mark = unfinished && e.getContextMark() != null ? e.getContextMark() : e.getProblemMark();
    String line = text.lines().skip(mark.getLine()).findFirst().orElse("");
    return refusal(
        file, mark.getLine() + 1, "This is not valid YAML. " + advice(context, problem, line));
  }

  private static String advice(String context, String problem, String line) {
    if (problem.contains("(TAB)")) {
      return "It has a tab. Indent with spaces.";
    } else if (line.startsWith("```")) {
      return "It is a Markdown code fence. Remove the lines of backticks.";
    } else if (BRACKETED_NAME.matcher(line).find()) {
      return BRACKET_TRAP;
    } else if (problem.contains("escape")) {
      return BACKSLASH;
    } else if (context.contains("quoted scalar")) {
      return "A quote is never closed. Close it.";
    } else if (context.contains("flow")) {
      return "A [ or { is never closed, or a comma is missing. Close it, or write one `- entry` per"
          + " line.";
    } else if (context.contains("simple key")) {
      return "A key needs a colon and a space after it. Write `key: value`.";
    } else if (problem.contains("alias")) {
      return "A * starts an alias, and no anchor has that name. Put the value in quotes.";
    }
    return "Check that the line is indented like its neighbours, and that the key above ends in a"
        + " colon. If a value has `: ` in it, or starts with a quote or a sign, put all of"
        + " it in double quotes.";
  }

  private static int lineOf(String text, int codePoint) {
    return lineAt(text, text.indexOf(codePoint));
  }

  private static int lineAt(String text, int index) {
    return (int) Math.max(1, text.substring(0, index + 1).lines().count());
  }
}
