package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.model.ValueType;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Stores the result of a fact with a key. Every column becomes a dimension, so each row that a
 * publish appends begins or ends one version of a key.
 */
record KeyedRows(Compilation compilation, Selection select, NodeColumns.Branches branches) {
  /** The most text that an index key can have on both SQL Server and PostgreSQL. */
  private static final int MOST_KEY_CHARACTERS = 450;

  private static final int MOST_KEY_COLUMNS = 14;

  private static final int HEXADECIMAL_STYLE = 2;

  private static final Pattern OWN_NAME =
      Pattern.compile("(?i)ValidFrom|ValidTo|VersionID|AuditID|SourceRows|Tidemark_.*");

  Node.Part split() {
    List<Expr> values =
        select.columns().stream()
            .map(column -> compilation.orRefused(() -> stored(column)))
            .toList();
    branches.countRows();
    List<Expr> groupBy = values.stream().map(key -> key.typed(key.type().collated(null))).toList();
    return new Node.Part(values, null, groupBy, null, List.of(), null);
  }

  private Expr stored(Rel.Column column) {
    if (OWN_NAME.matcher(column.name()).matches()) {
      throw new Refused(
          column.value().at(),
          "A fact with a key needs the name %s for itself. Give the column another with AS."
              .formatted(column.name()));
    }
    List<Expr> values = branches.valuesOf(inDigitsIfBinary(column.value()));
    return values.contains(Compilation.REFUSED)
        ? Compilation.REFUSED
        : branches.node().dimensions().addAsNamed(PlainRows.storable(values), 0, column.name());
  }

  private Expr inDigitsIfBinary(Expr value) {
    return value.type().binary()
        ? compilation.typer.typed(
            Expr.of(Op.CAST, "CAST", value, Typing.number(HEXADECIMAL_STYLE))
                .typed(new SqlType("varchar", 0, 0))
                .placed(value.at()))
        : value;
  }

  /**
   * The columns of the views. They are those of the table, except that a binary is stored as
   * digits.
   */
  static List<Field> shown(List<Rel.Column> selected, List<Field> stored) {
    return IntStream.range(0, selected.size())
        .mapToObj(
            i ->
                selected.get(i).value().type().binary()
                    ? new Field(stored.get(i).name(), "", ValueType.BINARY)
                    : stored.get(i))
        .toList();
  }

  /** The place of each of the key's columns. Throws {@link Refused}. */
  static List<Integer> placesOf(List<String> key, List<Field> columns, int at) {
    List<String> names = columns.stream().map(Field::name).toList();
    List<Integer> places = new ArrayList<>();
    int characters = 0;
    for (String name : key) {
      int place =
          IntStream.range(0, names.size())
              .filter(i -> names.get(i).equalsIgnoreCase(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      new Refused(
                          at,
                          "`key` has %s, which the query does not select. Choose from %s."
                              .formatted(name, String.join(", ", names))));
      ValueType type = columns.get(place).type();
      if (type.kind() == ValueType.Kind.FLOAT) {
        throw new Refused(
            at, name + " is a float, and so cannot be in `key`. Cast it to a decimal.");
      } else if (type.kind() == ValueType.Kind.BINARY) {
        throw new Refused(
            at, name + " is binary, and so cannot be in `key`. Convert it to a text.");
      } else if (type.kind() == ValueType.Kind.TEXT) {
        characters += type.size() == 0 ? MOST_KEY_CHARACTERS + 1 : type.size();
      }
      places.add(place);
    }
    if (characters > MOST_KEY_CHARACTERS || places.size() > MOST_KEY_COLUMNS) {
      throw new Refused(
          at,
          "An index takes a `key` of at most %s columns, whose texts have at most %s characters in all. Cast them to shorter ones, or choose another key."
              .formatted(MOST_KEY_COLUMNS, MOST_KEY_CHARACTERS));
    }
    return places;
  }
}
