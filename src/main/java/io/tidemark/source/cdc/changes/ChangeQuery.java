package io.tidemark.source.cdc.changes;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.InstanceRange;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.CaptureInstance.CapturedColumn;
import io.tidemark.source.cdc.ChangeTable;
import io.tidemark.source.cdc.RowKey;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Streams a table's changes. The caller tests for a gap afterwards.
 *
 * @param ranges in the order of the log
 * @param withAuthors whether the source has a {@link ChangeContext}
 * @param wanted takes a column's name. The others are not even selected.
 */
public record ChangeQuery(
    SourceTable table, List<InstanceRange> ranges, boolean withAuthors, Predicate<String> wanted) {
  /** Few where a single value can fill megabytes. */
  private static final int LARGE_ROWS_PER_FETCH = 16;

  private static final int ROWS_PER_FETCH = 2000;

  /** With all columns. */
  public ChangeQuery(SourceTable table, List<InstanceRange> ranges, boolean withAuthors) {
    this(table, ranges, withAuthors, column -> true);
  }

  /**
   * A column that one of the ranges captures. Its source is null once it has been dropped.
   *
   * @param unfilled whether CDC is known to record NULL for the default of its older rows
   */
  record Column(int id, String name, @Nullable SourceColumn source, boolean unfilled) {
    /** A dropped column's name may have been used again. */
    private String alias() {
      return source == null ? "__$dropped" + id : source.name();
    }
  }

  /** Every change, in the order in which they were made. */
  public void all(Sql sql, Consumer<Change> out) throws SQLException {
    read(sql, "0", "", (change, row) -> out.accept(change));
  }

  /**
   * One change for each row that existed before the ranges or exists after them, in the order of
   * their last commits. The source brings each row's changes together, as it compares keys.
   */
  public void net(Sql sql, Consumer<Change> out) throws SQLException {
    String key = rowKey(sql.dialect()).list();
    NetChanges net = new NetChanges(columns().stream().map(Column::name).toList(), out);
    read(
        sql,
        "DENSE_RANK() OVER (ORDER BY %s)".formatted(key),
        "FIRST_VALUE(__$start_lsn) OVER (PARTITION BY %s ORDER BY __$start_lsn DESC), __$row, "
            .formatted(key),
        net);
    net.finish();
  }

  private RowKey rowKey(Dialect dialect) {
    CaptureInstance last = instances().get(ranges.size() - 1);
    return RowKey.of(dialect, table, last)
        .filter(key -> instances().stream().allMatch(instance -> instance.captures(key.columns())))
        .orElseThrow(
            () ->
                new TidemarkException(
                    ErrorCode.NO_ROW_KEY,
                    "The changes to %s cannot be netted. Leave out --net. %s"
                        .formatted(table.name(), last.whyNoKey(table.name()))));
  }

  private void read(Sql sql, String rowNumber, String orderFirst, ChangeDecoder.Handler out)
      throws SQLException {
    if (ranges.isEmpty()) {
      return;
    }
    Dialect dialect = sql.dialect();
    List<Column> columns = columns();
    String changes =
        IntStream.range(0, ranges.size())
            .mapToObj(range -> select(dialect, range, columns))
            .collect(joining(" UNION ALL "));
    String query =
        """
        SELECT __$start_lsn, __$seqval, __$operation, __$update_mask, __$range, %s AS __$row,
               __$time, %s, %s
        FROM (%s) c
        LEFT JOIN (SELECT start_lsn AS __$commit, tran_end_time AS __$time
                   FROM cdc.lsn_time_mapping) m ON __$commit = __$start_lsn
        %s ORDER BY %s%s\
        """
            .formatted(
                rowNumber,
                withAuthors ? ChangeContext.COLUMNS : "NULL, NULL, NULL",
                columns.stream().map(each -> dialect.quote(each.alias())).collect(joining(", ")),
                changes,
                withAuthors ? ChangeContext.JOIN : "",
                orderFirst,
                ChangeTable.ORDER);
    boolean large =
        columns.stream()
            .map(Column::source)
            .anyMatch(source -> source == null || source.isMax() || source.isLegacyLargeObject());
    ChangeDecoder decoder = new ChangeDecoder(instances(), columns, out);
    sql.stream(
        large ? LARGE_ROWS_PER_FETCH : ROWS_PER_FETCH,
        query,
        decoder,
        ranges.stream().flatMap(range -> Stream.of(range.first(), range.last())).toArray());
    decoder.finish();
  }

  private String select(Dialect dialect, int range, List<Column> columns) {
    CaptureInstance instance = instances().get(range);
    StringJoiner select =
        new StringJoiner(", ")
            .add(ChangeTable.ORDER)
            .add("__$update_mask")
            .add(range + " AS __$range");
    for (Column column : columns) {
      String value = find(instance, column).map(own -> dialect.quote(own.name())).orElse("NULL");
      select.add(value + " AS " + dialect.quote(column.alias()));
    }
    return "SELECT %s FROM %s WHERE __$start_lsn >= ? AND __$start_lsn <= ?"
        .formatted(select, dialect.quote(instance.changeTable()));
  }

  static Optional<CapturedColumn> find(CaptureInstance instance, Column column) {
    return instance.columns().stream().filter(own -> own.id() == column.id()).findFirst();
  }

  /** Without computed columns, for which CDC records only NULL. */
  private List<Column> columns() {
    Map<Integer, Column> byId = new TreeMap<>();
    for (CaptureInstance instance : instances()) {
      for (CapturedColumn captured : instance.columns()) {
        SourceColumn source =
            table.columns().stream()
                .filter(own -> own.id() == captured.id())
                .findAny()
                .orElse(null);
        if ((source == null || !source.computed()) && wanted.test(captured.name())) {
          boolean unfilled =
              !table.blindSpots().unfilledIsGuess()
                  && table.blindSpots().unfilled().contains(captured.id());
          byId.put(captured.id(), new Column(captured.id(), captured.name(), source, unfilled));
        }
      }
    }
    return List.copyOf(byId.values());
  }

  /** One for each range. */
  private List<CaptureInstance> instances() {
    return ranges.stream().map(range -> table.instanceAmong(List.of(range.instance()))).toList();
  }
}
