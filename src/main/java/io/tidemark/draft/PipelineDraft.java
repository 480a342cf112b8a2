package io.tidemark.draft;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.Endpoint;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineFile;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.sql.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of a new pipeline file. The connections are as typed, and not yet checked. */
public record PipelineDraft(String name, Endpoint source, Endpoint warehouse) {
  private static final int NAME_BYTES = 100;
  private static final Pattern PLACE = Pattern.compile("(?s).*?, line (\\d+): (.*)");

  /** A pipeline's name for a table. It has no sign that a shell or the file would read. */
  public static String nameFor(TableName table) {
    String words = table.name().toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", " ");
    return words.isBlank() ? "facts" : Quoting.shortened(words, NAME_BYTES).replace(' ', '-');
  }

  /** Where a password is looked for if no place is named. */
  public static String usualVariable(String role) {
    return role.toUpperCase(Locale.ROOT) + "_PASSWORD";
  }

  /** The connections as any command would read them from the file, under the same guards. */
  public FeedConfig connections() {
    List<String> lines = head();
    lines.add("facts: [{table: fact.Rows, from: dbo.Rows, measures: [{Rows: 1}]}]");
    return read(lines);
  }

  /** The whole file, which has been read back. */
  public String with(StarDraft star) {
    List<String> lines = head();
    lines.add("facts:");
    for (FactDraft fact : star.facts()) {
      lines.add("  - table: " + Quoting.yaml(Names.tableInSql(fact.table())));
      if (fact.view() != null) {
        lines.add("    view: " + Quoting.yaml(Names.tableInSql(fact.view())));
        continue;
      } else if (fact.key().isEmpty()) {
        lines.add(
            "    # T-SQL; see docs/queries.md. Each table in it gets CDC, so remove the joins");
        lines.add(
            "    # that you do not need. After an edit, run `tidemark enable` and `tidemark"
                + " init`.");
      } else {
        lines.add(
            fact.key().stream()
                .map(name -> Quoting.yaml(Names.inSql(name)))
                .collect(joining(", ", "    key: [", "]")));
      }
      lines.add("    query: |");
      fact.query().forEach(line -> lines.add("      " + line));
    }
    read(lines);
    return String.join("\n", lines) + "\n";
  }

  private List<String> head() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "# A first draft by `tidemark new`, yours to edit. docs/pipeline-file.md has every key.");
    lines.add("name: " + Quoting.yaml(name));
    for (Endpoint endpoint : List.of(source, warehouse)) {
      lines.add(endpoint.role() + ":");
      lines.add("  url: " + Quoting.yaml(endpoint.url()));
      if (endpoint.username() != null) {
        lines.add("  username: " + Quoting.yaml(endpoint.username()));
      }
      if (endpoint.passwordEnv() != null) {
        lines.add("  password-env: " + Quoting.yaml(endpoint.passwordEnv()));
      } else if (endpoint.passwordFile() != null) {
        lines.add("  password-file: " + Quoting.yaml(endpoint.passwordFile()));
      } else {
        lines.add("  # password-env: " + usualVariable(endpoint.role()));
      }
    }
    return lines;
  }

  private static FeedConfig read(List<String> lines) {
    try {
      return PipelineFile.parse(Path.of("pipeline.yaml"), String.join("\n", lines)).first();
    } catch (TidemarkException e) {
      throw placed(e, lines);
    }
  }

  /** Rewords a refusal to name the file's section, since the user has never seen its lines. */
  private static TidemarkException placed(TidemarkException refusal, List<String> lines) {
    Matcher place = PLACE.matcher(refusal.detail());
    if (!place.matches()) {
      return refusal;
    }
    int at = Math.min(Integer.parseInt(place.group(1)), lines.size()) - 1;
    while (lines.get(at).startsWith(" ")) {
      at--;
    }
    return new TidemarkException(
        refusal.code(),
        "No file was written, because its `%s` would be refused. %s"
            .formatted(lines.get(at).split(":", 2)[0], place.group(2)));
  }
}
