package io.tidemark.testing;

import java.math.BigDecimal;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/**
 * Seeded transactions on the {@link Sales} table, of which one in ten is rolled back. Each step of
 * the {@link Background} is a transaction. The seed fixes the statements, but not their timing.
 */
public final class SalesWriter {
  private static final int RANDOM_IDS = 60;
  private static final int FIRST_PAIR_ID = 1_000_000_000;

  private final Random random;

  private SalesWriter(long seed) {
    this.random = new Random(seed);
  }

  /** Inserts, updates, key changes and deletes on the ids 1 to 120, with NULLs and negatives. */
  public static Background random(Db source, long seed) {
    SalesWriter writer = new SalesWriter(seed);
    return writer.start(source, seed, writer::anyChange);
  }

  /**
   * Moves revenue between keys, so that the grand total is the same after each transaction. The ids
   * 1 to {@code rows}, at least two, must exist and have a revenue, as after {@link
   * Sales#insertMany}.
   */
  public static Background transfers(Db source, int rows, long seed) {
    SalesWriter writer = new SalesWriter(seed);
    return writer.start(source, seed, () -> writer.transfer(rows));
  }

  private Background start(Db source, long seed, Supplier<List<String>> changes) {
    return new Background(
        "sales writer with seed " + seed,
        source,
        Duration.ofMillis(10),
        connection -> {
          List<String> statements = new ArrayList<>();
          for (int left = 1 + random.nextInt(3); left > 0; left--) {
            statements.addAll(changes.get());
          }
          connection.setAutoCommit(false);
          try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
              statement.execute(sql);
            }
          }
          if (random.nextInt(10) == 0) {
            connection.rollback();
          } else {
            connection.commit();
          }
        });
  }

  private List<String> anyChange() {
    int id = 1 + random.nextInt(RANDOM_IDS);
    String some = "ID BETWEEN " + id + " AND " + (id + random.nextInt(5));
    return switch (random.nextInt(10)) {
      case 0, 1, 2 ->
          List.of(
              delete("ID = " + id), insert(id, orNull(random.nextInt(9) - 3), orNull(amount())));
      case 3 -> List.of(update("Revenue = " + orNull(amount()), some));
      case 4 -> List.of(update("Quantity = " + orNull(random.nextInt(9) - 3), some));
      case 5 -> List.of(update("Quantity = -Quantity, Revenue = Revenue + " + amount(), some));
      case 6 -> List.of(update(anyKey(), some));
      case 7 -> List.of(update("Note = 'note " + random.nextInt(9) + "'", some));
      case 8 ->
          List.of(
              delete("ID = " + (id + RANDOM_IDS)),
              update("ID = ID + " + RANDOM_IDS + ", " + anyKey(), "ID = " + id));
      default -> List.of(delete("ID IN (" + id + ", " + (id + RANDOM_IDS) + ")"));
    };
  }

  private List<String> transfer(int rows) {
    BigDecimal amount = amount();
    int id = 1 + random.nextInt(rows);
    String one = "ID = " + id;
    int pair = FIRST_PAIR_ID + 2 * random.nextInt(20);
    String deletePair = delete("ID IN (" + pair + ", " + (pair + 1) + ")");
    return switch (random.nextInt(6)) {
      case 0 -> List.of(update(anyKey(), one));
      case 1 -> List.of(deletePair, insert(pair, 1, amount), insert(pair + 1, -1, amount.negate()));
      case 2 -> List.of(deletePair);
      // In one statement, which the awkward sandbox records as deletes and inserts.
      case 3 ->
          List.of(
              update(
                  "Revenue = Revenue + CASE WHEN %s THEN %s ELSE -%2$s END".formatted(one, amount),
                  "ID IN (%s, %s)".formatted(id, id % rows + 1)));
      default ->
          List.of(
              update("Revenue = Revenue - " + amount, one),
              update("Revenue = Revenue + " + amount, "ID = " + (1 + random.nextInt(rows))));
    };
  }

  private String insert(int id, Object quantity, Object revenue) {
    return "INSERT INTO %s (ID, SalesPersonID, ProductID, SaleDate, Quantity, Revenue) VALUES (%s, %s, %s, %s, %s, %s)"
        .formatted(
            Sales.TABLE,
            id,
            orNull(random.nextInt(4)),
            random.nextInt(8),
            date(),
            quantity,
            revenue);
  }

  private static String update(String assignments, String condition) {
    return "UPDATE " + Sales.TABLE + " SET " + assignments + " WHERE " + condition;
  }

  private static String delete(String condition) {
    return "DELETE FROM " + Sales.TABLE + " WHERE " + condition;
  }

  private String anyKey() {
    return "SalesPersonID = %s, ProductID = %s, SaleDate = %s"
        .formatted(orNull(random.nextInt(4)), random.nextInt(8), date());
  }

  private String date() {
    return orNull("'2024-03-0" + (1 + random.nextInt(2)) + "'");
  }

  private BigDecimal amount() {
    return BigDecimal.valueOf(1 + random.nextInt(10_000_000), 4);
  }

  private String orNull(Object value) {
    return random.nextInt(6) == 0 ? "NULL" : value.toString();
  }
}
