package io.tidemark.warehouse.dialect;

import io.tidemark.ir.InputDefinition;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.StagingTable;
import java.util.List;

/**
 * A value that the warehouse would refuse or change when it is staged. The message never quotes it.
 */
public final class UnstorableValue extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String column;

  /** {@code fault} follows the column's name in a sentence, and says what to do. */
  UnstorableValue(Column column, String fault) {
    super(fault);
    this.column = column.name();
  }

  /** The error for the user, which names the column as the pipeline file does. */
  public TidemarkException in(InputDefinition input) {
    List<InputDefinition.Field> fields = column.startsWith("k") ? input.keys() : input.measures();
    String entry = fields.get(Integer.parseInt(column.substring(1))).name();
    return of("%s, from %s,".formatted(entry, input.source()));
  }

  /** For a staging table that belongs to no fact. */
  public TidemarkException in(StagingTable staging) {
    return of("The column %s of %s".formatted(column, staging.name()));
  }

  private TidemarkException of(String place) {
    return new TidemarkException(ErrorCode.VALUE_OVERFLOW, place + " " + getMessage(), this);
  }
}
