package io.tidemark.protocol;

import io.tidemark.model.Batch;
import io.tidemark.model.Row;
import java.util.Collection;
import java.util.function.ObjIntConsumer;

/** Nets all the rows of a load, however many they are, so that its publish need not. */
public interface WholeNetting extends AutoCloseable {
  void add(Batch batch);

  /**
   * Hands over one row for each key whose measures are not all zero, in parts that each belong to
   * one staging table. Call it once.
   */
  void drain(ObjIntConsumer<Collection<Row>> part);

  @Override
  void close();
}
