package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.model.Collation;
import io.tidemark.model.SqlType;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.sql.Query;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the compiler asks of the source. */
public interface SourceSchema {
  /** {@code name} is as the query spells it. */
  record Table(TableName name, List<Column> columns) {}

  record Column(String name, SqlType type, boolean nullable) {}

  /**
   * The database's collation, which literals have. Null if texts are compared by their characters.
   */
  @Nullable Collation defaultCollation();

  /** The name of its time zone, if it tells that. */
  Optional<String> timeZone();

  /** Whether its clock may be in this zone, by the offset that it has now. */
  boolean mayBeIn(String zone);

  /**
   * Whether a view has exactly these columns. A view with a star keeps the columns that its tables
   * had when it was created.
   */
  boolean viewHas(TableName view, List<String> columns);

  /** Why no fact can use a column of one of the older large types. */
  static String unrecorded(String column, String type) {
    return "CDC does not record the old value of %s, whose type is %s. Change it to a (max) type."
        .formatted(column, type);
  }

  /** Throws {@link io.tidemark.sql.Refused} if the name starts with another database. */
  Query.Table requireOwn(Query.Table named);

  /** Throws {@link io.tidemark.sql.Refused} if the source has no such table. */
  Table table(Query.Table named);

  /**
   * The type that the source gives the value, which overrules the compiler's own rules. Empty for a
   * type that can be neither key nor measure.
   *
   * @throws io.tidemark.sql.Refused if the source cannot evaluate the value
   */
  Optional<ValueType> typeOf(Table table, Expr value);
}
