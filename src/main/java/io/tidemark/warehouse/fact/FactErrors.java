package io.tidemark.warehouse.fact;

import io.tidemark.jdbc.Faults;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.sql.SQLException;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Has an error say which fact it is about. */
public final class FactErrors {
  private FactErrors() {}

  /** For work that is all about {@code fact}, which may be any name for it. */
  public static <T> T naming(Object fact, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw named(fact, e);
    }
  }

  /** The same kind of error, so that it is retried or reported as it would have been. */
  public static RuntimeException named(Object fact, RuntimeException error) {
    String name = fact + ": ";
    if (error instanceof TidemarkException stop && !names(stop.detail(), fact)) {
      return new TidemarkException(stop.code(), name + stop.detail(), stop.getCause());
    } else if (error instanceof TransientFault fault) {
      return fault.isLackOfRoom()
          ? TransientFault.forLackOfRoom(name + fault.getMessage(), fault)
          : new TransientFault(name + fault.getMessage(), fault, fault.isTimeout());
    } else if (error instanceof RestartNeeded) {
      return new RestartNeeded("%s (%s)".formatted(error.getMessage(), fact));
    }
    return error;
  }

  /** Whether a statement has failed on a value, as a view does where its query would. */
  public static boolean isOfAValue(TidemarkException error) {
    return error.getCause() instanceof SQLException fault
        && (Faults.isValueError(fault) || Faults.isOverflow(fault));
  }

  /** As a whole name, and not as the start of {@code <fact>_Totals} or of another fact's. */
  private static boolean names(String message, Object fact) {
    return Pattern.compile(Pattern.quote(fact.toString()) + "[ ,.:]").matcher(message).find();
  }
}
