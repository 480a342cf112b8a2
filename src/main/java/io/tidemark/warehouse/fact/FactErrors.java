package io.tidemark.warehouse.fact;

import io.tidemark.jdbc.Faults;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.sql.SQLException;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Adds a fact's name to the errors that are about it. */
public final class FactErrors {
  private FactErrors() {}

  /** Runs work that is all about one fact. {@code fact} is only printed, so it may be any name. */
  public static <T> T naming(Object fact, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw named(fact, e);
    }
  }

  /** Keeps the error's class and code, so that it is still retried or reported as before. */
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

  /**
   * Whether the message has the whole name, and not just a longer one like {@code <fact>_Totals}.
   */
  private static boolean names(String message, Object fact) {
    return Pattern.compile(Pattern.quote(fact.toString()) + "[ ,.:]").matcher(message).find();
  }
}
