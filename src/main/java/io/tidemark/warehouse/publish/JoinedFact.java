package io.tidemark.warehouse.publish;

import static java.util.stream.Collectors.joining;

import io.tidemark.model.FactDefinition;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.Query;
import io.tidemark.warehouse.dialect.StagingTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Derives the rows of a fact that joins tables. Each input's totals are kept in a hidden table:
 * lines with their measures, parents with a count.
 *
 * <p>A publish adds each input's changes under a new version number. The fact's change is then the
 * sum, over the inputs, of that input's changes joined to the earlier inputs as they are now and to
 * the later ones as they were before. Last, the changes are folded into the rows they supersede.
 */
public record JoinedFact(PublishSql sql, StoredFact fact, long version) {
  /**
   * The version of the next publish's changes. Each publish has two: this even one for its changes,
   * and the odd one after it for the totals that it nets from those changes and the older rows.
   */
  static long versionAfter(long publishes) {
    return 2 * (publishes + 1);
  }

  /** Appends what the staged changes do to the join. */
  long appendChanges(FactTable table, Map<StagingTable, Query> staged, long auditId)
      throws SQLException {
    sql.warehouse().preferIndexes(sql.sql(), true);
    List<StagingTable> changed = new ArrayList<>();
    for (StagingTable staging : tables()) {
      Query rows = staged.get(staging);
      if (rows != null && add(staging, rows, version) > 0) {
        changed.add(staging);
      }
    }
    long appended = 0;
    if (!changed.isEmpty()) {
      List<Query> changes =
          changed.stream().map(staging -> changeOf(tables().indexOf(staging))).toList();
      appended = table.append(sql, Query.join(" UNION ALL ", changes), auditId);
    }
    for (StagingTable staging : changed) {
      fold(staging);
    }
    sql.warehouse().preferIndexes(sql.sql(), false);
    return appended;
  }

  /** Replaces the hidden tables by the staged totals, and returns a query for their join. */
  Query replace(Map<StagingTable, Query> staged) throws SQLException {
    for (StagingTable staging : tables()) {
      sql.update(Query.of("DELETE FROM %s", staging.hiddenName()));
      Query rows = staged.get(staging);
      if (rows != null) {
        add(staging, rows, version);
      }
    }
    return Query.of("%s", join());
  }

  private long add(StagingTable staging, Query rows, long ofVersion) throws SQLException {
    return sql.update(
        Query.of(
            "INSERT INTO %s (%s, Version) %s",
            staging.hiddenName(),
            StagingTable.names(staging.columns()),
            Netted.select(staging.groups(), staging.measures(), ofVersion, rows)));
  }

  private Query changeOf(int input) {
    List<Query> versions = new ArrayList<>();
    versions.add(Query.of("i%s.Version = %s", input, version));
    for (int later = input + 1; later < tables().size(); later++) {
      versions.add(Query.of("i%s.Version < %s", later, version));
    }
    return Query.of("%s WHERE %s", join(), Query.join(" AND ", versions));
  }

  private String join() {
    StringJoiner select = new StringJoiner(", ");
    StringBuilder from = new StringBuilder(tables().get(0).hiddenName() + " i0");
    int dimension = 0;
    for (int i = 0; i < tables().size(); i++) {
      List<StagingTable.Column> keys = tables().get(i).keys();
      int joinKeys = fact.definition().inputs().get(i).joinKeys().size();
      for (StagingTable.Column key : keys.subList(joinKeys, keys.size())) {
        select.add("i" + i + "." + key.name() + " AS k" + dimension++);
      }
      if (i > 0) {
        from.append(" JOIN " + tables().get(i).hiddenName() + " i" + i + " ON " + matches(i));
      }
    }
    tables()
        .get(0)
        .measures()
        .forEach(measure -> select.add(timesParents(measure) + " AS " + measure.name()));
    return "SELECT " + select + " FROM " + from;
  }

  private String matches(int parent) {
    List<StagingTable.Column> ofLine = joinKeys(fact.definition(), tables(), 0, parent);
    List<StagingTable.Column> ofParent = joinKeys(fact.definition(), tables(), parent, parent);
    return IntStream.range(0, ofLine.size())
        .mapToObj(
            n -> "i0." + ofLine.get(n).name() + " = i" + parent + "." + ofParent.get(n).name())
        .collect(joining(" AND "));
  }

  /** The columns of {@code input} that join lines to {@code parent}. */
  public static List<StagingTable.Column> joinKeys(
      FactDefinition fact, List<StagingTable> tables, int input, int parent) {
    int offset = input == 0 ? fact.joinKeyOffset(parent) : 0;
    int count = fact.inputs().get(parent).joinKeys().size();
    return tables.get(input).keys().subList(offset, offset + count);
  }

  private String timesParents(StagingTable.Column measure) {
    String count =
        IntStream.range(1, tables().size()).mapToObj(i -> "i" + i + ".m0").collect(joining(" * "));
    return sql.warehouse().times("i0." + measure.name(), measure.type(), count);
  }

  /** Replaces the rows of each key that this publish has changed by their total. */
  private void fold(StagingTable staging) throws SQLException {
    Query hashes =
        Query.of(
            "SELECT n.KeyHash FROM %s n JOIN %s o ON o.KeyHash = n.KeyHash AND o.Version < %s WHERE"
                + " n.Version = %s",
            staging.hiddenName(), staging.hiddenName(), version, version);
    Query superseded =
        Query.of(
            "%s WHERE Version <= %s AND KeyHash IN (%s)", staging.hiddenName(), version, hashes);
    add(staging, Query.of("SELECT * FROM %s", superseded), version + 1);
    sql.update(Query.of("DELETE FROM %s", superseded));
  }

  private List<StagingTable> tables() {
    return fact.stagingTables();
  }
}
