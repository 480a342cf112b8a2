package io.tidemark.sql;

import org.jspecify.annotations.Nullable;

/**
 * Where a part of a syntax tree was typed. All places are equal, so that two trees are equal if
 * they differ only in layout.
 *
 * @param at an offset in the SQL
 */
public record Place(int at) {
  public static final Place START = new Place(0);

  /** A part of a tree that a message can point at. */
  public interface Placed {
    Place place();

    default int at() {
      return place().at();
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Place;
  }

  @Override
  public int hashCode() {
    return 0;
  }
}
