package io.tidemark.warehouse.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.Layer;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Fragment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.protocol.Publication;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The staging table of one input, or of the archive. Its columns are {@code k0..} for keys and
 * {@code m0..} for measures, so that it needs none of the user's names.
 */
public record StagingTable(int id, Layout layout) {
  /** Batch numbers below this hold purges. That saves the table a column to mark them. */
  private static final long LAST_PURGE_BATCH = 1L << 48;

  /**
   * The types of a table's columns. The warehouse stores this as JSON.
   *
   * @param hidden whether there is a hidden table. Each staged row then has its key's hash too.
   */
  public record Layout(
      List<ValueType> keys, List<ValueType> measures, @JsonProperty("hashed") boolean hidden) {
    /** The layout of each of the fact's inputs. */
    public static List<Layout> of(FactDefinition fact) {
      return IntStream.range(0, fact.inputs().size())
          .mapToObj(
              i ->
                  of(
                      fact.inputs().get(i).keys(),
                      fact.inputs().get(i).measures(),
                      fact.plan().hides(i)))
          .toList();
    }

    /** The layouts of the fact's inputs and of its layers' tables, by their numbers in the plan. */
    public static Map<Integer, Layout> ofAll(FactDefinition fact) {
      Map<Integer, Layout> all = ofLayers(fact.plan());
      List<Layout> inputs = of(fact);
      IntStream.range(0, inputs.size()).forEach(i -> all.put(i, inputs.get(i)));
      return all;
    }

    /** The layouts of the hidden tables of a plan's layers, by their numbers in the plan. */
    public static Map<Integer, Layout> ofLayers(Node plan) {
      InputDefinition.Field number = new InputDefinition.Field("", "", ValueType.INT);
      UnaryOperator<List<InputDefinition.Field>> withPartition =
          keys -> Stream.concat(keys.stream(), Stream.of(number)).toList();
      Map<Integer, Layout> all = new TreeMap<>();
      for (Layer layer : plan.layers()) {
        all.put(
            layer.totals(),
            of(withPartition.apply(layer.node().dimensions()), layer.node().measures(), true));
        layer
            .outputs()
            .forEach(
                output ->
                    all.put(
                        output.input(),
                        of(withPartition.apply(output.finish().columns()), List.of(number), true)));
      }
      return all;
    }

    /** A hidden table with these columns. */
    public HiddenTable named(TableName name) {
      return new HiddenTable(name, Column.numbered("k", keys), Column.numbered("m", measures));
    }

    /** The layout of the signed rows of a fact itself, or of a layer. */
    public static Layout ofColumns(Node node) {
      return of(node.dimensions(), node.measures(), false);
    }

    private static Layout of(
        List<InputDefinition.Field> keys, List<InputDefinition.Field> measures, boolean hidden) {
      return new Layout(
          keys.stream().map(key -> key.type().roomy()).toList(),
          measures.stream().map(measure -> measure.type().sum()).toList(),
          hidden);
    }

    public boolean holds(InputDefinition input) {
      return holds(keys, input.keys()) && holds(measures, input.measures());
    }

    private static boolean holds(List<ValueType> columns, List<InputDefinition.Field> fields) {
      return columns.size() == fields.size()
          && IntStream.range(0, fields.size())
              .allMatch(i -> columns.get(i).holds(fields.get(i).type()));
    }
  }

  /** Empty unless the input is joined, or read by a layer. */
  public Optional<HiddenTable> hidden() {
    return layout.hidden() ? Optional.of(new KeptTable(id, layout).hidden()) : Optional.empty();
  }

  public TableName name() {
    return new TableName("tidemark", "Stage_" + id);
  }

  public List<Column> keys() {
    return Column.numbered("k", layout.keys());
  }

  public List<Column> measures() {
    return Column.numbered("m", layout.measures());
  }

  public List<Column> columns() {
    return hidden()
        .map(HiddenTable::columns)
        .orElseGet(() -> Stream.concat(keys().stream(), measures().stream()).toList());
  }

  /** The row's value for each of {@link #columns}. */
  public List<@Nullable Object> values(Row row) {
    List<@Nullable Object> values = row.key().values();
    if (layout.hidden()) {
      values.add((long) row.key().hashCode());
    }
    for (int i = 0; i < row.measureCount(); i++) {
      values.add(row.measure(i));
    }
    return values;
  }

  /** The condition that picks a publication's rows. */
  public static Fragment rowsOf(Publication publication) {
    return rowsOf(publication.first().id(), publication.last().id().number());
  }

  /**
   * The same for one staging id. A negative id picks the table's {@linkplain StagedRows#purgesOf
   * purges}.
   */
  public static Fragment rowsOf(Publication publication, int staging) {
    return Fragment.of(
        "%s AND Batch %s 0 AND %s",
        rowsOf(publication),
        staging < 0 ? "BETWEEN" : "NOT BETWEEN",
        Long.toString(LAST_PURGE_BATCH));
  }

  /** A random number for a new batch, in the range for purges if the staging id is negative. */
  public static long newBatch(int staging) {
    return staging < 0
        ? ThreadLocalRandom.current().nextLong(LAST_PURGE_BATCH)
        : ThreadLocalRandom.current().nextLong(LAST_PURGE_BATCH + 1, Long.MAX_VALUE);
  }

  public static Fragment rowsOf(IncrementId first, long lastNumber) {
    return Fragment.of(
        "Run = %s AND Increment BETWEEN %s AND %s", first.run(), first.number(), lastNumber);
  }
}
