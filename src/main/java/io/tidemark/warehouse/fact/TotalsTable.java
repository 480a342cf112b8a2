package io.tidemark.warehouse.fact;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.Sources;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.state.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** A fact's table with one row for each key, which {@code _Current} reads. */
public record TotalsTable(FactTable fact, TableShape shape, FactSettings settings) {
  /** This table as a {@link FactTable}, to use its SQL. */
  public FactTable asFact() {
    return fact.in(shape);
  }

  /**
   * Adds the fact's rows of one audit id.
   *
   * @param netted whether they are one for each key
   */
  void add(PublishSql sql, long auditId, boolean netted) throws SQLException {
    Fragment rows = Fragment.of("%s WHERE %s = %s", fact.rows(""), fact.auditId(), auditId);
    Fragment changes = netted ? rows : fact.netted(rows);
    new FactWriter(asFact(), sql).boundLocks(changes);
    sql.warehouse().preferIndexes(sql.sql(), !sql.bulk());
    add(sql, changes);
    sql.warehouse().preferIndexes(sql.sql(), false);
  }

  /** For a fact with a key: a row that has changed is updated where it is. */
  void replace(PublishSql sql, Fragment changes) throws SQLException {
    KeyMatch match = new KeyMatch(asFact());
    String table = shape.quoted();
    Fragment gained = KeyMatch.gained(changes);
    String values =
        fact.definition().dimensions().stream()
            .map(each -> shape.quoted(each.name()) + " = " + match.signed(each))
            .collect(joining(", "));
    sql.update(
        Fragment.of("UPDATE %s SET %s FROM %s WHERE %s", table, values, gained, match.sameKey()));

    List<String> select = new ArrayList<>(List.of(Column.names(fact.keys())));
    Optional.ofNullable(fact.owner().get(Sources.COLUMN)).ifPresent(select::add);
    select.add(Column.names(fact.measures()));
    version().ifPresent(select::add);
    sql.update(
        Fragment.of(
            "INSERT INTO %s (%s) SELECT %s FROM %s WHERE NOT EXISTS (SELECT 1 FROM %s WHERE %s)",
            table, columns(), String.join(", ", select), gained, table, match.sameKey()));
    // Deletes the rows whose keys are gone. A row that has only changed was overwritten above, and
    // so no longer matches.
    sql.update(sql.warehouse().deleteJoined(table, KeyMatch.lost(changes), match.sameRow()));
  }

  private void add(PublishSql sql, Fragment changes) throws SQLException {
    StringJoiner select = new StringJoiner(", ");
    fact.keys().forEach(key -> select.add(key.name()));
    if (fact.source() != null) {
      select.add(shape.dialect().literal(fact.source()));
    }
    StringJoiner sums = new StringJoiner(", ");
    StringJoiner zero = new StringJoiner(" AND ");
    List<Field> measures = fact.definition().measures();
    for (int i = 0; i < measures.size(); i++) {
      String own = column(measures.get(i));
      sums.add(
          "%s = CASE WHEN %s IS NULL THEN d.m%s ELSE %2$s + d.m%3$s END"
              .formatted(shape.quoted(measures.get(i).name()), own, i));
      zero.add(own + " = 0");
      select.add("m" + i);
    }
    version().ifPresent(select::add);
    String table = shape.quoted();
    String match = new TotalsMatch(asFact()).sameKey();
    Fragment from = Fragment.of("(%s) d", changes);
    long updated =
        sql.update(Fragment.of("UPDATE %s SET %s FROM %s WHERE %s", table, sums, from, match));
    sql.update(
        Fragment.of(
            "INSERT INTO %s (%s) SELECT %s FROM %s WHERE NOT EXISTS (SELECT 1 FROM %s WHERE %s)",
            table, columns(), select, from, table, match));
    if (updated > 0) {
      sql.update(sql.warehouse().deleteJoined(table, from, match + " AND " + zero));
    }
  }

  void refill(PublishSql sql) throws SQLException {
    new FactWriter(asFact(), sql)
        .boundLocks(
            Fragment.of(
                "%s UNION ALL SELECT 1 FROM (%s) t",
                asFact().ownWhere("1 = 1"), fact.totals("1 = 1", settings)));
    for (String statement : refill()) {
      sql.update(Fragment.of("%s", statement));
    }
    sql.warehouse().refreshStatistics(sql.sql(), shape.quoted());
  }

  /** The statements that make it equal the fact's sums. */
  public List<String> refill() {
    String totals = fact.totals("1 = 1", settings);
    return List.of(
        "DELETE FROM " + shape.quoted() + " WHERE " + asFact().own("1 = 1"),
        "INSERT INTO %s (%s) %s"
            .formatted(
                shape.quoted(),
                columns(),
                version()
                    .map(number -> "SELECT t.*, %s FROM (%s) t".formatted(number, totals))
                    .orElse(totals)));
  }

  /** How many keys differ from the fact's sums. One statement sees both at one publish. */
  public long countDiffering(Sql sql) throws SQLException {
    Fragment both = Fragment.of("%s UNION ALL %s", fact.rows(""), asFact().rows("-"));
    return sql.number(
        "SELECT %s FROM (%s) n".formatted(sql.dialect().countRows(), fact.netted(both).text()));
  }

  private String columns() {
    List<String> names =
        new ArrayList<>(fact.definition().fields().stream().map(Field::name).toList());
    names.addAll(fact.keys().size(), Sources.columns(settings.bySource()));
    version().ifPresent(any -> names.add(Version.COLUMN));
    return names.stream().map(shape::quoted).collect(joining(", "));
  }

  private Optional<String> version() {
    return Optional.ofNullable(fact.owner().get(Version.COLUMN));
  }

  private String column(Field field) {
    return shape.quoted() + "." + shape.quoted(field.name());
  }
}
