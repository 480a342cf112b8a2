package io.tidemark.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Where one branch reads a column from. In a join the value alone does not say that: a year could
 * come from the calendar of the order date, or from that of the shipping date.
 *
 * @param conditions the join's conditions on the tables that the value reads
 * @param filter the terms of those tables' filters; empty without a join
 */
public record Origin(String value, Set<String> conditions, Set<String> filter) {
  /**
   * Whether each origin of the shorter list has a match in the longer, so that branches were only
   * added or removed.
   */
  public static boolean areNested(List<Origin> one, List<Origin> other) {
    if (one.size() > other.size()) {
      return areNested(other, one);
    }
    List<Origin> unmatched = new ArrayList<>(other);
    for (Origin origin : one) {
      Optional<Origin> match = unmatched.stream().filter(origin::isLike).findFirst();
      if (match.isEmpty()) {
        return false;
      }
      unmatched.remove(match.get());
    }
    return true;
  }

  /**
   * Conditions may have been added or removed, but not both: that could be a join on another
   * column.
   */
  private boolean isLike(Origin other) {
    return value.equals(other.value) && (isWithin(other) || other.isWithin(this));
  }

  private boolean isWithin(Origin other) {
    return other.conditions.containsAll(conditions) && other.filter.containsAll(filter);
  }
}
