package io.tidemark.source.plan;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FactConfig.Entry;
import io.tidemark.config.FactConfig.Join;
import io.tidemark.config.FactConfig.JoinKey;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The keys of one join, as expressions whose values are equal in the warehouse exactly when the
 * columns are equal in the source.
 */
record JoinKeys(List<Entry> ofLine, List<Entry> ofParent) {
  private static final Set<String> INTEGERS = Set.of("tinyint", "smallint", "int", "bigint");
  private static final Set<String> DECIMALS = Set.of("decimal", "numeric", "money", "smallmoney");

  static JoinKeys of(
      FactConfig fact, Join join, SourceTable lines, SourceTable parent, Findings findings) {
    JoinKeys keys = new JoinKeys(new ArrayList<>(), new ArrayList<>());
    for (JoinKey key : join.keys()) {
      List<String> collations =
          Stream.of(lines.column(key.lineColumn()), parent.column(key.parentColumn()))
              .flatMap(column -> column.map(SourceColumn::collation).stream())
              .map(name -> name.toUpperCase(Locale.ROOT) + "_")
              .distinct()
              .toList();
      if (collations.size() > 1 || collations.stream().anyMatch(name -> name.contains("_AI_"))) {
        findings.problem(
            ErrorCode.BAD_PIPELINE,
            ("%s: the join key %s is text whose collation ignores accents or differs between the"
                 + " tables, so the warehouse cannot match it as the source does. Join on another"
                 + " key.")
                .formatted(fact.table(), key.lineColumn()));
      }
      boolean ignoresCase = collations.stream().anyMatch(name -> name.contains("_CI_"));
      String lineType = typeOf(lines, key.lineColumn());
      String parentType = typeOf(parent, key.parentColumn());
      keys.ofLine.add(entry(key.lineColumn(), ignoresCase, lineType, parentType));
      keys.ofParent.add(entry(key.parentColumn(), ignoresCase, parentType, lineType));
    }
    return keys;
  }

  private static String typeOf(SourceTable table, String column) {
    return table.column(column).map(SourceColumn::type).orElse("");
  }

  private static Entry entry(String column, boolean ignoresCase, String type, String otherType) {
    Expression plain = Expression.column(column);
    // An integer that joins a decimal is cast to one. Equal keys are then equal Java values too,
    // and the warehouse can use either side's index.
    if (INTEGERS.contains(type) && DECIMALS.contains(otherType)) {
      return new Entry(column, new Expression("CAST(" + plain.text() + " AS decimal(19,0))"));
    }
    return new Entry(column, ignoresCase ? new Expression("UPPER(" + plain.text() + ")") : plain);
  }

  static void requireComparable(FactDefinition fact, Findings findings) {
    List<Field> ofLine = fact.inputs().get(0).joinKeys();
    List<Field> ofParents =
        fact.inputs().stream().skip(1).flatMap(input -> input.joinKeys().stream()).toList();
    for (int i = 0; i < ofLine.size(); i++) {
      Field line = ofLine.get(i);
      Field parent = ofParents.get(i);
      if (line.type().kind() != parent.type().kind()) {
        findings.problem(
            ErrorCode.BAD_PIPELINE,
            "%s: the join compares %s, which is %s, with %s, which is %s. Join on columns of one kind of type."
                .formatted(fact.table(), line.name(), line.type(), parent.name(), parent.type()));
      }
    }
  }
}
