package io.tidemark.draft;

import io.tidemark.source.cdc.SourceColumn;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Which of a table's numbers a draft sums. Only its name tells an amount from a price or a rate,
 * whose sum means nothing.
 *
 * @param numbers the table's exact numbers that a query can use
 */
record Sums(List<SourceColumn> numbers) {
  private static final Pattern QUANTITY = Pattern.compile("(?i)qty|quantit|^units");
  private static final Pattern AMOUNT =
      Pattern.compile("(?i)amount|amt|total|revenue|profit|freight|extended");
  private static final Pattern PRICE = Pattern.compile("(?i)price");
  private static final Pattern LIST_PRICE = Pattern.compile("(?i)list|retail|recommended");

  /** A discount can be a share or an amount. */
  private static final Pattern DISCOUNT = Pattern.compile("(?i)discount");

  private static final Pattern RELATIVE =
      Pattern.compile(
          "(?i)(?:(?<![a-z])unit|perunit|(?-i:Unit))(?!s)|percent|pct|ratio$|factor$|margin$|average|avg|rate$|(?<![a-z])(?:per|rate)(?![a-z])|(?-i:(?:Per|Rate)(?![a-z]))");

  /** Whether its sum is likely to mean nothing, so that it is offered as a dimension. */
  static boolean isRelative(SourceColumn number) {
    return has(number, RELATIVE)
        || ((has(number, PRICE) || has(number, DISCOUNT)) && !has(number, AMOUNT));
  }

  /**
   * Whether the draft sums it. In a table with a quantity and a price, most numbers describe one
   * unit, so there the name must show that it adds up.
   */
  boolean isSummed(SourceColumn number) {
    return !isRelative(number)
        && (quantityAndPrice().isEmpty() || has(number, QUANTITY) || has(number, AMOUNT));
  }

  /**
   * The quantity and the price, or an empty list if either is missing. A charged price is preferred
   * to a list price.
   */
  List<SourceColumn> quantityAndPrice() {
    Optional<SourceColumn> quantity =
        numbers.stream().filter(number -> has(number, QUANTITY) && !isRelative(number)).findFirst();
    Optional<SourceColumn> price =
        numbers.stream()
            .filter(number -> has(number, PRICE) && isRelative(number) && !has(number, DISCOUNT))
            .min(Comparator.comparing(each -> has(each, LIST_PRICE)));
    return quantity.isPresent() && price.isPresent()
        ? List.of(quantity.get(), price.get())
        : List.of();
  }

  private static boolean has(SourceColumn column, Pattern word) {
    return word.matcher(column.name()).find();
  }
}
