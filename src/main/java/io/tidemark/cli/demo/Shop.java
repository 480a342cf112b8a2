package io.tidemark.cli.demo;

import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** The tables of sales and products, and the steady stream of changes to them. */
final class Shop {
  static final String TABLE = "staging.SalesDetailSource";
  static final List<String> CATEGORIES = List.of("Bikes", "Clothing", "Parts");
  private static final int PRODUCTS = 40;

  /** The most expensive product, so that it is the best seller of whichever category it is in. */
  static final int MOVING_PRODUCT = PRODUCTS;

  private static final int SALESPEOPLE = 8;

  private final Database source;
  private final RandomGenerator random = new SplittableRandom();
  private int lastId;
  private int moves;
  private long inserted;
  private long changed;
  private long deleted;

  record Counts(long inserted, long changed, long deleted) {}

  Shop(Database source) {
    this.source = source;
  }

  /** The sales come before CDC is on, so only the job's initial load can find them. */
  void open(int sales) {
    source.run(
        sql -> {
          // A source session reads snapshots, under which enabling CDC can conflict with capture.
          sql.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
          sql.execute("CREATE SCHEMA staging");
          sql.execute(
              "CREATE TABLE "
                  + TABLE
                  + " (ID int PRIMARY KEY, SalesPersonID int, ProductID int, SaleDate date,"
                  + " Quantity int, Revenue decimal(19, 4))");
          insert(sql, sales, 7);
          sql.execute(
              "CREATE TABLE staging.Product (ProductID int PRIMARY KEY, Category varchar(20) NOT"
                  + " NULL)");
          for (int product = 1; product <= PRODUCTS; product++) {
            sql.update("INSERT INTO staging.Product VALUES (?, ?)", product, category(product));
          }
          sql.execute("CALL sys.sp_cdc_enable_db()");
          sql.execute("CALL sys.sp_cdc_enable_table('staging', 'Product', NULL)");
          sql.execute("CALL sys.sp_cdc_enable_table('staging', 'SalesDetailSource', NULL)");
        });
  }

  /** Each change is a transaction of its own. */
  void trade(int changes) {
    for (int i = 0; i < changes; i++) {
      source.run(this::changeOne);
    }
  }

  void moveProduct() {
    String next = category(MOVING_PRODUCT + ++moves);
    source.run(
        sql ->
            sql.update(
                "UPDATE staging.Product SET Category = ? WHERE ProductID = ?",
                next,
                MOVING_PRODUCT));
  }

  private static String category(int number) {
    return CATEGORIES.get(number % CATEGORIES.size());
  }

  Counts counts() {
    return new Counts(inserted, changed, deleted);
  }

  private void changeOne(Sql sql) throws SQLException {
    int id = random.nextInt(lastId) + 1;
    switch (random.nextInt(10)) {
      case 0 -> deleted += sql.update("DELETE FROM " + TABLE + " WHERE ID = ?", id);
      case 1 ->
          changed += update(sql, id, "SalesPersonID = SalesPersonID % " + SALESPEOPLE + " + 1");
      case 2 -> changed += update(sql, id, "Quantity = Quantity * 2, Revenue = Revenue * 2");
      case 3, 4 -> changed += update(sql, id, "Revenue = ROUND(Revenue * 0.9, 2)");
      default -> inserted += insert(sql, 1, 1);
    }
  }

  private static long update(Sql sql, int id, String assignments) throws SQLException {
    return sql.update("UPDATE " + TABLE + " SET " + assignments + " WHERE ID = ?", id);
  }

  private long insert(Sql sql, int sales, int overDays) throws SQLException {
    int firstId = lastId + 1;
    lastId += sales;
    return sql.update(
        """
        INSERT INTO %s
        SELECT id, person, product, CURRENT_DATE - age, quantity, quantity * (product * 2.5 + 4.99 + CASE product WHEN ? THEN 95 ELSE 0 END)
        FROM (SELECT id, 1 + floor(random() * ?)::int AS person,
                1 + floor(random() * ?)::int AS product, floor(random() * ?)::int AS age,
                1 + floor(random() * 5)::int AS quantity
              FROM generate_series(?, ?) id) sale
        """
            .formatted(TABLE),
        MOVING_PRODUCT,
        SALESPEOPLE,
        PRODUCTS,
        overDays,
        firstId,
        lastId);
  }
}
