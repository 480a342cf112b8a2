package io.tidemark.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A good pipeline file, and edits of it. */
final class Samples {
  static final String GOOD =
      """
      name: sales
      source:
        url: jdbc:sqlserver://oltp;databaseName=Sales
        username: reader
        password-env: SOURCE_PASSWORD
      warehouse:
        url: jdbc:postgresql://dw/facts
      facts:
        - table: fact.Sales
          from: dbo.Lines
          where: Qty > 0
          dimensions: [ProductID, Région]
          measures:
            - Revenue: Qty * Price
          join:
            - from: dbo.Orders
              key: OrderID
              dimensions: [SellerID]
      tuning:
        readers: 3
      """;

  private Samples() {}

  /**
   * Replaces lines, given as "4" or "8-18". A ¶ in the replacement starts a new line, indented like
   * the first.
   */
  static String edit(String lines, String replacement) {
    String[] range = lines.split("-", -1);
    int first = Integer.parseInt(range[0]);
    int last = Integer.parseInt(range[range.length - 1]);
    List<String> text = new ArrayList<>(GOOD.lines().toList());
    String indent = text.get(first - 1).replaceFirst("\\S.*", "");
    text.subList(first - 1, last).clear();
    text.add(first - 1, (indent + replacement).replace("¶", "\n" + indent));
    String edited = String.join("\n", text) + "\n";
    assertThat(edited).isNotEqualTo(GOOD);
    return edited;
  }

  static FeedConfig read(Path folder, String text) throws IOException {
    return PipelineFile.read(Files.writeString(folder.resolve("pipeline.yaml"), text)).first();
  }
}
