package io.tidemark.warehouse.dialect;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.FactDefinition;
import io.tidemark.model.InputDefinition;
import io.tidemark.model.Printable;
import io.tidemark.model.TidemarkException;
import java.util.List;
import java.util.Map;

/** A key has a NUL character, which no text of PostgreSQL can hold. */
public final class UnstorableText extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int CHARACTERS_SHOWN = 100;

  private final int key;
  private final String text;

  /** Takes the key's place among those of its input. */
  UnstorableText(int key, String text) {
    this.key = key;
    this.text = text.substring(0, Math.min(text.length(), CHARACTERS_SHOWN));
  }

  /** Names the fact and the entry that the key belongs to. */
  public TidemarkException explain(
      StagingTable staging, Map<FactDefinition, List<StagingTable>> facts) {
    String place = staging.name().toString();
    for (Map.Entry<FactDefinition, List<StagingTable>> fact : facts.entrySet()) {
      if (fact.getValue().contains(staging)) {
        InputDefinition input = fact.getKey().inputs().get(fact.getValue().indexOf(staging));
        place =
            "%s: %s, from %s,"
                .formatted(fact.getKey().table(), input.keys().get(key).name(), input.source());
      }
    }
    return new TidemarkException(
        ErrorCode.VALUE_OVERFLOW,
        "%s has a NUL character in \"%s\", and PostgreSQL cannot store one. Nothing was written. Correct the source row, then run `tidemark resync` and start the job."
            .formatted(place, Printable.of(text)),
        this);
  }
}
