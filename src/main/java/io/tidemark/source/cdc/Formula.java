package io.tidemark.source.cdc;

import io.tidemark.jdbc.Sql;
import io.tidemark.sql.Refused;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * The formula of a computed column. CDC records such a column as NULL, so its formula stands in.
 *
 * @param text as the source gives it, in its own SQL
 * @param columns those that it reads
 */
public record Formula(String text, List<SourceColumn> columns) {
  /**
   * Throws {@link Refused} if this login may not see the formula, or if it is not deterministic.
   */
  public static Formula of(Sql sql, SourceTable table, SourceColumn column) throws SQLException {
    String because = column.name() + " is a computed column, which CDC records as NULL, and ";
    String text =
        new Catalog(sql)
            .formula(table.objectId(), column)
            .orElseThrow(
                () ->
                    new Refused(
                        0,
                        because
                            + "this login may not see its formula. Grant it VIEW DEFINITION on "
                            + table.name()
                            + ", as `tidemark enable` does, or write the formula in its place."));
    try {
      List<String> names = SourceDialect.of(sql.dialect()).namesInFormula(text);
      return new Formula(
          text, names.stream().flatMap(name -> table.column(name).stream()).distinct().toList());
    } catch (Refused e) {
      throw new Refused(0, because + "its formula " + text + " cannot stand in. " + e.getMessage());
    }
  }

  /** Empty if the formula cannot be used. The planner reports the reason. */
  public static Optional<Formula> usable(Sql sql, SourceTable table, SourceColumn column)
      throws SQLException {
    try {
      return Optional.of(of(sql, table, column));
    } catch (Refused unusable) {
      return Optional.empty();
    }
  }
}
