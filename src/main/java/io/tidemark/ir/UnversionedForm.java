package io.tidemark.ir;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.model.SqlType;
import io.tidemark.model.TableName;
import io.tidemark.sql.Shorthand;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fact as formats 1 and 2 stored it. Neither stored a query's text.
 *
 * @param query null for a fact with {@code from}. Its first input then has the measures, and each
 *     other is a parent.
 */
public record UnversionedForm(TableName table, List<Input> inputs, @Nullable Node query) {
  /** The first input's {@code joinKeys} are those of all parents in turn. */
  record Input(
      TableName source,
      String where,
      List<Field> joinKeys,
      List<Field> dimensions,
      List<Field> measures,
      List<UsedColumn> columns) {
    /** Those formats kept no rows with a NULL join key, so the input gets that as a filter. */
    InputDefinition definition() {
      String kept = joinKeys.isEmpty() ? where : withKeys(where, joinKeys);
      List<Field> keys = Stream.concat(joinKeys.stream(), dimensions.stream()).toList();
      return new InputDefinition(source, kept, keys, measures, columns);
    }
  }

  private static String withKeys(String where, List<Field> joinKeys) {
    return joinKeys.stream().map(key -> key.expression() + " IS NOT NULL").collect(joining(" AND "))
        + (where.isEmpty() ? "" : " AND (" + where + ")");
  }

  FactDefinition definition() {
    List<InputDefinition> all = inputs.stream().map(Input::definition).toList();
    int revision = query == null ? FactDefinition.UNTRANSLATED : FactDefinition.TRANSLATED;
    return new FactDefinition(
        table, Identity.UNKNOWN, revision, all, query == null ? star(all) : query);
  }

  /** The {@code from} and {@code join} that such a fact was planned from. */
  public static Shorthand shorthandOf(FactDefinition fact) {
    List<Expr> equalities = fact.plan().branches().get(0).join().conditions();
    InputDefinition lines = fact.inputs().get(0);
    List<Shorthand.Table> tables = new ArrayList<>();
    for (InputDefinition input : fact.inputs()) {
      int number = tables.size();
      List<Expr> own = equalities.stream().filter(each -> each.inputs().contains(number)).toList();
      List<Shorthand.Key> keys =
          own.stream()
              .filter(any -> number > 0)
              .map(
                  each ->
                      new Shorthand.Key(
                          lines.field(each.arg(0).text()).name(),
                          input.field(each.arg(1).text()).name()))
              .toList();
      String where =
          input
              .where()
              .substring(withKeys("", input.keys().subList(0, own.size())).length())
              .replaceFirst("^ AND ", "");
      tables.add(
          new Shorthand.Table(
              input.source(),
              keys,
              where.isEmpty() ? null : new Shorthand.Entry("", where, ""),
              entries(input.keys().subList(own.size(), input.keys().size())),
              ""));
    }
    return new Shorthand(tables, entries(lines.measures()));
  }

  private static List<Shorthand.Entry> entries(List<Field> fields) {
    return fields.stream().map(f -> new Shorthand.Entry(f.name(), f.expression(), "")).toList();
  }

  private Node star(List<InputDefinition> all) {
    List<Expr> equalities = new ArrayList<>();
    List<Expr> dimensions = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      for (int key = 0; key < all.get(i).keys().size(); key++) {
        if (key >= inputs.get(i).joinKeys().size()) {
          dimensions.add(key(all, i, key));
        } else if (i > 0) {
          Expr ofLine = key(all, 0, equalities.size());
          // Both sides get one type, so that neither is cast. Those formats matched keys as they
          // were stored.
          Expr ofParent = key(all, i, key).typed(ofLine.type());
          equalities.add(Expr.of(Op.COMPARE, "=", ofLine, ofParent).typed(SqlType.CONDITION));
        }
      }
    }
    List<Field> summed = inputs.get(0).measures();
    List<Node.Measure> measures = new ArrayList<>();
    for (Field measure : summed) {
      SqlType type = SqlType.of(measure.type().sum());
      measures.add(new Node.Measure(Expr.stored(0, "m" + measures.size(), type), 0));
    }
    JoinBlock join =
        new JoinBlock(IntStream.range(0, all.size()).boxed().toList(), List.of(), equalities);
    return new Node(
        inputs.stream().flatMap(input -> input.dimensions().stream()).toList(),
        summed,
        List.of(all.size() == 1 ? Node.Branch.of(0) : new Node.Branch(join, dimensions, measures)),
        null,
        null);
  }

  private static Expr key(List<InputDefinition> all, int input, int key) {
    return Expr.stored(input, "k" + key, SqlType.of(all.get(input).keys().get(key).type()));
  }
}
